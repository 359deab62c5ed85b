/* The whole LU factors of a sparse matrix: sparse ones on the host, or dense ones. */
#ifndef AXEB_DIRECT_H
#define AXEB_DIRECT_H

#include "backend.h"

typedef struct direct direct;

/* A model's guess at the cheaper of the two factorizations. It rests on no timing. */
typedef struct forecast {
    double seconds; /* infinite if neither fits the budget */
    double bytes;
} forecast;

/* Studies square `a`, which is in q's memory and outlives the result, at a small part of the cost
 * of factoring it. `cpu` may be q. Messages count from `base`. The factors may take `budget` bytes.
 */
axeb_status direct_analyse(queue *q, queue *cpu, const csr *a, int base, int64_t budget,
                           direct **out);
void direct_destroy(direct *d);

forecast direct_forecast(const direct *d);

/* Factors a's present values, and may be called again. AXEB_SINGULAR names a row or a column, and
 * AXEB_OUT_OF_MEMORY says what would be needed. */
axeb_status direct_factor(direct *d);

/* Factors again, more slowly and as stably as it can. *changed is false if it already had.
 * A failure of either leaves no factors. */
axeb_status direct_harden(direct *d, bool *changed);

/* Solves op(A) x = b. The vectors are in q's memory, and x may be b. It waits for the queue. */
axeb_status direct_solve(direct *d, axeb_op op, const void *b, void *x);

/* Estimates the condition number of A, once it is equilibrated, in the one norm. */
axeb_status direct_condition(direct *d, double *estimate);

bool direct_is_dense(const direct *d);
/* "sparse LU" or "dense LU", and the entries of the factors. */
const char *direct_name(const direct *d);
int64_t direct_entries(const direct *d);

#endif
