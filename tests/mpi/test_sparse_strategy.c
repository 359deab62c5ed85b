/* With nothing named, all ranks move on from a choice together, whichever of them it failed on. */
#include "awkward.h"
#include "grid_sparse_suite.h"

static void name_nothing(void) {
    set_option("method", NULL);
    set_option("precond", NULL);
}

/* Its last three rows begin with a singular pair, so ILU(0) fails on one rank alone. */
static matrix with_a_vanishing_pivot(void) {
    matrix a = stencil(banded(30, 1), 4);
    *entry(a, 27, 26) = 0, *entry(a, 27, 27) = *entry(a, 28, 28) = 1;
    return a;
}

TEST(sparse_strategy_moves_on_from_a_pivot_that_one_rank_meets, IN_ALL_TYPES) {
    name_nothing();
    matrix easy = stencil(banded(30, 1), 4), hard = with_a_vanishing_pivot();
    *entry(easy, 27, 26) = 0;
    vector b = random_vector(easy.rows, 1);
    grid_solver solver = new_grid_solver(share(easy, EVENLY));
    assert_string_equal(solve_again(solver, b).report.precond, "ilu0");
    assert_ok(set_values(solver.matrix, hard));
    for (int k = 0; k < 2; k++) {
        outcome o = solve_again(solver, b);
        assert_solved(o, hard, b);
        assert_string_equal(o.report.precond, "ilut");
    }
}

TEST(sparse_strategy_leaves_a_slow_method_on_every_rank, IN_DOUBLE) {
    name_nothing();
    matrix a = stencil(grid(32, 32, 1, false), 2.9);
    vector b = random_vector(a.rows, 1);
    set_option("restart", "200");
    outcome o = solve_once(share(a, MIDDLE_EMPTY), b, NULL);
    assert_solved(o, a, b);
    assert_flaw(o.report.account, "too slow");
    if (team.size > 1)
        assert_flaw(o.report.account, "each rank's block");
}

static const char *warning_for(matrix a, vector b) {
    outcome o = solve_once(share(a, MIDDLE_EMPTY), b, NULL);
    assert_solved(o, a, b);
    return o.report.warning;
}

TEST(sparse_small_rows_get_a_warning_whichever_rank_has_the_penalty, IN_ALL_TYPES) {
    name_nothing();
    matrix plain = diffusion(SIDE);
    for (int64_t row = 0; row < POINTS; row += POINTS / 2) {
        set_subject("row %d", (int)row);
        vector point = zeros(POINTS);
        point.at[row] = 1;
        assert_string_equal(warning_for(plain, point), "");
        matrix a = with_row_fixed(row, 0x1p40, plain);
        assert_flaw(warning_for(a, times(a, random_vector(POINTS, 1))), "small ones are not");
    }
}

/* The blocks keep their overlap when Jacobi takes the place of factors. Columns in units of their
 * own show whether each row gets its own diagonal entry. */
TEST(sparse_strategy_does_without_unstable_factors_that_overlap, IN_DOUBLE) {
    name_nothing();
    matrix a = wind(16, 10);
    for (int64_t p = 0; p < a.values.length; p++)
        a.values.at[p] *= exp2(floor(5 * uniform(2, a.columns[p])));
    vector b = random_vector(a.rows, 1);
    set_option("overlap", "2");
    outcome o = solve_once(share(a, EVENLY), b, NULL);
    assert_solved(o, a, b);
    assert_string_equal(o.report.precond, "jacobi");
}

TEST(sparse_strategy_runs_out_on_every_rank_and_starts_over, IN_DOUBLE) {
    name_nothing();
    matrix a = stencil(banded(30, 1), 2);
    *entry(a, 0, 0) = *entry(a, 29, 29) = 1;
    vector b = times(a, random_vector(a.rows, 1));
    grid_solver solver = new_grid_solver(share(a, EVENLY));
    b.at[7] += 1;
    outcome o = solve_again(solver, b);
    assert_in_range(o.status, AXEB_BREAKDOWN, AXEB_ITERATION_LIMIT);
    assert_flaw(axeb_message(test.context), "no direct solve across ranks");
    b.at[7] -= 1;
    assert_solved(solve_again(solver, b), a, b);
}
