/* What the findings of an LU or a QR mean: a status, a message and `info`. */
#ifndef AXEB_RULING_H
#define AXEB_RULING_H

#include "dense_backend.h"

#define NO_FINDINGS ((lu_findings){-1, -1, -1, -1, -1})

typedef struct ruling {
    struct message *message;
    bool pivoting;
    int info; /* the value for the latest failure, or 0 */
} ruling;

/* `rows` is the height of the matrices in which the places were found. */
axeb_status ruling_on_entry(ruling *r, const char *name, int64_t rows, int64_t place);
axeb_status ruling_on_input(ruling *r, lu_findings found, int64_t rows);
axeb_status ruling_on_factors(ruling *r, lu_findings found);
axeb_status ruling_on_solution(const ruling *r, lu_findings found, int64_t rows);

/* Of QR, for the place of an entry that is not finite, or -1. */
axeb_status ruling_on_tau(const ruling *r, int64_t place);
axeb_status ruling_on_result(const ruling *r, const char *name, int64_t place);

#endif
