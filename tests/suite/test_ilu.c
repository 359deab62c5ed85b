/* ILU(0): its factors, their precision, and solves with them. */
#include <float.h>

#include "suite.h"

static const double single_tolerance = ROUNDINGS * FLT_EPSILON;

static void *factors_of(const axeb_ilu *ilu, matrix a) {
    void *values = blank_array(a.values.length);
    assert_ok(axeb_ilu_factors(ilu, values));
    return values;
}

/* Each seed gives another r, so that a result left over from an earlier apply shows. */
static void assert_applies(axeb_ilu *ilu, matrix lu, double tolerance, int seed) {
    vector r = random_vector(lu.rows, seed);
    void *z = applied(ilu, r), *in_place = array_of(r);
    assert_near(z, lu_solve(lu, r), tolerance);
    assert_ok(axeb_ilu_apply(ilu, in_place, in_place));
    assert_true(same_bits(in_place, z, lu.rows));
}

static vector permuted(vector x, const int32_t *order) {
    vector y = zeros(x.length);
    bool *seen = scratch(x.length, sizeof *seen);
    for (int64_t k = 0; k < x.length; k++) {
        assert_true(order[k] >= 0 && order[k] < x.length && !seen[order[k]]);
        seen[order[k]] = true;
        y.at[k] = x.at[order[k]];
    }
    return y;
}

static void assert_applies_in_its_order(axeb_ilu *ilu, matrix lu, double tolerance) {
    int32_t *given = blank_array(lu.rows);
    assert_ok(axeb_ilu_order(ilu, given));
    const int32_t *order = fetch(given, (size_t)lu.rows * sizeof *order);

    vector r = random_vector(lu.rows, 2);
    void *ordered = array_of(permuted(r, order)), *z = blank_array(lu.rows);
    assert_ok(axeb_ilu_apply_ordered(ilu, ordered, z));
    assert_near(z, permuted(lu_solve(lu, r), order), tolerance);
    assert_ok(axeb_ilu_apply_ordered(ilu, ordered, ordered));
    assert_true(same_bits(ordered, z, lu.rows));
}

static void check_precision(const axeb_sparse *a, matrix lu, const char *name, double tolerance) {
    size_t mark = mark_deferred();
    set_option("factor-precision", name);
    axeb_ilu *ilu = factored(a);
    assert_int_equal(axeb_ilu_zero_pivot(ilu, &(int64_t){0}), AXEB_PIVOT_FINE);
    assert_near(factors_of(ilu, lu), lu.values, tolerance);
    assert_applies(ilu, lu, tolerance, 1);
    assert_applies_in_its_order(ilu, lu, tolerance);
    release_deferred(mark);
}

static void check_ilu(matrix a) {
    axeb_sparse *imported = import(a);
    matrix lu = ilu0(a);
    check_precision(imported, lu, "single", single_tolerance);
    if (!type_is_single())
        check_precision(imported, lu, "double", ROUNDINGS * DBL_EPSILON);
}

TEST(ilu_matches_textbook_elimination, IN_ALL_TYPES) {
    check_ilu(ragged(700, false));
}

TEST(ilu_is_right_on_every_pattern, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_pattern(check_ilu);
}

TEST(ilu_is_right_on_large_patterns, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_large_pattern(check_ilu);
}

TEST(ilu_of_an_empty_matrix_is_applied, IN_DOUBLE) {
    check_ilu(banded(0, 0));
}

TEST(ilu_without_fill_is_an_exact_inverse, IN_ALL_TYPES) {
    set_option("factor-precision", "double");
    matrix a = banded(300, 4);
    vector x = random_vector(a.rows, 1);
    assert_close(applied(factored(import(a)), times(a, x)), x);
}

