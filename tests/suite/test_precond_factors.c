/* Relaxed ILU(0), IC(0), ILU(k) and ILUT. */
#include "precond_checks.h"

static bool has_factors(matrix a, matrix lu) {
    vector b = random_vector(a.rows, 1);
    return is_parallel(first_step(new_solver(import(a)), b), lu_solve(lu, b));
}

static void assert_is_exact(matrix a) {
    vector b = random_vector(a.rows, 1);
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_equal(o.report.iterations, 1);
}

TEST(precond_check_tells_the_variants_apart, IN_ALL_TYPES) {
    matrix a = convection(6);
    use_precond("ilu0", "");
    assert_true(has_factors(a, ilu0(a)));
    assert_true(has_factors(a, full_ilu(a, (ilu_variant){0})));
    assert_false(has_factors(a, full_ilu(a, (ilu_variant){.level = 1})));
    assert_false(has_factors(a, full_ilu(a, (ilu_variant){.relaxation = 0.02})));
    assert_false(has_factors(a, full_ilu(a, (ilu_variant){.shift = 0x1p-8})));
}

TEST(precond_relaxed_ilu_matches_the_textbook, IN_ALL_TYPES) {
    const matrix patterns[] = {convection(7), grid(4, 4, 4, true), arrow(90, 0),
                               arrow(90, 40), ragged(70, false),   banded(1, 0)};
    use_precond("ilu0", "");
    set_number("relaxation", 0.75);
    for (size_t k = 0; k < COUNT(patterns); k++) {
        set_subject("pattern %zu", k);
        assert_true(
            has_factors(patterns[k], full_ilu(patterns[k], (ilu_variant){.relaxation = 0.75})));
    }
}

