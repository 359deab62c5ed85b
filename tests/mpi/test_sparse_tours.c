/* Every path of a sparse solve in few calls and iterations, for ranks that share a real GPU. */
#include "grid_sparse_suite.h"

enum { TOUR = NATIVE_ARRAYS | ON_2X2 };

/* Most rows of the first need ghosts. The second has long chains of dependent rows. */
TEST(sparse_tours_100000_rows, IN_ALL_TYPES | TOUR) {
    shared_matrix s = share_from(1, lagged(100003, 30011), UNEVENLY);
    check_grid_product(s, 3);
    check_schwarz(s, "bicgstab", type_is_complex(), "auto");
    s = share(with_diagonal_times(4, diffusion(317)), EVENLY);
    check_schwarz(s, "cg", !type_is_complex(), "auto");
}

TEST(sparse_tours_empty_ranks_and_mixed_memory, IN_DOUBLE | TOUR) {
    test.gpu_arrays = test.on_gpu && team.rank % 2;
    matrix a = with_diagonal_times(4, convection(SIDE));
    shared_matrix s = share_from(1, scrambled(a), MIDDLE_EMPTY);
    s.a = a;
    check_grid_product(s, 3);
    check_schwarz(s, "bicgstab", 2, "additive");
    set_option("overlap", "0");
    set_option("precond", "jacobi");
    check_history(s, "bicgstab", inverse_of(preconditioner(a, "jacobi")));
    set_option("method", "gmres");
    check_history(s, "gmres", inverse_of(preconditioner(a, "jacobi")));
}

enum { LONG_ROW_AT_HOME = 100, LONG_ROW_WITH_GHOSTS = 6000 };

static bool keeps_one_long_row_at_home(int64_t i, int64_t j) {
    return i != LONG_ROW_AT_HOME || j < 2400;
}

TEST(sparse_tours_long_rows_with_and_without_ghosts, IN_DOUBLE | TOUR) {
    matrix a = with_dense_lines(banded(10000, 1), LONG_ROW_AT_HOME, -1);
    a = thinned(with_dense_lines(a, LONG_ROW_WITH_GHOSTS, -1), keeps_one_long_row_at_home);
    shared_matrix s = share(a, EVENLY);
    check_grid_product(s, 3);
    check_schwarz(s, "bicgstab", 0, "auto");
}

/* Buffers and messages are used again and again. */
TEST(sparse_tours_a_longer_iteration, IN_DOUBLE | TOUR) {
    check_schwarz(share(diffusion(20), UNEVENLY), "cg", 0, "auto");
}

TEST(sparse_tours_failures_and_callbacks, IN_DOUBLE | TOUR) {
    matrix a = with_diagonal_times(4, convection(SIDE)), singular = scaled_matrix(1, a);
    vector b = random_vector(POINTS, 1);
    for (int64_t p = a.offsets[100]; p < a.offsets[101]; p++)
        singular.values.at[p] = 0;
    set_option("overlap", "1");
    shared_matrix s = share(singular, EVENLY);
    grid_solver solver = new_grid_solver(s);
    assert_fails(solve_again(solver, b).status, AXEB_ZERO_PIVOT, "numerical");
    assert_names_row(100);

    assert_ok(set_values(s, s.a = a));
    outcome first = solve_again(solver, b);
    assert_solved(first, a, b);
    assert_string_equal(first.report.factor_precision, "single");
    assert_at_most(distance(solve_again(solver, b).x, first.x), 0);
    listen_on(2, solver, 0);
    assert_fails(solve_again(solver, b).status, AXEB_STOPPED, "monitor");

    solver = new_grid_solver(s);
    whole_ilu *m = give_whole_ilu(solver);
    assert_solved(solve_again(solver, b), a, b);
    assert_false(m->saw_other_memory);
}

/* Results are read on another stream, which does not wait. */
TEST(sparse_tours_input_that_is_late_on_the_stream, IN_DOUBLE | GPU_ONLY | TOUR) {
    shared_matrix s = share(with_diagonal_times(4, convection(SIDE)), UNEVENLY);
    vector b = random_vector(POINTS, 1), own = {s.own.count, b.at + s.own.first};
    for (int solves = 0; solves < 2; solves++) {
        void *result = own_array(s, unwritten(POINTS));
        test.stream = team.stream;
        const void *late = arriving_late(own);
        test.stream = NULL;
        assert_ok(together(solves ? axeb_mpi_sparse_solve(s.handle, late, NULL, result, NULL)
                                  : axeb_mpi_sparse_multiply(s.handle, NULL, late, NULL, result)));
        vector x = joined(s, result);
        assert_at_most(solves ? distance(times(s.a, x), b) : distance(x, times(s.a, b)), 1e-6);
    }
}
