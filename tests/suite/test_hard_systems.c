/* Systems that make a careless Krylov method divide by zero, overflow or lie. */
#include "awkward.h"
#include "suite.h"

static void check_zero_rhs(trial t) {
    vector zero = zeros(t.a.rows);
    const void *guesses[] = {NULL, array_of(t.b)};
    for (size_t k = 0; k < COUNT(guesses); k++) {
        outcome o = solve_from(t.a, zero, guesses[k]);
        assert_solved(o, t.a, zero);
        assert_true(norm(o.x) == 0 && o.report.backward_error == 0);
    }
}

TEST(zero_b_gives_zero_x, IN_ALL_TYPES) {
    for_each_solver(check_zero_rhs);
}

static void check_exact_guess(trial t) {
    vector x = zeros(t.a.rows);
    x.at[100] = 2;
    vector b = times(t.a, x);
    for (int initial = 0; initial <= 1; initial++) {
        set_option("relative-to", initial ? "initial" : "rhs");
        outcome o = solve_from(t.a, b, array_of(x));
        assert_solved(o, t.a, b);
        assert_int_equal(o.report.iterations, 0);
        assert_true(distance(o.x, x) == 0);
    }
}

TEST(exact_guess_needs_no_iteration, IN_ALL_TYPES) {
    for_each_solver(check_exact_guess);
}

/* BiCGStab's half step leaves s = 0 exactly, and omega would be 0/0. */
static void check_identity(trial t) {
    matrix identity = preconditioner(t.a, "none");
    outcome o = solve(identity, t.b);
    assert_solved(o, identity, t.b);
    assert_int_equal(o.report.iterations, 1);
}

TEST(identity_is_solved_in_one_iteration, IN_ALL_TYPES) {
    for_each_solver(check_identity);
}

TEST(exact_preconditioner_converges_at_the_half_step, IN_ALL_TYPES) {
    name_plain_recipe(test.context);
    set_option("factor-precision", "double");
    matrix a = banded(500, 3);
    vector b = random_vector(a.rows, 1);
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_int_equal(o.report.iterations, 1);
}

static void check_empty(trial t) {
    t.a = banded(0, 0), t.b = zeros(0);
    assert_solved(solve(t.a, t.b), t.a, t.b);
}

TEST(empty_system_is_solved, IN_DOUBLE) {
    for_each_solver(check_empty);
}

/* An x comes back that is no worse than zero, with an honest report. */
static void assert_gives_up_honestly(outcome o, matrix a, vector b) {
    assert_in_range(o.status, AXEB_BREAKDOWN, AXEB_ITERATION_LIMIT);
    assert_at_most(residual(a, b, o.x), 1.001 * norm(b));
    assert_at_most(fabs(o.report.relative_residual - residual(a, b, o.x) / norm(b)), 1e-3);
}

TEST(rotation_is_solved_after_a_restart_or_named_a_breakdown, IN_ALL_TYPES) {
    matrix a = MATRIX(2, 0, 1, -1, 0);
    vector b = VECTOR(1, 0);
    set_option("precond", "none");
    for (int cg = 0; cg <= 1; cg++) {
        set_option("method", cg ? "cg" : "bicgstab");
        outcome o = solve(a, b);
        if (o.status == AXEB_OK) {
            assert_solved(o, a, b);
        } else {
            assert_fails(o.status, AXEB_BREAKDOWN, "");
            assert_gives_up_honestly(o, a, b);
        }
    }
}

/* A b is orthogonal to b, so the first alpha divides by zero unless the shadow residual changes. */
TEST(bicgstab_restarts_after_a_breakdown, IN_ALL_TYPES) {
    matrix a = MATRIX(3, 0, 1, 0, -1, 2, 1, 0, 1, 3);
    vector b = VECTOR(1, 0, 0);
    set_option("method", "bicgstab");
    set_option("precond", "none");
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_true(o.report.restarts > 0);
}

TEST(system_without_a_solution_is_not_called_solved, IN_ALL_TYPES) {
    matrix a = MATRIX(3, 1, 1, GAP, 1, 1, GAP, GAP, GAP, 2);
    vector b = VECTOR(1, 2, 3);
    set_option("precond", "jacobi");
    set_option("max-iter", "200");
    for (int cg = 0; cg <= 1; cg++) {
        set_option("method", cg ? "cg" : "bicgstab");
        assert_gives_up_honestly(solve(a, b), a, b);
    }
}

/* The last pivot is a rounding error, so x is huge, and a plainly rounded A x equals b. */
TEST(rounding_does_not_pass_for_a_solution, IN_DOUBLE_TYPES) {
    name_plain_recipe(test.context);
    matrix a = MATRIX(2, 0.2, 0.5, 0.6, 1.5);
    outcome o = solve(a, VECTOR(2, 0));
    assert_in_range(o.status, AXEB_BREAKDOWN, AXEB_ITERATION_LIMIT);
    assert_at_most(0.01, o.report.relative_residual);
}