static void check_row_sums(matrix a) {
    vector ones = zeros(a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        ones.at[i] = 1;
    vector b = times(a, ones);
    assert_at_most(distance(first_step(new_solver(import(a)), b), ones),
                   ROUNDINGS * type_epsilon());
}

TEST(precond_full_relaxation_keeps_row_sums, IN_ALL_TYPES | NATIVE_ARRAYS) {
    use_precond("ilu0", "");
    set_number("relaxation", 1);
    for_each_pattern(check_row_sums);
}

TEST(precond_full_relaxation_keeps_row_sums_of_a_large_mesh, IN_DOUBLE | NATIVE_ARRAYS) {
    use_precond("ilu0", "");
    set_number("relaxation", 1);
    set_option("threads", "3");
    check_row_sums(grid(47, 43, 51, false));
}

TEST(precond_ic0_matches_the_textbook_for_either_sign, IN_ALL_TYPES) {
    use_precond("ic0", "");
    for (int k = 0; k < 4; k++) {
        matrix a = scaled_matrix(k % 2 ? -1 : 1, with_diagonal_times(1.5, diffusion(7)));
        ilu_variant v = {.relaxation = k < 2 ? 0 : 0.5, .hermitian = true};
        set_number("relaxation", v.relaxation);
        assert_true(has_factors(a, full_ilu(a, v)));
    }
}

static bool has_positive_pivots(matrix lu) {
    for (int64_t i = 0; i < lu.rows; i++)
        if (!(creal(*entry(lu, i, i)) > 0))
            return false;
    return true;
}

/* Kershaw's matrix is positive definite, and its last pivot without a shift is -5. */
TEST(precond_ic0_takes_the_least_shift_that_helps, IN_ALL_TYPES) {
    matrix a = MATRIX(4, 3, -2, GAP, 2, -2, 3, -2, GAP, GAP, -2, 3, -2, 2, GAP, -2, 3);
    assert_false(has_positive_pivots(full_ilu(a, (ilu_variant){.shift = 0.125})));
    matrix shifted = full_ilu(a, (ilu_variant){.shift = 0.25});
    assert_true(has_positive_pivots(shifted));
    use_precond("ic0", "");
    assert_true(has_factors(a, shifted));
    assert_true(has_factors(scaled_matrix(-1, a), shifted));

    set_option("method", "cg");
    vector b = random_vector(4, 1);
    assert_solved(solve(a, b), a, b);
}

TEST(precond_ic0_refuses_what_it_cannot_factor, IN_ALL_TYPES) {
    use_precond("ic0", "");
    vector b = random_vector(16, 1);
    const char *kind = type_is_complex() ? "needs a Hermitian" : "needs a symmetric";
    assert_fails(solve(convection(4), b).status, AXEB_BAD_ARGUMENT, kind);
    matrix a = diffusion(4);
    *entry(a, 9, 9) = 0;
    assert_fails(solve(a, b).status, AXEB_ZERO_PIVOT, "broke down in row 9 ");
    use_precond("ic0", "matching");
    assert_fails(solve(diffusion(4), b).status, AXEB_BAD_ARGUMENT, "matching");
}

TEST(precond_iluk_matches_the_textbook_at_each_level, IN_ALL_TYPES) {
    const matrix patterns[] = {convection(7), ragged(60, false)};
    use_precond("iluk", "");
    for (int level = 0; level <= 3; level++)
        for (size_t k = 0; k < COUNT(patterns); k++) {
            set_subject("level %d of pattern %zu", level, k);
            set_number("fill-level", level);
            assert_true(
                has_factors(patterns[k], full_ilu(patterns[k], (ilu_variant){.level = level})));
        }
}

TEST(precond_iluk_fills_a_gap_in_the_diagonal, IN_ALL_TYPES) {
    use_precond("iluk", "");
    assert_is_exact(MATRIX(3, 2, GAP, 1, GAP, 4, 1, 1, 1, GAP));
}

TEST(precond_iluk_beyond_the_cap_names_it, IN_DOUBLE) {
    matrix a = arrow(30, 0); /* its 88 entries become 900 */
    use_precond("iluk", "");
    set_number("max-fill", 10.2);
    assert_fails(solve(a, random_vector(a.rows, 1)).status, AXEB_BAD_ARGUMENT, "max-fill");
    set_number("max-fill", 10.25);
    assert_is_exact(a);
}

TEST(precond_with_nothing_dropped_is_exact, IN_ALL_TYPES) {
    const char *kinds[] = {"iluk", "ilut"};
    const char *steps[] = {"", "rcm", "multicolor", "scaling", "matching scaling rcm"};
    set_number("fill-level", 1000), set_number("drop-tolerance", 0), set_number("max-fill", 1e3);
    for (size_t k = 0; k < COUNT(kinds) * COUNT(steps); k++) {
        use_precond(kinds[k / COUNT(steps)], steps[k % COUNT(steps)]);
        assert_is_exact(grid(9, 8, 1, false));
        assert_is_exact(ragged(70, false));
    }
}

TEST(precond_ilut_swaps_columns_for_a_pivot, IN_ALL_TYPES) {
    use_precond("ilut", "");
    set_number("drop-tolerance", 0), set_number("max-fill", 1e3);
    assert_is_exact(rearranged(grid(9, 8, 1, false), shuffle(72, 1), NULL));
}

TEST(precond_ilut_gains_from_a_smaller_tolerance, IN_ALL_TYPES) {
    matrix a = convection(20);
    vector b = random_vector(a.rows, 1);
    use_precond("ilut", "");
    int64_t before = INT64_MAX;
    for (int digits = 1; digits <= 3; digits++) {
        set_number("drop-tolerance", pow(10, -digits));
        outcome o = solve(a, b);
        assert_solved(o, a, b);
        assert_string_equal(o.report.precond, "ilut");
        assert_true(o.report.iterations < before);
        before = o.report.iterations;
    }
}

/* Each would be singular without its small entry, which is in U and then in L. */
TEST(precond_ilut_mends_a_pivot_that_dropping_took, IN_ALL_TYPES) {
    const matrix regular[] = {MATRIX(3, GAP, 1, 1, 1, GAP, 0.0625, 1, GAP, GAP),
                              MATRIX(3, 1, GAP, 1, GAP, 1, GAP, 0.0625, 1, GAP)};
    use_precond("ilut", "");
    set_number("drop-tolerance", 0.1);
    for (size_t k = 0; k < COUNT(regular); k++) {
        vector b = times(regular[k], random_vector(3, 1));
        assert_solved(solve(regular[k], b), regular[k], b);
    }
}

TEST(precond_ilut_names_the_row_that_vanishes, IN_ALL_TYPES) {
    use_precond("ilut", "");
    matrix a = MATRIX(3, 1, 2, GAP, 2, 4, GAP, GAP, 1, 1);
    assert_fails(solve(a, random_vector(3, 1)).status, AXEB_ZERO_PIVOT,
                 "ILUT met a zero pivot in row 1 ");
}