TEST(ilu_fills_stored_zeros, IN_ALL_TYPES) {
    set_option("factor-precision", "double");
    matrix a = MATRIX(3, 2, 1, 1, 1, 2, 0, 1, 0, 2);
    assert_close(factors_of(factored(import(a)), a),
                 VECTOR(2, 1, 1, 0.5, 1.5, -0.5, 0.5, -1.0 / 3, 4.0 / 3));
}

TEST(ilu_of_unsorted_input_has_the_same_bits, IN_ALL_TYPES) {
    matrix a = ragged(700, false);
    vector r = random_vector(a.rows, 1);
    axeb_ilu *unsorted = factored(import_csr(csr_with(scrambled(a), 1, 32, 64)));
    assert_true(same_bits(applied(unsorted, r), applied(factored(import(a)), r), a.rows));
}

TEST(refactor_takes_new_values_and_leaves_the_matrix_its_own, IN_ALL_TYPES) {
    matrix a = ragged(700, true);
    axeb_sparse *imported = import(scrambled(a));
    axeb_ilu *ilu = analysed(imported);
    for (int step = 1; step <= 3; step++) {
        matrix next = revalued(a, step);
        assert_ok(axeb_ilu_refactor(ilu, array_of(scrambled(next).values)));
        assert_applies(ilu, ilu0(next), single_tolerance, 1);
    }
    assert_ok(axeb_ilu_factor(ilu));
    assert_applies(ilu, ilu0(a), single_tolerance, 1);
}

TEST(factors_stay_until_the_new_values_are_factored, IN_ALL_TYPES) {
    matrix first = grid(9, 8, 7, true), second = revalued(first, 1);
    axeb_sparse *a = import(first);
    axeb_ilu *ilu = factored(a);
    assert_ok(axeb_sparse_set_values(a, array_of(second.values)));
    assert_applies(ilu, ilu0(first), single_tolerance, 1);
    assert_ok(axeb_ilu_factor(ilu));
    assert_applies(ilu, ilu0(second), single_tolerance, 1);
}

/* Rounding a vector or a sum to single precision would break this by 1e-7. */
TEST(single_factors_act_linearly_to_double_rounding, IN_DOUBLE_TYPES) {
    set_option("factor-precision", "single");
    matrix a = ragged(5000, false);
    axeb_ilu *ilu = factored(import(a));
    vector r = random_vector(a.rows, 1), s = random_vector(a.rows, 2);
    vector of_r = read_array(applied(ilu, r), a.rows), of_s = read_array(applied(ilu, s), a.rows);
    assert_close(applied(ilu, plus(r, 0.3, s)), plus(of_r, 0.3, of_s));
    assert_true(distance(of_r, lu_solve(ilu0(a), r)) > 1e-10);
}

TEST(single_factors_take_any_scale_of_matrix_and_vector, IN_DOUBLE_TYPES) {
    set_option("factor-precision", "single");
    matrix a = ragged(700, false);
    vector r = random_vector(a.rows, 1), z = read_array(applied(factored(import(a)), r), a.rows);
    for (int power = -400; power <= 400; power += 800) {
        double scale = ldexp(1, power);
        assert_close(applied(factored(import(scaled_matrix(scale, a))), r), scaled(1 / scale, z));
        assert_close(applied(factored(import(a)), scaled(scale, r)), scaled(scale, z));
    }
}

/* A row 1e60 times its neighbour puts 1e60 in L, whatever the scale of the whole. */
static matrix with_wild_rows(matrix a) {
    a = scaled_matrix(1, a);
    for (int64_t i = 1; i < a.rows; i += 2)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.values.at[p] *= 1e60;
    return a;
}

TEST(factors_beyond_single_precision_overflow_or_move_to_double, IN_DOUBLE_TYPES) {
    name_plain_recipe(test.context);
    matrix a = with_wild_rows(banded(300, 2));
    vector x = random_vector(a.rows, 1), b = times(a, x);
    assert_close(applied(factored(import(a)), b), x);
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_string_equal(o.report.factor_precision, "double");

    set_option("factor-precision", "single");
    assert_fails(axeb_ilu_factor(analysed(import(a))), AXEB_OVERFLOW, "row");
    assert_fails(solve(a, b).status, AXEB_OVERFLOW, "row");
}

