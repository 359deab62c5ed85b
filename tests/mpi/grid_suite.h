/* What a test includes, and short ways to make axeb's collective calls on matrices that every rank
 * knows. Each names its case as the subject, and gives every rank the whole result. */
#ifndef AXEB_TEST_GRID_SUITE_H
#define AXEB_TEST_GRID_SUITE_H

#include "dealing.h"

/* Four whole BLOCKs and a ragged one. */
enum { N = 37 };

factors grid_getrf(dense a, placing p);
/* Fails if the factors or the pivots change. */
answer grid_getrs(axeb_op op, factors f, placing of_lu, dense b, placing of_b);
answer grid_gesv(dense a, placing of_a, dense b, placing of_b, factors *f);
/* Fails if A or B changes, or the ranks' reports differ in their figures. */
checked grid_solve(axeb_op op, dense a, placing of_a, dense b, placing of_b, placing of_x);
/* The same for A X = B, where the layouts are not the point. */
checked solve_in_blocks(dense a, dense b);
/* That solve fails in this way, and writes nothing to X. */
void check_x_is_left(dense a, dense b, axeb_status status, const char *words);

/* Factors that end with the test. `solver` is NULL unless `status` is AXEB_OK. */
typedef struct kept_lu {
    axeb_status status;
    axeb_grid_dense_solver *solver;
} kept_lu;

kept_lu grid_keep_lu(dense a, placing p);
/* As grid_solve(). */
checked grid_solve_again(kept_lu f, axeb_op op, dense b, placing of_b, placing of_x);

/* ---- Each of these makes a call, checks all of its results, and gives back what it took ---- */

/* The pivots and `info` are LAPACK's too. */
void check_grid_getrf(dense a, placing p);
/* With LAPACK's factors. */
void check_grid_getrs(axeb_op op, dense a, placing of_lu, int64_t columns, placing of_b);
void check_grid_gesv(dense a, placing of_a, int64_t columns, placing of_b);
void check_grid_solve(axeb_op op, dense a, placing of_a, int64_t columns, placing of_b);

void check_scatter_and_gather(dense a, placing p, int root);
void check_redistribution(dense a, grid_team giver, placing from, grid_team taker, placing to);

/* Part of a row or of a column. */
typedef struct line {
    int64_t row, col;
    bool is_row;
} line;

/* With NULL for `of_y`, both lie in one matrix. It checks axeb_swap_among_owners() too. */
void check_swap(int64_t length, line x, placing of_x, line y, const placing *of_y);

/* The transport of the latest call is the one that this value of the option must give. */
void check_transport(const char *option);

#endif
