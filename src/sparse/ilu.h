/* The incomplete factors that a recipe names: ILU(0), IC(0), ILU(k) or ILUT. */
#ifndef AXEB_ILU_H
#define AXEB_ILU_H

#include "factors.h"
#include "recipe.h"

typedef struct ilu {
    const recipe *recipe;
    factors factors;
    double fill; /* their entries over the matrix's */

    arena host;
    csr pattern;      /* of ILU(k), on the host */
    int32_t *columns; /* the order that ILUT's pivoting gave them, on the host; otherwise NULL */
    matrix filled;    /* the factors of either, which have arrays only until they are packed */
    char name[16];
} ilu;

void ilu_init(ilu *u, const queue *q, const recipe *r);

/* Frees all. The next matrix may have another pattern. */
void ilu_forget(ilu *u);

/* What ilu_factor() may take for granted. */
typedef struct ilu_terms {
    int64_t precision;
    bool may_spoil;   /* the matrix's values */
    bool same_values; /* as last time, so that the sweeps and their order stay */
} ilu_terms;

/* `a` is at the same address each time, and its arrays are not needed afterwards. */
axeb_status ilu_factor(ilu *u, const matrix *a, ilu_terms terms);

/* What to tell the user of a solve who meets a zero pivot. */
const char *pivot_advice(const recipe *r);

#endif
