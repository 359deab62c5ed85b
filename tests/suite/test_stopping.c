/* When an iteration ends, and what the caller hears of it. */
#include "suite.h"

static vector history_of(const axeb_solver *solver) {
    int64_t count = -1;
    const double *estimates = axeb_solver_history(solver, &count);
    vector history = zeros(count);
    for (int64_t k = 0; k < count; k++)
        history.at[k] = estimates[k];
    return history;
}

/* The iteration ended with the first estimate that met the tolerance. In single precision the true
 * residual may just miss it there, and the method then restarts. */
static void assert_ends_at(const axeb_solver *solver, outcome o, double rtol) {
    vector history = history_of(solver);
    assert_int_equal(history.length, o.report.iterations + 1);
    assert_at_most(fabs(creal(history.at[0]) - 1), 1e-6);
    int64_t met = 0;
    for (int64_t k = 0; k < history.length; k++)
        met += creal(history.at[k]) <= rtol;
    assert_true(creal(history.at[o.report.iterations]) <= rtol);
    assert_true(met == 1 || (type_is_single() && o.report.restarts > 0));
    assert_at_most(cabs(history.at[o.report.iterations] / o.report.relative_residual - 1), 0.1);
}

static void check_tolerances(trial t) {
    axeb_solver *solver = new_solver(import(t.a));
    const double tolerances[] = {1e-1, 1e-3, type_is_single() ? 1e-4 : 1e-12};
    for (size_t k = 0; k < COUNT(tolerances); k++)
        for (int absolute = 0; absolute <= 1; absolute++) {
            set_number("rtol", absolute ? 0 : tolerances[k]);
            set_number("atol", absolute ? tolerances[k] * norm(t.b) : 0);
            outcome o = solve_with(solver, t.b);
            assert_solved_to(o, t.a, t.b, tolerances[k]);
            assert_ends_at(solver, o, tolerances[k]);
        }
}

TEST(each_solve_reads_rtol_and_atol_and_stops_as_soon_as_one_is_met, IN_ALL_TYPES) {
    for_each_solver(check_tolerances);
}

TEST(tolerance_may_be_relative_to_the_first_residual, IN_DOUBLE_TYPES) {
    name_plain_recipe(test.context);
    matrix a = convection(23);
    vector x = random_vector(a.rows, 1), b = times(a, x), guess = scaled(1 + 1e-5, x);
    set_option("rtol", "1e-4");
    assert_int_equal(solve_from(a, b, array_of(guess)).report.iterations, 0);

    set_option("relative-to", "initial");
    outcome o = solve_from(a, b, array_of(guess));
    assert_ok(o.status);
    double relative = residual(a, b, o.x) / residual(a, b, guess);
    assert_at_most(relative, 1e-4);
    assert_at_most(fabs(o.report.relative_residual / relative - 1), 0.01);
}

/* Returns whether the last iterate was worse than the best. */
static bool assert_best_iterate(const axeb_solver *solver, outcome o, matrix a, vector b) {
    vector history = history_of(solver);
    double best = INFINITY;
    for (int64_t k = 0; k < history.length; k++)
        best = fmin(best, creal(history.at[k]));
    assert_at_most(fabs(residual(a, b, o.x) / norm(b) / best - 1), 1e-3);
    assert_at_most(fabs(o.report.relative_residual / best - 1), 1e-3);
    return creal(history.at[history.length - 1]) > 1.01 * best;
}

/* A negative shift makes the matrix indefinite, and the residuals rise and fall. */
TEST(iteration_limit_returns_the_best_iterate, IN_DOUBLE_TYPES) {
    matrix a = diffusion(23);
    for (int64_t i = 0; i < a.rows; i++)
        *entry(a, i, i) -= 1;
    vector b = random_vector(a.rows, 1);
    set_option("precond", "none");
    for (int cg = 0; cg <= 1; cg++) {
        set_option("method", cg ? "cg" : "bicgstab");
        axeb_solver *solver = new_solver(import(a));
        bool best_was_not_last = false;
        for (int limit = 0; limit <= 20; limit++) {
            set_number("max-iter", limit);
            outcome o = solve_with(solver, b);
            assert_fails(o.status, AXEB_ITERATION_LIMIT, "");
            assert_int_equal(o.report.iterations, limit);
            best_was_not_last |= assert_best_iterate(solver, o, a, b);
        }
        assert_true(best_was_not_last);
    }
}

