/* Runs the code in docs/moving.md, on four ranks. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <axeb/axeb_mpi.h>

#include "moving.inc"

static axeb_context *context;

static void assert_counts_from_one(const double *x, int length, double tolerance) {
    for (int i = 0; i < length; i++)
        assert_true(fabs(x[i] - (i + 1)) <= tolerance);
}

/* ILU(0) of a tridiagonal matrix is its LU. The second row comes unsorted. */
static void ilu_inverts_a_tridiagonal_matrix(void **state) {
    (void)state;
    const int offsets[] = {0, 2, 5, 7}, columns[] = {0, 1, 2, 0, 1, 1, 2};
    const double values[] = {3, -1, -1, -2, 3, -2, 3};
    double r[] = {1, 1, 5};
    axeb_sparse *a = NULL;
    axeb_ilu *ilu = NULL;
    assert_int_equal(set_up_ilu(context, 3, 7, offsets, columns, values, &a, &ilu), AXEB_OK);
    assert_string_equal(axeb_ilu_precision(ilu), "single");
    assert_int_equal(axeb_ilu_apply(ilu, r, r), AXEB_OK);
    assert_counts_from_one(r, 3, 1e-6);
    axeb_ilu_destroy(ilu);
    axeb_sparse_destroy(a);
}

static void lu_swaps_rows_and_solves(void **state) {
    (void)state;
    double a[] = {0, 2, NAN, 1, 1, NAN}, b[] = {2, 4};
    int64_t ipiv[2] = {0};
    int info = -1;
    assert_int_equal(solve_by_lu(context, 2, 1, a, 3, ipiv, b, 2, &info), AXEB_OK);
    assert_int_equal(info, 0);
    assert_int_equal(ipiv[0], 2);
    assert_counts_from_one(b, 2, 0);
}

static void refinement_reaches_double_precision(void **state) {
    (void)state;
    double a[] = {0.1, 0.7, NAN, 0.3, 0.2, NAN}, b[] = {0.7, 1.1}, x[2] = {0};
    int iter = -1;
    assert_int_equal(solve_refined(context, 2, 1, a, 3, b, 2, x, 2, &iter), AXEB_OK);
    assert_true(iter > 0);
    assert_counts_from_one(x, 2, 1e-14);
    a[3] = a[4] = 0;
    assert_int_equal(solve_refined(context, 2, 1, a, 3, b, 2, x, 2, &iter), AXEB_SINGULAR);
    assert_int_equal(iter, -1);
    assert_int_equal(axeb_set_option(context, "method", NULL), AXEB_OK);
}

/* ScaLAPACK's INDXL2G for two processes, counted from 1. */
static int global_index(int local, int block, int process, int source) {
    return 2 * block * ((local - 1) / block) + (local - 1) % block +
           (2 + process - source) % 2 * block + 1;
}

static void a_descriptor_names_the_same_submatrix(void **state) {
    (void)state;
    enum { M = 9, N = 11, MB = 2, NB = 3, RSRC = 1, CSRC = 0, LLD = 7 };
    enum { IA = 4, JA = 2, ROWS = 5, COLS = 8 };
    const int desc[] = {1, 0, M, N, MB, NB, RSRC, CSRC, LLD};
    axeb_grid *grid = NULL;
    axeb_grid_info me = {.size = sizeof me};
    assert_int_equal(axeb_grid_create(context, MPI_COMM_WORLD, 2, 2, AXEB_ROW_MAJOR, &grid),
                     AXEB_OK);
    assert_int_equal(axeb_grid_describe(grid, &me), AXEB_OK);

    double local[N][LLD], gathered[COLS][ROWS] = {{0}};
    for (int j = 0; j < N; j++)
        for (int i = 0; i < LLD; i++)
            local[j][i] =
                100 * global_index(i + 1, MB, me.row, RSRC) + global_index(j + 1, NB, me.col, CSRC);
    axeb_distributed part = from_descriptor(grid, ROWS, COLS, local[0], IA, JA, desc);
    axeb_dense whole = {AXEB_DOUBLE, ROWS, COLS, ROWS, gathered};
    assert_int_equal(axeb_mpi_gather(&part, &whole, 0), AXEB_OK);
    axeb_grid_destroy(grid);

    for (int j = 0; j < COLS && me.rank == 0; j++)
        for (int i = 0; i < ROWS; i++)
            assert_true(gathered[j][i] == 100 * (IA + i) + JA + j);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ilu_inverts_a_tridiagonal_matrix),
                                       cmocka_unit_test(lu_swaps_rows_and_solves),
                                       cmocka_unit_test(refinement_reaches_double_precision),
                                       cmocka_unit_test(a_descriptor_names_the_same_submatrix)};
    MPI_Init(&argc, &argv);
    int failed =
        axeb_context_create(&context) != AXEB_OK || cmocka_run_group_tests(tests, NULL, NULL);
    axeb_context_destroy(context);
    MPI_Finalize();
    return failed;
}