/* The guess leaves 1 in the first row, which a sum in twice the precision loses beside 2^60. */
TEST(rounding_in_a_compensated_residual_does_not_pass_either, IN_ALL_TYPES) {
    vector entries = scaled(GAP, zeros(25)), b = VECTOR(0, 0, 0, 0, 0);
    const number first_row[] = {1, 1, 1, -1, -1};
    memcpy(entries.at, first_row, sizeof first_row);
    entries.at[12] = b.at[2] = 1;
    matrix a = written_out(5, entries);
    set_option("method", "gmres"), set_option("precond", "none"), set_option("max-iter", "0");
    outcome o = solve_from(a, b, array_of(VECTOR(0x1p120, 0x1p60, 1, 0x1p120, 0x1p60)));
    assert_status(o.status, AXEB_ITERATION_LIMIT);
    assert_at_most(1, o.report.relative_residual);
}

TEST(residual_that_underflows_does_not_pass_for_a_solution, IN_ALL_TYPES) {
    matrix a = MATRIX(2, 0.3, 0.1, 0.1, 0.7);
    double tiny = type_is_single() ? 0x1p-145 : 0x1p-1070;
    outcome o = solve(a, VECTOR(tiny, tiny));
    assert_fails(o.status, AXEB_INACCURATE, "scale b up");
    assert_at_most(distance(scaled(0x1p100, o.x), VECTOR(0x1p100 * 3 * tiny, 0x1p100 * tiny)), 0.1);
}

static int write_nan(void *user, const void *r, void *z, void *stream) {
    (void)r, (void)stream;
    write_array(z, scaled(NAN, *(vector *)user));
    return 0;
}

static void check_nan_preconditioner(trial t) {
    axeb_solver *solver = new_solver(import(t.a));
    assert_ok(axeb_solver_set_preconditioner(solver, write_nan, &t.b));
    assert_gives_up_honestly(solve_with(solver, t.b), t.a, t.b);
}

TEST(nan_from_the_callers_preconditioner_stays_out_of_x, IN_DOUBLE_TYPES) {
    for_each_solver(check_nan_preconditioner);
}

TEST(zero_pivot_names_its_row_and_leaves_x_untouched, IN_ALL_TYPES) {
    matrix cases[] = {MATRIX(2, 1, GAP, 1, GAP), MATRIX(2, 1, GAP, 1, 0)};
    set_option("method", "bicgstab");
    for (size_t k = 0; k < 2 * COUNT(cases); k++) {
        set_option("precond", k % 2 ? "jacobi" : "ilu0");
        axeb_sparse *a = import_csr(csr_with(cases[k / 2], 1, 32, 32));
        axeb_report report = {.size = sizeof report};
        void *x = array_of(VECTOR(7, 8));
        assert_fails(axeb_sparse_solve(a, x, NULL, x, &report), AXEB_ZERO_PIVOT, "row 2");
        assert_exact(x, VECTOR(7, 8));
        assert_true(isnan(report.relative_residual) && isnan(report.backward_error));
    }
}

TEST(solver_recovers_when_new_values_remove_a_zero_pivot, IN_ALL_TYPES) {
    set_option("method", "bicgstab");
    set_option("precond", "ilu0");
    matrix good = MATRIX(2, 1, 2, 2, 5);
    vector b = VECTOR(1, 1);
    axeb_sparse *a = import(MATRIX(2, 1, 2, 2, 4));
    axeb_solver *solver = new_solver(a);
    for (int attempt = 0; attempt < 2; attempt++)
        assert_fails(solve_with(solver, b).status, AXEB_ZERO_PIVOT, "row 1");
    assert_ok(axeb_sparse_set_values(a, array_of(good.values)));
    assert_solved(solve_with(solver, b), good, b);
}

/* A power of two changes no digit, so it must not change the iteration. */
static void check_scales(trial t) {
    int64_t iterations = solve(t.a, t.b).report.iterations;
    const int signs[][2] = {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    int power = type_is_single() ? 40 : 400;
    for (size_t k = 0; k < COUNT(signs); k++) {
        int of_a = signs[k][0] * power, of_b = signs[k][1] * power;
        set_subject("%s and %s, A 2^%d and b 2^%d", t.method, t.precond, of_a, of_b);
        matrix a = scaled_matrix(ldexp(1, of_a), t.a);
        vector b = scaled(ldexp(1, of_b), t.b);
        outcome o = solve(a, b);
        assert_solved(o, a, b);
        assert_at_most(fabs((double)(o.report.iterations - iterations)), 0);
    }
}

TEST(extreme_scale_changes_no_iteration_count, IN_ALL_TYPES | NATIVE_ARRAYS) {
    set_option("factor-precision", "single");
    for_each_solver(check_scales);
}

/* Here other kernels may run, which round in another order. */
static void check_scales_without_squares(trial t) {
    int64_t iterations = solve(t.a, t.b).report.iterations;
    for (int sign = -1; sign <= 1; sign += 2) {
        double factor = ldexp(1, sign * (type_is_single() ? 90 : 900));
        set_subject("%s and %s, times %g", t.method, t.precond, factor);
        matrix a = scaled_matrix(factor, t.a);
        vector b = scaled(factor, t.b);
        outcome o = solve(a, b);
        assert_solved(o, a, b);
        assert_at_most(o.report.iterations - iterations, 2 + (double)iterations / 8);
    }
}

TEST(extreme_scale_may_leave_no_room_for_squares, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_solver_on(12, check_scales_without_squares);
    set_option("method", "gmres"), set_option("precond", "none"), set_option("matching", "on");
    matrix a = upside_down(convection(10));
    check_scales_without_squares((trial){"gmres", "a matching", a, random_vector(a.rows, 1)});
}
