/* LU with partial pivoting, and solves with its factors. */
#ifndef AXEB_LU_H
#define AXEB_LU_H

#include "dense_backend.h"
#include "stopwatch.h"

typedef struct lu_settings {
    int64_t block;       /* the width of panels, or 0 to let the back end choose */
    stopwatch *profile;  /* may be NULL */
    loan room;           /* if there is any, the updates may be made by overlap_splitting() */
    struct watch *watch; /* may be NULL */
} lu_settings;

/* P A = L U in place. `pivots` count from 0, and are NULL for no pivoting. It allocates nothing,
 * does not stop at a zero pivot, and waits only to profile or to be watched. */
axeb_status lu_factor(queue *q, view a, int32_t *pivots, lu_settings settings);

/* The same for one panel, which is no wider than tall, on one queue or lane. */
axeb_status lu_factor_panel(queue *q, view a, int32_t *pivots);

/* b = op(A)^-1 b */
axeb_status lu_solve(queue *q, axeb_op op, view lu, int32_t *pivots, view b);

#endif
