/* What a solve chooses when the options leave it free, and what it says of that. */
#include "awkward.h"
#include "suite.h"

#define assert_told(o, words) assert_flaw((o).report.account, words)

static outcome solved(matrix a) {
    vector b = times(a, random_vector(a.rows, 1));
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    return o;
}

/* Its eigenvalues lie on both sides of zero, where ILU(0) is of no help. */
static matrix waves(int64_t side) {
    return stencil(grid(side, side, 1, false), 2.9);
}

TEST(strategy_takes_cg_for_definite_matrices_of_either_sign, IN_ALL_TYPES) {
    set_option("no-direct", "on");
    assert_string_equal(solved(diffusion(20)).report.method, "cg");
    assert_string_equal(solved(scaled_matrix(-1, diffusion(20))).report.method, "cg");
    assert_string_equal(solved(convection(20)).report.method, "bicgstab");
}

TEST(strategy_keeps_the_row_sums_of_a_diffusion_problem, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = stencil(grid(100, 100, 1, false), 4);
    set_option("method", "cg");
    set_option("ordering", "natural");
    outcome relaxed = solved(a);
    assert_told(relaxed, "relaxed by");
    set_option("precond", "ic0");
    assert_at_most(relaxed.report.iterations, 0.6 * (double)solved(a).report.iterations);
}

TEST(strategy_spares_a_gpu_a_long_chain_of_levels, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    outcome o = solved(stencil(banded(100000, 1), 2.5));
    assert_told(o, "would mostly wait");
}

TEST(strategy_factors_a_small_matrix_without_a_diagonal_whole, IN_ALL_TYPES) {
    outcome o = solved(upside_down(convection(10)));
    assert_string_equal(o.report.method, "direct");
    bool is_dense = strstr(o.report.account, "dense LU");
    assert_string_equal(o.report.ordering, is_dense ? "natural" : "fill-reducing");
    assert_told(o, "diagonal is zero in");
    assert_true(o.report.condition_estimate > 1 && o.report.fill >= 1);
    assert_string_equal(o.report.warning, "");
}

TEST(strategy_factors_a_nearly_full_matrix_whole, IN_DOUBLE | HOST_ARRAYS) {
    set_option("device", "cpu");
    outcome o = solved(banded(640, 560));
    assert_string_equal(o.report.method, "direct");
    assert_null(strstr(o.report.account, "ilu0"));
}

TEST(strategy_opens_as_usual_if_a_nearly_full_matrix_is_singular, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = banded(640, 640);
    for (int64_t p = 0; p < a.values.length; p++)
        a.values.at[p] = 1;
    set_option("device", "cpu");
    outcome o = solved(a);
    assert_told(o, "make ILU(0) dearer: the matrix is singular");
    assert_string_equal(o.report.precond, "ic0");
}

TEST(strategy_matches_rows_when_it_may_not_factor_whole, IN_ALL_TYPES) {
    set_option("no-direct", "on");
    outcome o = solved(upside_down(convection(20)));
    assert_string_equal(o.report.method, "gmres");
    assert_string_equal(o.report.precond, "ilut");
    assert_told(o, "rows matched");
}

TEST(strategy_keeps_within_the_memory_budget, IN_DOUBLE) {
    matrix a = upside_down(convection(40));
    double budget = 25 * (double)a.values.length;
    set_number("max-memory", budget);
    outcome o = solved(a);
    assert_string_equal(o.report.precond, "ilut");
    assert_at_most(o.report.fill, 1);
    set_option("method", "direct");
    assert_fails(solve(a, o.x).status, AXEB_OUT_OF_MEMORY, "may take");
}

/* Pivots off the diagonal make more fill than the analysis foresees. */
TEST(strategy_goes_on_when_whole_factors_outgrow_the_budget, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = stencil(grid(40, 40, 1, false), 0.005);
    vector b = random_vector(a.rows, 1);
    set_option("max-iter", "20");
    for (int kilobytes = 1200; kilobytes <= 2000; kilobytes += 400) {
        set_number("max-memory", 1000 * kilobytes);
        assert_true(solve(a, b).status < AXEB_BAD_ARGUMENT);
    }
}

