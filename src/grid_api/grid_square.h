/* Checked solves with one square matrix on a grid, by LU in its own precision or in single. */
#ifndef AXEB_GRID_SQUARE_H
#define AXEB_GRID_SQUARE_H

#include "checked_lu.h"
#include "factor_call.h"
#include "narrow_account.h"

/* It starts as zero, and lasts at least as long as the factors. */
typedef struct grid_square {
    grid_operand operand;
    narrowed narrow;
    narrow_account account;
    double flop_rate;

    /* These serve one call. */
    view b; /* the columns at hand, whole on every rank */
    checked_lu checked;
} grid_square;

/* Takes room. `original` is A in the memory of the factors; kept factors have theirs already. */
axeb_status grid_square_equip(grid_square *s, factor_call *c, const spread *original,
                              axeb_report *report);

/* Factors A unless the call has factors, and refuses a B that is not finite. */
axeb_status grid_square_factor(grid_square *s, factor_call *c);

/* For plan_columns() of B, from its column `first` on. It sets *x to the best iterate, if any. */
axeb_status grid_square_solve(grid_square *s, factor_call *c, const spread *b, int64_t first,
                              spread *x);

#endif
