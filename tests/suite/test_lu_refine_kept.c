/* A dense solver factors once, and then solves as axeb_dense_solve() does. */
#include "ledger.h"
#include "qr_matrices.h"
#include "refine_suite.h"

enum { N = 70 };

TEST(lu_solver_solves_again_and_again_by_lu, IN_ALL_TYPES) {
    dense a = random_dense(N, N, 1);
    window given = window_on(a, (layout){.before = 1});
    axeb_dense_solver *solver = new_dense_solver(&given.part);
    for (int k = 0; k < 5; k++) {
        axeb_op op = (axeb_op)(k % 3);
        dense b = random_dense(N, 3 * k % 7, k);
        checked c = solve_with_kept(solver, op, b);
        assert_ok(c.status);
        assert_flawless(flaw_in_solution(c.x, op, a, b));
        assert_string_equal(c.report.method, "lu");
        assert_false(c.report.fell_back);
        assert_true(c.report.condition_estimate == dense_solve(op, a, b).report.condition_estimate);
    }
    assert_flawless(difference(read_window(given), a));
}

TEST(lu_solver_refines_with_the_factors_and_options_of_its_creation, IN_DOUBLE_TYPES) {
    dense a = grade(random_dense(300, 300, 1), 200, 3, -3);
    set_option("method", "refine");
    axeb_dense_solver *solver = new_dense_solver(placed(a));
    int64_t held = bytes_held(device_space());
    set_option("method", "qr"), set_option("no-pivot", "on"), set_option("profile", "on");
    for (int k = 0; k < 5; k++) {
        dense b = random_dense(a.rows, 3 * k % 7, k);
        checked c = solve_with_kept(solver, (axeb_op)(k % 3), b);
        check_refined(c, (axeb_op)(k % 3), a, b);
        assert_at_most(c.report.iterations, FEW_STEPS);
        assert_true(c.report.panel_seconds == 0 && c.report.flop_rate > 0);
        assert_equal(bytes_held(device_space()), held);
    }
}

TEST(lu_solver_serves_after_bad_right_hand_sides, IN_DOUBLE) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 2, 2);
    set_option("method", "refine");
    axeb_dense_solver *solver = new_dense_solver(placed(a));
    checked first = solve_with_kept(solver, AXEB_PLAIN, b);
    assert_fails(solve_with_kept(solver, AXEB_PLAIN, poisoned(b, 30, 1, 0)).status, AXEB_NON_FINITE,
                 "B(31, 2)");
    assert_fails(solve_with_kept(solver, AXEB_PLAIN, zero_dense(5, 1)).status, AXEB_BAD_ARGUMENT,
                 "rows");
    checked last = solve_with_kept(solver, AXEB_PLAIN, b);
    check_refined(last, AXEB_PLAIN, a, b);
    assert_flawless(difference(last.x, first.x));
}

static void check_solved_in_double(axeb_dense_solver *solver, dense a, dense b, const char *cause) {
    checked c = solve_with_kept(solver, AXEB_PLAIN, b);
    assert_ok(c.status);
    check_fell_back(c.report, cause);
    assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, b));
}

TEST(lu_solver_stays_in_double_once_it_has_fallen_back, IN_DOUBLE_TYPES) {
    dense a = near_identity(20), b = random_dense(20, 1, 2);
    set_option("method", "refine");
    axeb_dense_solver *solver = new_dense_solver(placed(a));
    check_refined(solve_with_kept(solver, AXEB_PLAIN, b), AXEB_PLAIN, a, b);
    check_solved_in_double(solver, a, too_large_to_refine(20, 2, 1), "overflowed");
    check_solved_in_double(solver, a, b, "overflowed");

    a = with_spectrum(random_bases(N, N), GEOMETRIC, 1e12);
    check_solved_in_double(new_dense_solver(placed(a)), a, random_dense(N, 2, 2), "its aim");
}

static axeb_status creation(dense a) {
    axeb_dense_solver *solver = (void *)&a;
    axeb_status status = axeb_dense_solver_create(test.context, placed(a), &solver);
    assert_null(solver);
    assert_equal(bytes_held(device_space()), 0);
    return status;
}

TEST(lu_solver_is_not_made_of_what_it_cannot_factor, IN_DOUBLE) {
    dense a = random_dense(N, N, 1);
    assert_fails(creation(random_dense(9, 5, 1)), AXEB_BAD_ARGUMENT, "square");
    for (int refines = 0; refines <= 1; refines++) {
        set_option("method", refines ? "refine" : "auto");
        assert_fails(creation(poisoned(a, 2, 9, 0)), AXEB_NON_FINITE, "A(3, 10)");
        assert_fails(creation(clear_column(copy_of(a), 13)), AXEB_SINGULAR, "14");
    }
    axeb_dense_solver *solver = NULL;
    assert_refused(axeb_dense_solver_create(test.context, NULL, &solver));
    assert_refused(axeb_dense_solver_create(test.context, placed(a), NULL));
    assert_refused(axeb_dense_solver_create(NULL, placed(a), &solver));
    assert_refused(axeb_dense_solver_solve(NULL, AXEB_PLAIN, placed(a), placed(a), NULL));
    axeb_dense_solver_destroy(NULL);
}

/* Each allocation of a solve that falls back is refused in turn, on a solver of its own. */
TEST(lu_solver_serves_after_each_refused_allocation, IN_DOUBLE) {
    dense a = near_identity(20), b = too_large_to_refine(20, 2, 1);
    ledger *l = start_counting(device_space());
    set_option("method", "refine");
    for (int64_t call = 1; l->calls >= l->refused_call; call++) {
        size_t mark = mark_deferred();
        set_subject("allocation %ld refused", call);
        axeb_dense_solver *solver = new_dense_solver(placed(a));
        l->refused_call = l->calls + call;
        axeb_status status = solve_with_kept(solver, AXEB_PLAIN, b).status;
        assert_status(status, l->calls >= l->refused_call ? AXEB_OUT_OF_MEMORY : AXEB_OK);
        if (status != AXEB_OK)
            check_solved_in_double(solver, a, b, "overflowed");
        release_deferred(mark);
    }
}