static matrix in_other_units(matrix a) {
    vector powers = random_vector(a.rows, 2);
    for (int64_t p = 0; p < a.values.length; p++)
        a.values.at[p] *= exp2(round(30 * creal(powers.at[a.columns[p]])));
    return a;
}

TEST(strategy_sees_through_the_scales_of_columns, IN_DOUBLE) {
    matrix a = in_other_units(stencil(grid(40, 40, 1, false), 4));
    set_option("no-direct", "on");
    assert_string_equal(solved(a).report.precond, "ilu0");
}

TEST(strategy_spares_a_shuffled_mesh_its_fill, IN_DOUBLE | HOST_ARRAYS) {
    outcome o = solved(upside_down(grid(32, 32, 32, false)));
    assert_string_equal(o.report.precond, "ilu0");
    assert_told(o, "(rows matched), because the large entries only need");
}

TEST(strategy_spares_a_random_pattern_its_fill, IN_DOUBLE | HOST_ARRAYS) {
    outcome o = solved(in_other_units(tangled(60000)));
    assert_string_equal(o.report.precond, "ilu0");
    assert_told(o, "(rows matched), because fill would be dear");
}

/* The norm of A is that of the penalty, beside which any residual looks like rounding. */
TEST(strategy_does_not_blame_rounding_for_a_stall_beside_a_penalty, IN_DOUBLE) {
    matrix a = waves(10);
    vector b = random_vector(a.rows, 1);
    *entry(a, 0, 0) = 1e30, b.at[0] = 1e5;
    set_option("method", "gmres");
    set_option("restart", "1");
    assert_solved(solve(a, b), a, b);
}

TEST(strategy_leaves_a_method_that_gets_nowhere_early, IN_DOUBLE_TYPES) {
    for (int no_direct = 0; no_direct <= 1; no_direct++) {
        set_option("no-direct", no_direct ? "on" : "off");
        outcome o = solved(waves(40));
        assert_flaw(strchr(strchr(o.report.account, '\n') + 1, '\n'), "solved in");
        assert_at_most(o.report.iterations, 500);
    }
    name_plain_recipe(test.context);
    set_option("max-iter", "500");
    matrix a = waves(40);
    assert_in_range(solve(a, random_vector(a.rows, 1)).status, AXEB_BREAKDOWN,
                    AXEB_ITERATION_LIMIT);
}

TEST(strategy_does_without_factors_that_are_unstable, IN_DOUBLE) {
    set_option("no-direct", "on");
    outcome o = solved(wind(16, 10));
    assert_string_equal(o.report.method, "gmres");
    assert_string_equal(o.report.precond, "jacobi");
}

/* Random values in scattered places, so that no order avoids fill. */
static matrix scattered(int64_t prime) {
    matrix a = banded(prime, 2);
    a.values = random_vector(a.values.length, 3);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.columns[p] = (i * (37 + 100 * (p - a.offsets[i])) + 1) % prime;
    return a;
}

TEST(strategy_factors_whole_once_ilut_has_proved_dear, IN_DOUBLE | HOST_ARRAYS) {
    outcome o = solved(scattered(1999));
    assert_told(o, "ilut");
    assert_string_equal(o.report.method, "direct");
    assert_null(strstr(o.report.account, "keeps more of the fill"));
}

TEST(strategy_returns_to_a_slow_method_before_dearer_factors, IN_DOUBLE | HOST_ARRAYS) {
    set_option("no-direct", "on");
    outcome o = solved(stencil(grid(150, 150, 1, false), 3.8));
    assert_string_equal(o.report.method, "cg");
    assert_null(strstr(o.report.account, "keeps more of the fill"));
}