TEST(factors_below_single_precision_move_to_double, IN_DOUBLE_TYPES) {
    axeb_ilu *ilu = analysed(import(MATRIX(2, 1, GAP, 1, 1)));
    assert_string_equal(axeb_ilu_precision(ilu), "");
    assert_ok(axeb_ilu_factor(ilu));
    assert_string_equal(axeb_ilu_precision(ilu), "single");
    assert_ok(axeb_ilu_refactor(ilu, array_of(VECTOR(1, 1e-60, 1e-60))));
    assert_string_equal(axeb_ilu_precision(ilu), "double");
    assert_close(applied(ilu, VECTOR(1, 1e-60)), VECTOR(1, 0));
}

TEST(factors_beyond_the_type_itself_overflow, IN_ALL_TYPES) {
    double huge = type_is_single() ? 1e30 : 1e200;
    axeb_ilu *ilu = analysed(import(MATRIX(2, 1, huge, huge, 1)));
    assert_fails(axeb_ilu_factor(ilu), AXEB_OVERFLOW, "row");
}

static void assert_zero_pivot(matrix a, axeb_pivot kind, int64_t row) {
    for (int base = 0; base <= 1; base++) {
        set_subject("row %lld", (long long)row + base);
        axeb_ilu *ilu = analysed(import_csr(csr_with(scrambled(a), base, 32, 32)));
        assert_fails(axeb_ilu_factor(ilu), AXEB_ZERO_PIVOT, test.subject);
        int64_t reported = -1;
        assert_int_equal(axeb_ilu_zero_pivot(ilu, &reported), kind);
        assert_int_equal(reported, row + base);
    }
}

TEST(missing_diagonal_is_a_structural_zero_pivot, IN_ALL_TYPES) {
    assert_zero_pivot(MATRIX(3, 1, 2, 3, 4, GAP, 6, 7, 8, GAP), AXEB_PIVOT_STRUCTURAL, 1);
    assert_zero_pivot(MATRIX(2, 1, GAP, GAP, GAP), AXEB_PIVOT_STRUCTURAL, 1);
    assert_zero_pivot(MATRIX(1, GAP), AXEB_PIVOT_STRUCTURAL, 0);
}

TEST(vanishing_diagonal_is_a_numerical_zero_pivot, IN_ALL_TYPES) {
    assert_zero_pivot(MATRIX(2, 0, 1, 1, 1), AXEB_PIVOT_NUMERICAL, 0);
    assert_zero_pivot(MATRIX(2, 3, 3, 1, 1), AXEB_PIVOT_NUMERICAL, 1); /* not with a fused 1/3 3 */
    assert_zero_pivot(MATRIX(3, 1, 2, GAP, 2, 4, 1, GAP, 1, 1), AXEB_PIVOT_NUMERICAL, 1);
}

static void clear_row(matrix a, int64_t i) {
    for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
        a.values.at[p] = 0;
}

/* Row 5040 starts a line of the grid, so an order by levels reaches it before row 5039. */
TEST(first_of_several_zero_pivots_is_the_one_named, IN_ALL_TYPES) {
    matrix a = grid(90, 90, 1, false);
    clear_row(a, 5039), clear_row(a, 5040), clear_row(a, 8000);
    assert_zero_pivot(a, AXEB_PIVOT_NUMERICAL, 5039);
}

TEST(stored_zero_on_the_diagonal_is_fine_if_elimination_fills_it, IN_ALL_TYPES) {
    matrix a = MATRIX(2, 1, 2, 3, 0);
    assert_close(factors_of(factored(import(a)), a), VECTOR(1, 2, 3, -6));
}

