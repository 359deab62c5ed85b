/* When an iteration across ranks ends, and systems that make a careless one divide by zero. */
#include "grid_sparse_suite.h"
#include "onlooker.h"

static void check_nothing_to_do(trial t) {
    shared_matrix s = share(t.a, UNEVENLY);
    vector zero = zeros(POINTS), x = zeros(POINTS);
    for (int has_guess = 0; has_guess < 2; has_guess++) {
        outcome o = solve_once(s, zero, has_guess ? own_array(s, t.b) : NULL);
        assert_solved(o, t.a, zero);
        assert_true(norm(o.x) == 0 && o.report.backward_error == 0);
    }
    x.at[rows_of(team.size - 1, s.cut, POINTS).first] = 2;
    outcome o = solve_once(s, times(t.a, x), own_array(s, x));
    assert_solved(o, t.a, times(t.a, x));
    assert_equal(o.report.iterations, 0);
    assert_at_most(distance(o.x, x), 0);
}

TEST(sparse_zero_b_and_exact_guess_need_no_iteration, IN_ALL_TYPES) {
    for_each_solver_on(SIDE, check_nothing_to_do);
}

/* With the identity, BiCGStab's half step leaves s = 0 and omega would be 0/0. */
static void check_zeros_in_sums(trial t) {
    matrix identity = preconditioner(t.a, "none");
    outcome o = solve_once(share(identity, UNEVENLY), t.b, NULL);
    assert_solved(o, identity, t.b);
    assert_equal(o.report.iterations, 1);

    vector point = zeros(POINTS);
    point.at[POINTS - 1] = 1;
    assert_solved(solve_once(share(t.a, UNEVENLY), point, NULL), t.a, point);
}

TEST(sparse_identity_and_a_b_on_one_rank_are_solved, IN_ALL_TYPES) {
    for_each_solver_on(SIDE, check_zeros_in_sums);
}