TEST(strategy_advises_on_what_is_named_and_the_advice_works, IN_DOUBLE) {
    matrix a = MATRIX(2, GAP, 1, 1, GAP);
    set_option("method", "cg");
    assert_fails(solve(a, VECTOR(1, 2)).status, AXEB_ZERO_PIVOT, "set method to auto");
    set_option("precond", "jacobi");
    assert_fails(solve(a, VECTOR(1, 2)).status, AXEB_ZERO_PIVOT, "set method and precond to auto");
    set_option("method", "auto");
    set_option("precond", "auto");
    (void)solved(a);
}

TEST(strategy_keeps_to_what_is_named, IN_DOUBLE) {
    matrix a = upside_down(convection(10));
    vector b = random_vector(a.rows, 1);
    set_option("precond", "ilu0");
    assert_fails(solve(a, b).status, AXEB_ZERO_PIVOT, "set precond to auto");
    set_option("precond", NULL);
    set_option("method", "bicgstab");
    assert_string_equal(solved(a).report.method, "bicgstab");
    set_option("ordering", "natural");
    assert_string_equal(solved(a).report.ordering, "natural");
}

TEST(strategy_stops_at_the_iteration_limit, IN_DOUBLE) {
    matrix a = diffusion(30);
    set_option("max-iter", "3");
    outcome o = solve(a, random_vector(a.rows, 1));
    assert_status(o.status, AXEB_ITERATION_LIMIT);
    assert_int_equal(o.report.iterations, 3);
}

TEST(strategy_names_a_tolerance_beyond_rounding, IN_ALL_TYPES) {
    matrix a = convection(12);
    set_option("rtol", "1e-30");
    outcome o = solve(a, random_vector(a.rows, 1));
    assert_fails(o.status, AXEB_STAGNATION, "raise rtol");
    assert_at_most(o.report.relative_residual, 100 * type_epsilon());
}

/* Some budgets admit the forecast of a direct solve, and not its factors. */
TEST(strategy_blames_rounding_and_not_factors_that_outgrow_the_budget, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = stencil(arrow(49, 20), -1.3);
    vector b = random_vector(a.rows, 1);
    set_option("rtol", "1e-30");
    for (int bytes = 2000; bytes < 100000; bytes += bytes / 8) {
        set_number("max-memory", bytes);
        outcome o = solve(a, b);
        assert_fails(o.status, AXEB_STAGNATION, "raise rtol");
    }
}

/* One has an empty row, and the other rows that add up to zero. */
static matrix singular(int which) {
    matrix a = stencil(banded(60, 1), 2);
    if (which == 0)
        *entry(a, 7, 6) = *entry(a, 7, 7) = *entry(a, 7, 8) = 0;
    else
        *entry(a, 0, 0) = *entry(a, 59, 59) = 1;
    return a;
}

TEST(strategy_solves_singular_systems_only_if_they_are_consistent, IN_ALL_TYPES) {
    for (int which = 0; which < 2; which++) {
        matrix a = singular(which);
        vector b = times(a, random_vector(a.rows, 1));
        set_subject("matrix %d", which);
        if (!type_is_single())
            assert_solved(solve(a, b), a, b);
        b.at[7] += 1;
        outcome o = solve(a, b);
        assert_fails(o.status, AXEB_SINGULAR, "singular");
        assert_at_most(residual(a, b, o.x), 1.001 * norm(b));
    }
}

TEST(strategy_remembers_that_a_matrix_is_singular, IN_DOUBLE) {
    matrix a = singular(0);
    vector b = times(a, random_vector(a.rows, 1));
    axeb_solver *solver = new_solver(import(a));
    for (int k = 0; k < 2; k++) {
        outcome o = solve_with(solver, b);
        assert_solved(o, a, b);
        assert_flaw(o.report.warning, "singular");
    }
    b.at[7] += 1;
    assert_fails(solve_with(solver, b).status, AXEB_SINGULAR, "singular");
    b.at[7] -= 1;
    assert_solved(solve_with(solver, b), a, b);
}

