/* LU with partial pivoting on a grid of several ranks. */
#ifndef AXEB_GRID_LU_H
#define AXEB_GRID_LU_H

#include "panels.h"
#include "pivot_rows.h"
#include "stopwatch.h"

typedef struct grid_lu {
    const grid_factors *factors;
    panel_room panels;
    pivot_rows rows;
    int32_t *pivots;    /* with one grid row: room for them all, in the memory of the factors */
    stopwatch *profile; /* may be NULL */
    loan room;          /* as in lu_settings */
} grid_lu;

/* Takes room, and tells how much that is. */
axeb_status grid_lu_init(grid_lu *lu, workspace *w, const grid_factors *f);
double grid_lu_bytes(const spread *a, int64_t block);

/* P A = L U in place, and the pivots on every rank. It does not stop at a zero pivot. */
axeb_status grid_lu_factor(grid_lu *lu);

#endif
