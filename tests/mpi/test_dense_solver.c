/* A dense solver factors once, and then solves as axeb_mpi_solve() does. */
#include "grid_suite.h"

static checked solve_plainly(kept_lu f, dense b) {
    return grid_solve_again(f, AXEB_PLAIN, b, placing_at(0), placing_at(3));
}

TEST(dense_solver_takes_any_layouts_ops_and_columns, IN_DOUBLE | 1 << AXEB_COMPLEX_FLOAT) {
    const int64_t columns[] = {1, BLOCK + 1, 0, 2};
    dense a = random_dense(20, 20, 1);
    for (int way = 0; way < PLACINGS; way += 3) {
        bool refines = way % 2 && !type_is_single();
        set_option("method", refines ? "refine" : "auto");
        kept_lu f = grid_keep_lu(a, placing_at(way));
        assert_ok(f.status);
        for (int k = 0; k < (int)COUNT(columns); k++) {
            axeb_op op = (axeb_op)(k % 3);
            dense b = random_dense(20, columns[k], k);
            checked c = grid_solve_again(f, op, b, placing_at(way + k), placing_at(k));
            assert_ok(c.status);
            assert_string_equal(c.report.method, refines ? "refine" : "lu");
            assert_flawless((refines ? flaw_in_refined : flaw_in_solution)(c.x, op, a, b));
        }
    }
}

TEST(dense_solver_keeps_its_factors_and_the_options_that_made_them, IN_DOUBLE) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 1, 2);
    checked once = grid_solve(AXEB_PLAIN, a, placing_at(3), b, placing_at(0), placing_at(3));
    kept_lu f = grid_keep_lu(a, placing_at(3));
    set_option("method", "qr"), set_option("no-pivot", "on"), set_option("block", "5");
    set_option("profile", "on");
    checked c = solve_plainly(f, b);
    assert_ok(c.status);
    assert_flawless(difference(c.x, once.x));
    assert_true(c.report.condition_estimate == once.report.condition_estimate);
    assert_true(c.report.panel_seconds == 0 && c.report.flop_rate > 0);
    assert_fails(solve_plainly(f, poisoned(b, 30, 0, 0)).status, AXEB_NON_FINITE, "B(31, 1)");
    assert_fails(solve_plainly(f, zero_dense(5, 1)).status, AXEB_BAD_ARGUMENT, "rows");
    assert_flawless(difference(solve_plainly(f, b).x, once.x));
}

TEST(dense_solver_stays_in_double_once_it_has_fallen_back, IN_DOUBLE) {
    dense a = near_identity(20), b = random_dense(20, 1, 2), huge = too_large_to_refine(20, 2, 1);
    set_option("method", "refine");
    kept_lu f = grid_keep_lu(a, placing_at(3));
    set_option("method", "qr");
    for (int k = 0; k < 3; k++) {
        checked c = solve_plainly(f, k == 1 ? huge : b);
        assert_ok(c.status);
        assert_equal(c.report.fell_back, k > 0);
        assert_string_equal(c.report.factor_precision, k > 0 ? "double" : "single");
        assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, k == 1 ? huge : b));
    }
}

TEST(dense_solver_is_not_made_of_what_it_cannot_factor, IN_DOUBLE) {
    dense a = random_dense(20, 20, 1);
    axeb_distributed given = deal(a, placing_at(0))->part;
    axeb_grid_dense_solver *solver = NULL;
    assert_fails(together(axeb_mpi_dense_solver_create(&given, team.rank ? &solver : NULL)),
                 AXEB_BAD_ARGUMENT, "solver is NULL");
    assert_null(solver);
    assert_fails(grid_keep_lu(random_dense(9, 5, 1), placing_at(0)).status, AXEB_BAD_ARGUMENT,
                 "square");
    set_option("method", "refine");
    assert_fails(grid_keep_lu(poisoned(a, 2, 9, 0), placing_at(3)).status, AXEB_NON_FINITE,
                 "A(3, 10)");
    assert_fails(grid_keep_lu(clear_column(a, 13), placing_at(0)).status, AXEB_SINGULAR, "14");
    assert_refused(axeb_mpi_dense_solver_create(NULL, &solver));
    assert_refused(axeb_mpi_dense_solver_solve(NULL, AXEB_PLAIN, &given, &given, NULL));
    axeb_grid_dense_solver_destroy(NULL);
}

TEST(dense_solvers_must_be_the_same_on_all_ranks, IN_DOUBLE | ON_2X2) {
    dense a = random_dense(9, 9, 1), b = random_dense(9, 1, 2);
    kept_lu one = grid_keep_lu(a, placing_at(0)), other = grid_keep_lu(a, placing_at(0));
    assert_fails(solve_plainly(team.rank ? one : other, b).status, AXEB_BAD_ARGUMENT,
                 "which solver");
}
