/* What a solver has tried and why, in plain words and a line to each step. */
#ifndef AXEB_ACCOUNT_H
#define AXEB_ACCOUNT_H

#include "strategy.h"

/* The lines of choices that were left stay for as long as the present one does. */
typedef struct account {
    char text[ACCOUNT_BYTES];
    size_t kept;
} account;

/* Starts anew, with what the strategy has seen of the matrix. */
void account_open(account *a, const strategy *s);

/* Tells how a choice ended, in place of the latest line unless that was kept. `factors` is the name
 * of a direct solve's, or of the preconditioner. */
void account_tell(account *a, const choice *c, const char *factors, double shift,
                  const char *ending);
void account_keep(account *a);

#endif