TEST(strategy_tries_again_for_new_values_what_failed_for_the_old, IN_DOUBLE) {
    matrix easy = stencil(grid(20, 20, 1, false), 8), hard = upside_down(waves(20));
    *entry(easy, 0, 0) = *entry(easy, 0, 1) = *entry(easy, 0, 20) = 0;
    easy = upside_down(easy);
    set_option("max-fill", "1");
    axeb_sparse *a = import(easy);
    axeb_solver *solver = new_solver(a);
    vector b = times(easy, random_vector(easy.rows, 1));
    assert_solved(solve_with(solver, b), easy, b);

    assert_ok(axeb_sparse_set_values(a, array_of(hard.values)));
    outcome o = solve_with(solver, b);
    assert_solved(o, hard, b);
    assert_null(strstr(o.report.account, "singular"));
    assert_string_equal(o.report.warning, "");
}

TEST(strategy_may_leave_the_last_choice_of_earlier_values, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = waves(24), harder = stencil(a, 1); /* which is singular */
    vector b = random_vector(a.rows, 1);
    set_option("no-direct", "on");
    set_option("max-fill", "1");
    axeb_sparse *imported = import(a);
    axeb_solver *solver = new_solver(imported);
    assert_solved(solve_with(solver, b), a, b);
    assert_ok(axeb_sparse_set_values(imported, array_of(harder.values)));
    set_option("max-iter", "2000");
    assert_told(solve_with(solver, b), "too slow");
}

TEST(strategy_warns_of_a_direct_solve_with_few_digits, IN_DOUBLE) {
    matrix a = MATRIX(2, 1, 1, 1, 1 + 1e-14);
    set_option("method", "direct");
    outcome o = solved(a);
    assert_flaw(o.report.warning, "few digits");
    assert_in_range((int)log10(o.report.condition_estimate), 13, 15);
}

TEST(strategy_chooses_anew_for_values_of_another_kind, IN_DOUBLE_TYPES) {
    matrix kinds[] = {diffusion(20), convection(20), with_diagonal_times(0, convection(20)),
                      diffusion(20)};
    axeb_sparse *a = import(kinds[0]);
    axeb_solver *solver = new_solver(a);
    for (size_t k = 0; k < COUNT(kinds); k++) {
        vector b = times(kinds[k], random_vector(kinds[k].rows, 1));
        set_subject("values %zu", k);
        assert_ok(axeb_sparse_set_values(a, array_of(kinds[k].values)));
        outcome o = solve_with(solver, b);
        assert_solved(o, kinds[k], b);
        assert_told(o, k % 3 == 0 ? "tried cg" : "is not");
    }
}

TEST(strategy_chooses_alike_at_any_scale_and_each_time, IN_DOUBLE) {
    matrix cases[] = {waves(20), upside_down(convection(20)), diffusion(20)};
    for (size_t k = 0; k < COUNT(cases); k++) {
        outcome first = solved(cases[k]);
        set_subject("case %zu", k);
        assert_true(distance(solved(cases[k]).x, first.x) == 0);
        for (int power = -400; power <= 400; power += 800)
            assert_equal(solved(scaled_matrix(ldexp(1, power), cases[k])).report.iterations,
                         first.report.iterations);
    }
}

static int count_on(void *count, int64_t iteration, double residual) {
    (void)residual;
    return iteration != (*(int64_t *)count)++;
}

TEST(strategy_counts_iterations_on_across_its_choices, IN_DOUBLE) {
    matrix a = waves(40);
    int64_t heard = 0;
    axeb_solver *solver = new_solver(import(a));
    assert_ok(axeb_solver_set_monitor(solver, count_on, &heard));
    outcome o = solve_with(solver, random_vector(a.rows, 1));
    assert_ok(o.status);
    assert_equal(heard, o.report.iterations + 1);
}
