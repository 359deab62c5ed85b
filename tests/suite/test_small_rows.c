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
    matrix a = with_first_row_fixed(PENALTY, t.a);
    vector x = random_vector(a.rows, 2);
    assert_warns(a, times(a, x));
}

TEST(small_rows_beside_a_penalty_get_a_warning, IN_ALL_TYPES) {
    for_each_solver_on(SIDE, check_penalty);
}

TEST(small_rows_beside_a_row_of_the_identity_get_a_warning, IN_ALL_TYPES) {
    matrix a = with_first_row_fixed(1, scaled_matrix(1 / PENALTY, diffusion(SIDE)));
    assert_warns(a, times(a, random_vector(a.rows, 1)));
}

/* With a zero in b, the tolerance is that of the small rows. */
TEST(small_rows_that_are_solved_get_no_warning, IN_DOUBLE) {
    matrix a = with_first_row_fixed(PENALTY, diffusion(SIDE));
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
