/* Systems whose residual meets the tolerance in their large rows alone. */
#include "awkward.h"
#include "suite.h"

enum { SIDE = 12 };

static const double PENALTY = 0x1p40;

static void assert_warns(matrix a, vector b) {
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_flaw(o.report.warning, "small ones are not solved");
}

static vector solved_quietly(matrix a, vector b) {
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_string_equal(o.report.warning, "");
    return o.x;
}

static void check_penalty(trial t) {
    (void)solved_quietly(t.a, t.b);
    matrix a = with_row_fixed(0, PENALTY, t.a);
    vector x = random_vector(a.rows, 2);
    assert_warns(a, times(a, x));
}

TEST(small_rows_beside_a_penalty_get_a_warning, IN_ALL_TYPES) {
    for_each_solver_on(SIDE, check_penalty);
}

TEST(small_rows_beside_a_row_of_the_identity_get_a_warning, IN_ALL_TYPES) {
    matrix a = with_row_fixed(0, 1, scaled_matrix(1 / PENALTY, diffusion(SIDE)));
    assert_warns(a, times(a, random_vector(a.rows, 1)));
}

/* A chain, held at 1 by a penalty at its start, with a faint source everywhere else. */
TEST(small_rows_that_a_guess_nearly_solves_get_a_warning, IN_DOUBLE) {
    matrix a = stencil(banded(2000, 1), 2);
    vector guess = zeros(a.rows), b = zeros(a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        guess.at[i] = 1, b.at[i] = 1e-6;
    *entry(a, 0, 0) = b.at[0] = PENALTY, *entry(a, a.rows - 1, a.rows - 1) = 1;
    outcome o = solve_from(a, b, array_of(guess));
    assert_solved(o, a, b);
    assert_flaw(o.report.warning, "small ones are not solved");
}

static const char *warning_relative_to_guess(matrix a) {
    vector b = zeros(a.rows);
    void *x = array_of(random_vector(a.rows, 1));
    axeb_report report = {.size = sizeof report};
    set_option("relative-to", "initial");
    assert_ok(axeb_sparse_solve(import(a), array_of(b), x, x, &report));
    return report.warning;
}

TEST(small_rows_are_judged_by_the_first_residual_if_the_tolerance_is, IN_DOUBLE) {
    matrix a = diffusion(SIDE);
    assert_string_equal(warning_relative_to_guess(a), "");
    assert_flaw(warning_relative_to_guess(with_row_fixed(0, PENALTY, a)), "are not solved");
}

/* With a zero in b, the tolerance is that of the small rows. */
TEST(small_rows_that_are_solved_get_no_warning, IN_DOUBLE) {
    matrix a = with_row_fixed(0, PENALTY, diffusion(SIDE));
    vector x = random_vector(a.rows, 1);
    x.at[0] = 0;
    assert_at_most(distance(solved_quietly(a, times(a, x)), x), 1e-5 * norm(x));

    x.at[0] = 1;
    set_option("method", "direct"), set_option("precond", NULL);
    assert_at_most(distance(solved_quietly(a, times(a, x)), x), 1e-5 * norm(x));
}

TEST(small_rows_are_not_blamed_for_a_loose_tolerance, IN_DOUBLE) {
    set_option("rtol", "0.1"), set_option("precond", "jacobi");
    matrix a = diffusion(SIDE);
    vector b = random_vector(a.rows, 1);
    outcome o = solve(a, b);
    assert_solved_to(o, a, b, 0.1);
    assert_at_most(1e-2, o.report.relative_residual);
    assert_string_equal(o.report.warning, "");
}

/* As in the constraints of a saddle point. */
TEST(small_rows_are_not_those_with_a_tiny_diagonal, IN_DOUBLE) {
    set_option("method", "gmres"), set_option("precond", "none"), set_option("restart", "200");
    matrix a = diffusion(SIDE);
    vector b = random_vector(a.rows, 1);
    *entry(a, 70, 70) = 1 / PENALTY, b.at[70] = 0;
    (void)solved_quietly(a, b);
}
