/* A step's row swaps, right of its panel, as one exchange in each grid column of several rows.
 *
 * Together the swaps raise some rows to the top, and sink rows of the top into the places that
 * those left. Every rank needs the new top, so a rising row goes to them all. */
#ifndef AXEB_PIVOT_ROWS_H
#define AXEB_PIVOT_ROWS_H

#include "factors.h"

typedef struct pivot_rows {
    view top, rising, sinking; /* room for a block of rows each; the last two are grouped */
    int32_t *lists, *host_lists;
    int64_t *starts;
    parcel *parcels;
} pivot_rows;

/* Takes room, and tells how much that is. It borrows more, but only during an exchange. */
axeb_status pivot_rows_init(pivot_rows *r, workspace *w, const grid_factors *f, void *borrowed);
double pivot_rows_bytes(const spread *a, int64_t block);
double pivot_rows_borrowed_bytes(const spread *a, int64_t block);

/* *top gets the step's rows, in this rank's columns right of the panel; the matrix's own copy of
 * them is left stale. f->numbers holds 0, 1, 2, ... below the step before, and after. */
axeb_status pivot_rows_exchange(const pivot_rows *r, const grid_factors *f, span block, queue *lane,
                                view *top);

#endif
