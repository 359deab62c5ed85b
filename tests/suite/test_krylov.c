/* The Krylov methods on systems that they solve. */
#include <stdlib.h>

#include "suite.h"

static void assert_takes_about(int64_t iterations, int64_t expected) {
    assert_at_most(llabs(iterations - expected), 2 + (double)expected / 8);
}

static int64_t textbook_iterations(trial t, const char *precond) {
    inverse m = inverse_of(preconditioner(t.a, precond));
    return textbook_history(t.method, t.a, m, t.b, default_rtol()).length - 1;
}

static void check_iterations(trial t) {
    outcome o = solve(t.a, t.b);
    assert_solved(o, t.a, t.b);
    assert_takes_about(o.report.iterations, textbook_iterations(t, t.precond));
}

TEST(iteration_counts_match_the_textbook_methods, IN_ALL_TYPES) {
    for_each_solver(check_iterations);
    set_option("factor-precision", "double");
    for_each_solver(check_iterations);
}

static void check_negated(trial t) {
    matrix minus_a = scaled_matrix(-1, t.a);
    outcome o = solve(minus_a, t.b);
    assert_solved(o, minus_a, t.b);
    assert_at_most(distance(scaled(-1, o.x), solve(t.a, t.b).x), 0);
}

TEST(negative_definite_matrix_only_changes_the_sign_of_x, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_solver_on(9, check_negated);
}

static void check_plain_solve(matrix a) {
    name_plain_recipe(test.context);
    vector b = random_vector(a.rows, 1);
    assert_solved(solve(a, b), a, b);
}

TEST(solve_works_on_every_pattern, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_pattern(check_plain_solve);
}

TEST(solve_works_on_large_patterns, IN_DOUBLE | NATIVE_ARRAYS) {
    for_each_large_pattern(check_plain_solve);
}

static void check_report(trial t) {
    set_option("rtol", "1e-3");
    outcome o = solve(t.a, t.b);
    assert_solved_to(o, t.a, t.b, 1e-3);
    assert_string_equal(o.report.method, t.method);
    assert_string_equal(o.report.precond, t.precond);
    assert_string_equal(o.report.factor_precision, strcmp(t.precond, "ilu0") == 0 ? "single" : "");

    double r = residual(t.a, t.b, o.x), scale = norm(t.a.values) * norm(o.x) + norm(t.b);
    assert_at_most(fabs(o.report.relative_residual * norm(t.b) / r - 1), 0.01);
    assert_at_most(fabs(o.report.backward_error * scale / r - 1), 0.01);
    assert_int_equal(o.report.restarts, 0);
    assert_true(o.report.setup_seconds > 0 && o.report.solve_seconds > 0);
    assert_true(o.report.spmv_seconds + o.report.apply_seconds + o.report.vector_seconds == 0);
}

TEST(report_describes_the_solve, IN_ALL_TYPES) {
    for_each_solver(check_report);
}

TEST(report_of_an_older_caller_is_not_overrun, IN_DOUBLE) {
    name_plain_recipe(test.context);
    axeb_report report = {.size = offsetof(axeb_report, restarts), .restarts = -7};
    void *x = array_of(VECTOR(1, 2, 3));
    assert_ok(axeb_sparse_solve(import(banded(3, 1)), x, NULL, x, &report));
    assert_true(report.iterations > 0);
    assert_int_equal(report.restarts, -7);
}

static void check_profile(trial t) {
    set_option("profile", "off");
    outcome plain = solve(t.a, t.b);
    set_option("profile", "on");
    outcome o = solve(t.a, t.b);
    assert_solved(o, t.a, t.b);
    assert_true(distance(o.x, plain.x) == 0);
    assert_true(o.report.spmv_seconds > 0 && o.report.vector_seconds > 0);
    assert_true(o.report.apply_seconds > 0 || strcmp(t.precond, "ilu0") != 0);
}

TEST(profile_times_the_phases_and_changes_nothing, IN_DOUBLE) {
    for_each_solver(check_profile);
}

static void check_repeats(trial t) {
    axeb_solver *solver = new_solver(import(t.a));
    outcome first = solve_with(solver, t.b);
    vector other = random_vector(t.a.rows, 2);
    assert_solved(solve_with(solver, other), t.a, other);
    assert_true(distance(solve_with(solver, t.b).x, first.x) == 0);
    assert_true(distance(solve(scrambled(t.a), t.b).x, first.x) == 0);
}

TEST(same_system_gives_the_same_bits, IN_ALL_TYPES) {
    for_each_solver(check_repeats);
}

TEST(same_large_system_gives_the_same_bits, IN_DOUBLE | NATIVE_ARRAYS) {
    name_plain_recipe(test.context);
    matrix a = grid(50, 50, 50, false);
    check_repeats((trial){.a = a, .b = random_vector(a.rows, 1)});
}