/* A power of two changes no digit, so it must not change the iteration. */
static void check_scales(trial t) {
    const int signs[][2] = {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int power = type_is_single() ? 40 : 400;
    shared_matrix s = share(t.a, FIRST_EMPTY);
    int64_t iterations = solve_once(s, t.b, NULL).report.iterations;
    for (size_t k = 0; k < COUNT(signs); k++) {
        int of_a = signs[k][0] * power, of_b = signs[k][1] * power;
        set_subject("%s and %s, A 2^%d and b 2^%d", t.method, t.precond, of_a, of_b);
        matrix a = scaled_matrix(ldexp(1, of_a), t.a);
        vector b = scaled(ldexp(1, of_b), t.b);
        assert_ok(set_values(s, a));
        outcome o = solve_once(s, b, NULL);
        assert_solved(o, a, b);
        assert_equal(o.report.iterations, iterations);
    }
}

TEST(sparse_extreme_scale_changes_no_iteration_count, IN_ALL_TYPES | NATIVE_ARRAYS) {
    set_option("factor-precision", "single");
    for_each_solver_on(5, check_scales);
}

TEST(sparse_extreme_scale_needs_no_preconditioner, IN_DOUBLE | NATIVE_ARRAYS) {
    set_option("precond", "none");
    for (int k = 0; k < 4; k++) {
        set_option("method", k / 2 ? "gmres" : "bicgstab");
        matrix a = scaled_matrix(k % 2 ? 0x1p900 : 0x1p-900, convection(5));
        vector b = times(a, random_vector(a.rows, 1));
        assert_solved(solve_once(share(a, FIRST_EMPTY), b, NULL), a, b);
    }
}

/* The squares of these entries are beyond the type's range. */
TEST(sparse_norms_neither_overflow_nor_vanish, IN_ALL_TYPES | NATIVE_ARRAYS) {
    shared_matrix s = share(convection(5), UNEVENLY);
    for (int sign = -1; sign <= 1; sign += 2) {
        vector b = scaled(ldexp(1, sign * (type_is_single() ? 80 : 800)), random_vector(25, 1));
        assert_solved(solve_once(s, b, NULL), s.a, b);
    }
}

static void check_limits(trial t) {
    grid_solver solver = new_grid_solver(share(t.a, UNEVENLY));
    set_option("max-iter", NULL);
    int64_t needed = solve_again(solver, t.b).report.iterations;
    set_number("max-iter", (double)needed);
    assert_solved(solve_again(solver, t.b), t.a, t.b);

    const int64_t limits[] = {0, 1, 4, needed - 1};
    for (size_t k = 0; k < COUNT(limits); k++) {
        set_number("max-iter", (double)limits[k]);
        outcome o = solve_again(solver, t.b);
        assert_fails(o.status, AXEB_ITERATION_LIMIT, "");
        assert_equal(o.report.iterations, limits[k]);
        vector history = history_of(solver);
        double best = INFINITY;
        for (int64_t i = 0; i < history.length; i++)
            best = fmin(best, creal(history.at[i]));
        assert_at_most(fabs(residual(t.a, t.b, o.x) / norm(t.b) / best - 1), 1e-3);
        assert_at_most(fabs(o.report.relative_residual / best - 1), 1e-3);
    }
}

TEST(sparse_iteration_limit_is_exact_and_gives_the_best_iterate, IN_DOUBLE_TYPES) {
    for_each_solver_on(7, check_limits);
}

TEST(sparse_tolerance_may_be_absolute_or_relative_to_the_first_residual, IN_DOUBLE) {
    shared_matrix s = share(convection(SIDE), UNEVENLY);
    vector x = random_vector(POINTS, 1), b = times(s.a, x), guess = scaled(1 + 1e-5, x);
    set_option("rtol", "0");
    set_number("atol", 1e-4 * norm(b));
    assert_solved_to(solve_once(s, b, NULL), s.a, b, 1e-4);

    set_option("atol", NULL);
    set_option("rtol", "1e-4");
    set_option("relative-to", "initial");
    outcome o = solve_once(s, b, own_array(s, guess));
    assert_ok(o.status);
    double relative = residual(s.a, b, o.x) / residual(s.a, b, guess);
    assert_at_most(relative, 1e-4);
    assert_at_most(fabs(o.report.relative_residual / relative - 1), 0.01);
}

/* The recurrence's residual falls below any tolerance, and misses the roundings of a huge guess. */
static void check_false_convergence(trial t) {
    shared_matrix s = share(t.a, UNEVENLY);
    vector guess = scaled(1 / sqrt(default_rtol() * type_epsilon()), random_vector(t.a.rows, 2));
    set_option("rtol", NULL);
    outcome o = solve_once(s, t.b, own_array(s, guess));
    assert_solved(o, t.a, t.b);
    assert_true(o.report.restarts > 0);

    set_number("rtol", type_epsilon() / 1000);
    o = solve_once(s, t.b, NULL);
    assert_fails(o.status, AXEB_STAGNATION, "");
    assert_at_most(residual(t.a, t.b, o.x) / norm(t.b), 100 * type_epsilon());
}

TEST(sparse_false_convergence_restarts_or_is_stagnation, IN_ALL_TYPES) {
    for_each_solver_on(5, check_false_convergence);
}

/* An x comes back that is no worse than zero, with an honest report. */
static void check_gives_up(matrix a, vector b, axeb_status first, axeb_status last) {
    outcome o = solve_once(share(a, EVENLY), b, NULL);
    assert_in_range(o.status, first, last);
    assert_at_most(residual(a, b, o.x), 1.001 * norm(b));
    assert_at_most(fabs(o.report.relative_residual - residual(a, b, o.x) / norm(b)), 1e-3);
}

/* In the first two, A b is orthogonal to b. The others have no solution that the type can hold. */
TEST(sparse_breakdown_is_overcome_or_named_on_every_rank, IN_ALL_TYPES) {
    set_option("precond", "none");
    set_option("max-iter", "50");
    matrix a = MATRIX(3, 0, 1, 0, -1, 2, 1, 0, 1, 3);
    outcome o = solve_once(share(a, EVENLY), VECTOR(1, 0, 0), NULL);
    assert_solved(o, a, VECTOR(1, 0, 0));
    assert_true(o.report.restarts > 0);

    set_option("method", "cg");
    check_gives_up(MATRIX(2, 0, 1, -1, 0), VECTOR(1, 0), AXEB_BREAKDOWN, AXEB_BREAKDOWN);
    for (int is_cg = 0; is_cg < 2; is_cg++) {
        set_option("method", is_cg ? "cg" : "bicgstab");
        check_gives_up(MATRIX(3, 1, 1, GAP, 1, 1, GAP, GAP, GAP, 2), VECTOR(1, 2, 3),
                       AXEB_BREAKDOWN, AXEB_ITERATION_LIMIT);
    }
}

/* x0 + x1 rounds to x0, so a residual that is rounded before all ranks' terms are in is zero. */
TEST(sparse_rounding_does_not_pass_for_a_solution, IN_DOUBLE_TYPES) {
    matrix a = MATRIX(3, 1, 1, -1, GAP, 1, GAP, GAP, GAP, 1);
    vector b = VECTOR(0, 1, 0x1p60), guess = VECTOR(0x1p60, 1, 0x1p60);
    set_option("rtol", "0");
    set_option("atol", "0.5");
    for (row_cut cut = EVENLY; cut < ROW_CUTS; cut++) {
        set_subject("%s", name_of_cut(cut));
        shared_matrix s = share(a, cut);
        set_option("max-iter", "0");
        assert_fails(solve_once(s, b, own_array(s, guess)).status, AXEB_ITERATION_LIMIT, "");
    }
}

static void check_monitor(trial t) {
    grid_solver solver = new_grid_solver(share(t.a, LAST_EMPTY));
    outcome unheard = solve_again(solver, t.b);
    for (int stop_at = 0; stop_at <= 3; stop_at += 3) {
        int rank = stop_at ? team.size - 1 : 0;
        listener *l = listen_on(rank, solver, stop_at);
        outcome o = solve_again(solver, t.b);
        assert_fails(o.status, AXEB_STOPPED, "monitor");
        assert_in_range(o.report.iterations, stop_at, stop_at + 1);
        assert_equal(l->heard.length, team.rank == rank ? stop_at + 1 : 0);
        assert_at_most(residual(t.a, t.b, o.x) / norm(t.b),
                       1.001 * creal(history_of(solver).at[stop_at]));
        assert_ok(axeb_grid_solver_set_monitor(solver.handle, NULL, NULL));
    }
    listener *l = listen_on(team.size / 2, solver, -1);
    assert_at_most(distance(solve_again(solver, t.b).x, unheard.x), 0);
    assert_false(l->was_out_of_order);
    if (team.rank == team.size / 2)
        assert_at_most(distance(l->heard, history_of(solver)), 0);
}

TEST(sparse_monitor_on_one_rank_hears_all_and_may_stop_every_rank, IN_DOUBLE) {
    for_each_solver_on(7, check_monitor);
}

/* The first two that it hears are of the set-up, which a rank must not leave alone. */
TEST(sparse_watcher_of_one_rank_stops_all_with_the_best_iterate, IN_DOUBLE | SEVERAL_RANKS) {
    shared_matrix s = share(diffusion(SIDE), FIRST_EMPTY);
    vector b = random_vector(POINTS, 1);
    set_option("precond", "iluk");
    for (int k = 0; k < 6; k++) {
        set_subject("stopped at %d", k);
        grid_solver solver = new_grid_solver(s);
        look_on(team.rank == team.size - 1 ? k : NEVER);
        outcome o = solve_again(solver, b);
        assert_fails(o.status, AXEB_STOPPED, "watcher");
        assert_at_most(residual(s.a, b, o.x), 1.001 * norm(b));
        assert_solved(solve_again(solver, b), s.a, b);
    }
}

/* BiCGStab calls it twice in an iteration. */
TEST(sparse_preconditioner_that_fails_on_one_rank_stops_all, IN_DOUBLE) {
    shared_matrix s = share(diffusion(SIDE), FIRST_EMPTY);
    vector b = random_vector(POINTS, 1);
    for (int k = 0; k < 8; k++) {
        set_subject("turn %d", k);
        set_option("method", k < 4 ? "cg" : "bicgstab");
        grid_solver solver = new_grid_solver(s);
        whole_ilu *m = give_whole_ilu(solver);
        m->failing_call = team.rank == k % team.size ? 1 + k % 4 : 0;
        outcome o = solve_again(solver, b);
        assert_fails(o.status, AXEB_STOPPED, "precond");
        assert_true(is_same_everywhere(&m->calls, sizeof m->calls));
        assert_at_most(m->calls, 1 + k % 4 + 2);
        assert_at_most(residual(s.a, b, o.x), 1.001 * norm(b));
        assert_solved(solve_again(solver, b), s.a, b);
    }
}