static void check_exact_limit(trial t) {
    set_option("max-iter", NULL);
    int64_t needed = solve(t.a, t.b).report.iterations;
    set_number("max-iter", (double)needed);
    assert_solved(solve(t.a, t.b), t.a, t.b);
    set_number("max-iter", (double)needed - 1);
    assert_fails(solve(t.a, t.b).status, AXEB_ITERATION_LIMIT, "");
}

TEST(convergence_on_the_last_allowed_iteration_counts, IN_DOUBLE) {
    for_each_solver(check_exact_limit);
}

typedef struct listener {
    vector heard;
    int64_t stop_at;
} listener;

static int listen_in(void *user, int64_t iteration, double relative_residual) {
    listener *l = user;
    assert_int_equal(iteration, l->heard.length);
    l->heard.at[l->heard.length++] = relative_residual;
    return iteration == l->stop_at;
}

static axeb_solver *monitored(matrix a, listener *l, int64_t stop_at) {
    *l = (listener){{0, zeros(10001).at}, stop_at};
    axeb_solver *solver = new_solver(import(a));
    assert_ok(axeb_solver_set_monitor(solver, listen_in, l));
    return solver;
}

static void check_monitor(trial t) {
    listener l;
    axeb_solver *solver = monitored(t.a, &l, -1);
    outcome o = solve_with(solver, t.b);
    assert_solved(o, t.a, t.b);
    assert_int_equal(l.heard.length, o.report.iterations + 1);
    assert_true(distance(l.heard, history_of(solver)) == 0);
    assert_true(distance(o.x, solve(t.a, t.b).x) == 0);
}

TEST(monitor_hears_the_whole_history_and_changes_nothing, IN_DOUBLE_TYPES) {
    for_each_solver(check_monitor);
}

static void check_stop(trial t) {
    for (int64_t stop_at = 0; stop_at <= 3; stop_at += 3) {
        listener l;
        axeb_solver *solver = monitored(t.a, &l, stop_at);
        outcome o = solve_with(solver, t.b);
        assert_fails(o.status, AXEB_STOPPED, "monitor");
        assert_int_equal(l.heard.length, stop_at + 1);
        assert_at_most(residual(t.a, t.b, o.x) / norm(t.b), 1.001 * creal(l.heard.at[stop_at]));

        assert_ok(axeb_solver_set_monitor(solver, NULL, NULL));
        assert_solved(solve_with(solver, t.b), t.a, t.b);
    }
}

TEST(monitor_stops_the_solve_and_the_solver_lives_on, IN_DOUBLE) {
    for_each_solver(check_stop);
}

/* The recurrence's residual falls below any tolerance. The true one stops at rounding level. */
static void check_false_convergence(trial t) {
    set_number("rtol", type_epsilon() / 1000);
    outcome o = solve(t.a, t.b);
    assert_fails(o.status, AXEB_STAGNATION, "");
    assert_at_most(type_epsilon() / 1000, o.report.relative_residual);
    assert_at_most(residual(t.a, t.b, o.x) / norm(t.b), 100 * type_epsilon());
}

TEST(tolerance_below_rounding_level_is_stagnation, IN_ALL_TYPES) {
    for_each_solver(check_false_convergence);
}

/* The rounding errors of a huge guess stay in x, where the recurrence does not see them. */
static void check_drift(trial t) {
    vector guess = scaled(1 / sqrt(default_rtol() * type_epsilon()), random_vector(t.a.rows, 2));
    outcome o = solve_from(t.a, t.b, array_of(guess));
    assert_solved(o, t.a, t.b);
    assert_true(o.report.restarts > 0);
}

TEST(false_convergence_goes_on_from_the_true_residual, IN_ALL_TYPES) {
    for_each_solver(check_drift);
}