static void check_aliases(trial t) {
    axeb_sparse *a = import(t.a);
    vector start = random_vector(t.a.rows, 2);
    void *b = array_of(t.b), *guess = array_of(start), *x = blank_array(t.a.rows);
    assert_ok(axeb_sparse_solve(a, b, guess, x, NULL));
    assert_exact(b, t.b);
    assert_exact(guess, start);

    void *over_b = array_of(t.b);
    assert_ok(axeb_sparse_solve(a, over_b, guess, over_b, NULL));
    assert_ok(axeb_sparse_solve(a, b, guess, guess, NULL));
    assert_true(same_bits(over_b, x, t.a.rows) && same_bits(guess, x, t.a.rows));
}

TEST(x_may_overwrite_b_or_the_guess_and_nothing_else_does, IN_DOUBLE_TYPES) {
    for_each_solver(check_aliases);
}

static void check_guess(trial t) {
    outcome cold = solve(t.a, t.b);
    vector near = plus(cold.x, 300 * default_rtol(), random_vector(t.a.rows, 2));
    outcome warm = solve_from(t.a, t.b, array_of(near));
    assert_solved(warm, t.a, t.b);
    assert_in_range(warm.report.iterations, 1, cold.report.iterations - 1);
}

TEST(good_guess_saves_iterations, IN_DOUBLE_TYPES) {
    for_each_solver(check_guess);
}

static void check_time_steps(trial t) {
    axeb_sparse *a = import(scrambled(t.a));
    axeb_solver *solver = new_solver(a);
    for (int step = 0; step < 3; step++) {
        for (int64_t i = step; i < t.a.rows; i += 3)
            *entry(t.a, i, i) *= 4;
        assert_ok(axeb_sparse_set_values(a, array_of(scrambled(t.a).values)));
        outcome o = solve_with(solver, t.b);
        assert_solved(o, t.a, t.b);
        assert_true(distance(o.x, solve(t.a, t.b).x) == 0);
    }
}

TEST(solver_follows_new_values_as_a_fresh_one_would, IN_ALL_TYPES) {
    for_each_solver(check_time_steps);
}

typedef struct own_preconditioner {
    matrix lu;
    int calls_left;
} own_preconditioner;

static int apply_on_the_host(void *user, const void *r, void *z, void *stream) {
    own_preconditioner *m = user;
    assert_true(gpu_holds(r) == test.on_gpu && gpu_holds(z) == test.on_gpu);
    assert_ptr_equal(stream, test.stream);
    write_array(z, lu_solve(m->lu, read_array(r, m->lu.rows)));
    return --m->calls_left == 0;
}

static int apply_axeb_ilu(void *user, const void *r, void *z, void *stream) {
    (void)stream;
    return axeb_ilu_apply(user, r, z) != AXEB_OK;
}

static outcome solve_with_own(trial t, axeb_preconditioner apply, void *user) {
    axeb_solver *solver = new_solver(import(t.a));
    assert_ok(axeb_solver_set_preconditioner(solver, apply, user));
    return solve_with(solver, t.b);
}

static void check_own_preconditioner(trial t) {
    own_preconditioner m = {ilu0(t.a), 1000};
    outcome outcomes[] = {solve_with_own(t, apply_on_the_host, &m),
                          solve_with_own(t, apply_axeb_ilu, factored(import(t.a)))};
    for (size_t k = 0; k < COUNT(outcomes); k++) {
        assert_solved(outcomes[k], t.a, t.b);
        assert_string_equal(outcomes[k].report.precond, "custom");
        assert_takes_about(outcomes[k].report.iterations, textbook_iterations(t, "ilu0"));
    }

    m.calls_left = 5;
    assert_fails(solve_with_own(t, apply_on_the_host, &m).status, AXEB_STOPPED, "precond");
    assert_int_equal(m.calls_left, 0);
}

TEST(callers_preconditioner_replaces_the_option_and_may_stop, IN_ALL_TYPES) {
    for_each_solver(check_own_preconditioner);
}

static int overflow_in_the_last_row(void *user, const void *r, void *z, void *stream) {
    (void)stream;
    vector v = read_array(r, ((matrix *)user)->rows);
    v.at[v.length - 1] = INFINITY;
    write_array(z, v);
    return 0;
}

TEST(an_empty_column_hides_no_infinite_answer, IN_ALL_TYPES) {
    matrix a = MATRIX(3, 2, GAP, GAP, GAP, 2, GAP, GAP, 2, GAP);
    vector b = times(a, random_vector(a.rows, 1));
    outcome o = solve_with_own((trial){.a = a, .b = b}, overflow_in_the_last_row, &a);
    assert_int_not_equal(o.status, AXEB_OK);
    assert_true(isfinite(creal(o.x.at[a.rows - 1])));
}

static void check_against_cpu(trial t) {
    set_option("device", "cpu");
    outcome on_cpu = solve(t.a, t.b);
    set_option("device", test.device);
    outcome on_gpu = solve(t.a, t.b);
    assert_int_equal(on_gpu.status, on_cpu.status);
    assert_takes_about(on_gpu.report.iterations, on_cpu.report.iterations);
    assert_at_most(distance(on_gpu.x, on_cpu.x), 100 * default_rtol());
}

TEST(gpu_and_cpu_agree, IN_ALL_TYPES | GPU_ONLY | HOST_ARRAYS) {
    for_each_solver(check_against_cpu);
}