TEST(ilu_recovers_from_failed_refactoring, IN_ALL_TYPES) {
    matrix good = grid(30, 30, 1, false), bad = revalued(good, 1);
    clear_row(bad, 444);
    axeb_ilu *ilu = factored(import(good));
    void *r = array_of(zeros(good.rows));
    assert_fails(axeb_ilu_refactor(ilu, blank_array(good.values.length)), AXEB_NON_FINITE, "");
    assert_fails(axeb_ilu_refactor(ilu, array_of(bad.values)), AXEB_ZERO_PIVOT, "row 444");
    assert_fails(axeb_ilu_apply(ilu, r, r), AXEB_BAD_ARGUMENT, "");

    assert_ok(axeb_ilu_factor(ilu));
    assert_int_equal(axeb_ilu_zero_pivot(ilu, &(int64_t){0}), AXEB_PIVOT_FINE);
    assert_applies(ilu, ilu0(good), single_tolerance, 1);
}

TEST(dense_rows_name_a_zero_pivot_and_recover, IN_DOUBLE | NATIVE_ARRAYS) {
    matrix first = bordered_mesh(), next = revalued(first, 1), bad = revalued(first, 2);
    axeb_ilu *ilu = factored(import(first));
    int64_t reported = -1;
    clear_row(bad, bad.rows / 2);
    assert_fails(axeb_ilu_refactor(ilu, array_of(bad.values)), AXEB_ZERO_PIVOT, "numerical");
    assert_int_equal(axeb_ilu_zero_pivot(ilu, &reported), AXEB_PIVOT_NUMERICAL);
    assert_int_equal(reported, bad.rows / 2);

    assert_ok(axeb_ilu_refactor(ilu, array_of(next.values)));
    assert_applies(ilu, ilu0(next), single_tolerance, 1);
}

/* A GPU eliminates so many side by side, and still takes them in turn when it solves. */
TEST(many_dense_rows_are_factored, IN_DOUBLE | NATIVE_ARRAYS) {
    enum { ROWS = 8500, DENSE = 34, ENTRIES = ROWS - DENSE + DENSE * ROWS };
    matrix a = {ROWS, ROWS, scratch(ROWS + 1, sizeof(int64_t)), scratch(ENTRIES, sizeof(int64_t)),
                zeros(ENTRIES)};
    for (int64_t i = 0, p = 0; i < ROWS; a.offsets[++i] = p) {
        bool is_dense = i >= ROWS - DENSE;
        for (int64_t j = is_dense ? 0 : i; j < (is_dense ? ROWS : i + 1); j++)
            a.columns[p++] = j;
    }
    a = revalued(a, 1);
    assert_applies(factored(import(a)), ilu0(a), single_tolerance, 1);
}

/* A kernel that polls z might take the NaN with every bit set for "not yet written". */
static void check_nan_passes(matrix a) {
    matrix lu = ilu0(a);
    axeb_ilu *ilu = factored(import(a));
    vector one_nan = random_vector(a.rows, 1), one_infinity = random_vector(a.rows, 1);
    one_nan.at[0] = NAN, one_infinity.at[0] = INFINITY;
    void *inputs[] = {blank_array(a.rows), array_of(one_nan), array_of(one_infinity)};
    for (size_t k = 0; k < COUNT(inputs); k++) {
        void *z = array_of(zeros(a.rows));
        assert_ok(axeb_ilu_apply(ilu, inputs[k], z));
        assert_true(isnan(norm(read_array(z, a.rows))));
        assert_ok(axeb_ilu_apply_ordered(ilu, inputs[k], inputs[k]));
        assert_applies(ilu, lu, single_tolerance, (int)k);
    }
}

TEST(nan_passes_through_an_apply_without_a_hang, IN_ALL_TYPES) {
    check_nan_passes(grid(20, 21, 22, false));
}

TEST(nan_passes_through_dense_rows_without_a_hang, IN_DOUBLE | NATIVE_ARRAYS) {
    check_nan_passes(bordered_mesh());
}
