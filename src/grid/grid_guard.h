/* The checks of guard.h, on a grid. Each is collective, and gives every rank the same verdict. */
#ifndef AXEB_GRID_GUARD_H
#define AXEB_GRID_GUARD_H

#include "factors.h"
#include "ruling.h"

typedef struct grid_guard {
    const grid_factors *factors;
    struct ruling ruling;
    bool lenient;
    lu_findings *found; /* in the memory of the factors */
    view diagonal;      /* likewise; one row */
} grid_guard;

/* Takes room, and tells how much that is. */
axeb_status grid_guard_init(grid_guard *g, workspace *w, const grid_factors *f);
double grid_guard_bytes(const spread *a);

/* A, as it lies where its factors will. `b` may be NULL. */
axeb_status grid_guard_input(grid_guard *g, const spread *b);
axeb_status grid_guard_factors(grid_guard *g);
/* The caller's pivots are on the host, and become those of the factors. */
axeb_status grid_guard_solve(grid_guard *g, axeb_pivots pivots, const spread *b);
axeb_status grid_guard_solution(grid_guard *g, const spread *x);

/* ---- Those of QR. The matrices lie in any way, and tau in the memory of the factors. ---- */

axeb_status grid_guard_matrix(grid_guard *g, const char *name, const spread *a);
/* Tau, and what lies below the diagonal in as many columns of A. */
axeb_status grid_guard_reflectors(grid_guard *g, view tau);
axeb_status grid_guard_result(grid_guard *g, const char *name, const spread *result, view tau);

#endif
