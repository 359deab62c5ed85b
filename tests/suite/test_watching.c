/* What a watcher hears of a sparse solve, and what a stop leaves. */
#include "ledger.h"
#include "onlooker.h"
#include "suite.h"

static void check_hearing(trial t) {
    assert_ok(axeb_set_watcher(test.context, NULL, NULL));
    outcome unwatched = solve(t.a, t.b);
    onlooker *o = look_on(NEVER);
    axeb_solver *solver = new_solver(import(t.a));
    outcome watched = solve_with(solver, t.b);
    assert_true(distance(watched.x, unwatched.x) == 0);

    int64_t count = 0;
    const double *history = axeb_solver_history(solver, &count);
    assert_equal(o->heard[0].stage, AXEB_SETTING_UP);
    assert_equal(times_heard(o, AXEB_ITERATING), count);
    assert_true(last_share(o, AXEB_ITERATING) == 1);
    for (int64_t k = 0; k < count; k++) {
        axeb_progress p = o->heard[o->count - count + k];
        assert_true(p.iteration == k && p.relative_residual == history[k]);
        assert_true(p.column == 0 && p.columns == 1 && p.attempt == 1);
        assert_at_most(fabs(p.tolerance / default_rtol() - 1), 1e-6);
        assert_string_equal(p.method, t.method);
        assert_string_equal(p.precond, t.precond);
    }
}

TEST(watcher_hears_each_iteration_and_changes_nothing, IN_DOUBLE) {
    for_each_solver(check_hearing);
}

/* Stops at every `step`-th thing that is heard, and then solves with the same handles. */
static void check_stops(matrix a, vector b, int64_t step) {
    onlooker *whole = look_on(NEVER);
    assert_solved(solve(a, b), a, b);
    int64_t held = bytes_held(AXEB_HOST) + bytes_held(device_space());
    int64_t ahead = test.on_gpu ? 40 : 1; /* the work may be done before the stop is heard of */
    for (int64_t k = 0; k == 0 || k < whole->count - ahead; k += step) {
        size_t mark = mark_deferred();
        set_subject("stopped at %ld of %ld", k, whole->count);
        axeb_solver *solver = new_solver(import(a));
        onlooker *o = look_on(k);
        outcome stopped = solve_with(solver, b);
        assert_fails(stopped.status, AXEB_STOPPED, "watcher");
        assert_equal(o->count, k + 1);
        assert_non_null(strstr(stopped.report.account, "it was stopped"));
        assert_equal(isnan(stopped.report.relative_residual), isnan(o->heard[k].relative_residual));
        if (!isnan(stopped.report.relative_residual))
            assert_at_most(residual(a, b, stopped.x) / norm(b),
                           1.001 * fmin(1, stopped.report.relative_residual));
        assert_solved(solve_with(solver, b), a, b);
        release_deferred(mark);
        assert_equal(bytes_held(AXEB_HOST) + bytes_held(device_space()), held);
    }
}

static void check_some_stops(trial t) {
    check_stops(t.a, t.b, 9);
}

TEST(watcher_stops_any_method_and_the_solver_lives_on, IN_DOUBLE) {
    for_each_solver(check_some_stops);
}

TEST(watcher_stops_the_making_of_factors_with_fill, IN_DOUBLE) {
    matrix a = convection(14);
    vector b = random_vector(a.rows, 1);
    set_option("method", "bicgstab");
    for (int by_level = 0; by_level <= 1; by_level++) {
        set_option("precond", by_level ? "iluk" : "ilut");
        onlooker *o = look_on(NEVER);
        assert_solved(solve(a, b), a, b);
        assert_at_most(0.9, last_share(o, AXEB_FACTORING));
        check_stops(a, b, 1);
    }
}

TEST(watcher_stops_a_direct_solve_at_any_point, IN_DOUBLE) {
    set_option("method", "direct");
    matrix sparse = convection(30), full = banded(200, 200);
    check_stops(sparse, random_vector(sparse.rows, 1), 1);
    check_stops(full, random_vector(full.rows, 1), 1);
}

/* It is indefinite, so the strategy's first choice is too slow. */
static matrix shifted_diffusion(void) {
    matrix a = diffusion(40);
    for (int64_t i = 0; i < a.rows; i++)
        *entry(a, i, i) -= 2;
    return a;
}

TEST(watcher_hears_each_attempt_and_a_stop_ends_them_all, IN_DOUBLE) {
    matrix a = shifted_diffusion();
    vector b = random_vector(a.rows, 1);
    onlooker *o = look_on(NEVER);
    outcome solved = solve(a, b);
    axeb_progress last = o->heard[o->count - 1];
    assert_true(last.attempt > 1);
    assert_string_equal(last.method, solved.report.method);
    assert_equal(last.iteration, solved.report.iterations);
    for (int64_t k = 1; k < o->count; k++) {
        assert_in_range(o->heard[k].attempt - o->heard[k - 1].attempt, 0, 1);
        assert_in_range(o->heard[k].iteration - o->heard[k - 1].iteration, 0, 1);
    }
    check_stops(a, b, 1 + o->count / 12);
}

TEST(watcher_hears_each_column_and_a_stop_between_two_counts, IN_DOUBLE) {
    name_plain_recipe(test.context);
    matrix a = convection(12);
    axeb_solver *solver = new_solver(import(a));
    axeb_dense b = {test.type, a.rows, 3, a.rows, array_of(random_vector(3 * a.rows, 1))}, x = b;
    x.values = blank_array(3 * a.rows);
    assert_ok(axeb_solver_solve_many(solver, AXEB_PLAIN, &b, NULL, &x, NULL));
    onlooker *o = look_on(NEVER);
    assert_ok(axeb_solver_solve_many(solver, AXEB_PLAIN, &b, NULL, &x, NULL));
    assert_true(o->heard[o->count - 1].column == 2 && o->heard[0].columns == 3);

    int64_t second = 0;
    while (o->heard[second].column == 0)
        second++;
    assert_equal(o->heard[second].iteration, 0);
    o = look_on(second - 1);
    assert_fails(axeb_solver_solve_many(solver, AXEB_PLAIN, &b, NULL, &x, NULL), AXEB_STOPPED,
                 "watcher");
    assert_equal(o->count, second);
}

/* No method solves the first column, so the second starts with a set-up of its own. */
TEST(watcher_stops_a_later_set_up_and_the_columns_before_keep_their_report, IN_DOUBLE) {
    matrix a = convection(6);
    *entry(a, 0, 0) = *entry(a, 0, 1) = *entry(a, 0, 6) = 0;
    axeb_dense b = {test.type, a.rows, 2, a.rows, array_of(random_vector(2 * a.rows, 1))}, x = b;
    x.values = blank_array(2 * a.rows);
    onlooker *o = look_on(NEVER);
    assert_true(axeb_solver_solve_many(new_solver(import(a)), AXEB_PLAIN, &b, NULL, &x, NULL));

    int64_t second = 0;
    while (o->heard[second].column == 0)
        second++;
    assert_equal(o->heard[second].stage, AXEB_SETTING_UP);
    look_on(second);
    axeb_report report = {.size = sizeof report};
    assert_fails(axeb_solver_solve_many(new_solver(import(a)), AXEB_PLAIN, &b, NULL, &x, &report),
                 AXEB_STOPPED, "watcher");
    assert_at_most(report.relative_residual, 1);
}
