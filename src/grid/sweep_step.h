/* One step of a triangular solve, within a grid column that has its panel. */
#ifndef AXEB_SWEEP_STEP_H
#define AXEB_SWEEP_STEP_H

#include "sweep.h"

typedef struct solve_step {
    const struct sweep *sweep;
    queue *queue;
    span block;
    int top; /* the grid row of the diagonal block */
    view panel;
    view x_block, partial; /* room for the step's rows of X, on every rank */
} solve_step;

solve_step solve_step_of(const sweep *s, span block, view panel);

/* Takes the step's rows of X out of those, or for a transpose, those out of x_block. */
axeb_status step_subtract(const solve_step *t, span rows);

/* The first comes before the subtractions, and gives every rank x_block. The second is for a
 * transpose: it comes after them, and they after x_block is cleared. */
axeb_status step_solve_for_all(const solve_step *t);
axeb_status step_sum_and_solve(const solve_step *t);

#endif
