/* What a sparse test includes, and short ways to make the collective calls on a matrix that every
 * rank knows. Vectors are whole on every rank, and axeb gets each rank's rows of them. */
#ifndef AXEB_TEST_GRID_SPARSE_SUITE_H
#define AXEB_TEST_GRID_SPARSE_SUITE_H

#include "cuts.h"
#include "suite.h"

/* The side of the usual mesh, and its points. */
enum { SIDE = 11, POINTS = SIDE * SIDE };

/* ---- Matrices, which end with the test ---- */

typedef struct shared_matrix {
    axeb_grid_sparse *handle;
    matrix a;
    row_cut cut;
    row_range own;
} shared_matrix;

/* This rank's rows, in indices whose widths differ between ranks. Empty arrays are NULL. */
axeb_csr own_csr(matrix a, row_cut cut, int base);
/* Fails unless there is a handle just if the status is AXEB_OK. */
axeb_status try_to_share(axeb_csr own_rows, axeb_grid_sparse **handle);
shared_matrix share_from(int base, matrix a, row_cut cut);
shared_matrix share(matrix a, row_cut cut);

/* `a` has the pattern that s was made with. */
axeb_status set_values(shared_matrix s, matrix a);

/* ---- Vectors ---- */

/* This rank's rows of x in the memory under test, or NULL if it has none. */
void *own_array(shared_matrix s, vector x);
vector joined(shared_matrix s, const void *array);

vector unwritten(int64_t length);
bool is_unwritten(vector x);

/* A x is right for a random x, which is untouched. */
void check_grid_product(shared_matrix s, int64_t seed);

/* ---- Solves. These fail unless all ranks have the same report and history ---- */

typedef struct grid_solver {
    axeb_grid_solver *handle;
    shared_matrix matrix;
} grid_solver;

axeb_status try_new_solver(shared_matrix s, grid_solver *solver);
grid_solver new_grid_solver(shared_matrix s);

/* x is unwritten before the call. `guess` is this rank's array. */
outcome solve_once(shared_matrix s, vector b, const void *guess);
outcome solve_again(grid_solver solver, vector b);
vector history_of(grid_solver solver);

/* ---- Checkers ---- */

/* The first estimates are the textbook's but for rounding, and there are about as many. */
const char *flaw_in_history(vector history, vector textbook);
/* Whether the message has the words "row `row`". */
bool names_row(const char *message, int64_t row);

#define assert_names_row(row) assert_flawless(flaw_in_message(row))
const char *flaw_in_message(int64_t row);

/* Solves with the present options, which must give that method and M^-1. */
void check_history(shared_matrix s, const char *method, inverse m);
/* Sets the options for ILU(0) with that overlap and `kind` of Schwarz method, and checks them. */
void check_schwarz(shared_matrix s, const char *method, int64_t overlap, const char *kind);

/* ---- Callbacks ---- */

/* ILU(0) of the whole matrix, for which the ranks join their vectors. */
typedef struct whole_ilu {
    shared_matrix matrix;
    matrix lu;
    int64_t calls, failing_call; /* counted from 1 */
    bool saw_other_memory;       /* than the device's */
} whole_ilu;

whole_ilu *give_whole_ilu(grid_solver solver);

/* z = m r, by a call on the same grid. m is cut as the solver's matrix is, and is on any device. */
void give_product(grid_solver solver, shared_matrix m);

typedef struct listener {
    vector heard;
    int64_t stop_at;
    bool was_out_of_order;
} listener;

/* On that rank alone. On the others it hears nothing. */
listener *listen_on(int rank, grid_solver solver, int64_t stop_at);

#endif
