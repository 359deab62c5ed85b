/* The choices behind a direct solve: dense or sparse, and the scales and orders. */
#ifndef AXEB_DIRECT_PLAN_H
#define AXEB_DIRECT_PLAN_H

#include "costs.h"
#include "elimination.h"
#include "scaled.h"

typedef struct plan {
    arena memory;
    queue *queue, *cpu;
    const csr *a; /* on the host */
    int64_t budget;

    const sparse_lu *library; /* NULL until it is wanted, or if it cannot be had */
    message why_not_sparse;

    scales balanced, matched; /* the first equilibrate, and the second are from match_rows() */
    bool is_matched;          /* the second suit the diagonal, and the first do not */
    scales chosen;            /* for the factors; only the columns are an array of their own */
    int32_t *diagonal;        /* for each column, the row that it is matched with */
    int base;                 /* that messages count from */
    int32_t lone_row;         /* one that no column is left for, or -1 */

    enum { MATCHED_PIVOTS, OWN_PIVOTS, ANY_PIVOTS } pivots;
    elimination order;
    int64_t ordered_for; /* so many nonzeros, or -1 if the order is out of date */

    queue *dense_on; /* NULL for sparse factors */
    forecast cost;
} plan;

/* `a` outlives the plan, whose memory must be cleared even after a failure. */
axeb_status plan_init(plan *p, queue *q, queue *cpu, const csr *a, int base, int64_t budget);

/* For a's present values, so many of which are not zero. It keeps the orders if they still suit. */
axeb_status plan_update(plan *p, int64_t nonzeros);

/* Plans for partial pivoting from now on. */
void plan_harden(plan *p);

/* Fails, and says why, if there is no way to factor the matrix. */
axeb_status plan_check(const plan *p);

/* For the `threshold` of an lu_task. */
double plan_threshold(const plan *p);

#endif
