/* Row swaps, norms, the condition estimate and the determinant. */
#include "dense_suite.h"

/* ---- Row swaps ---- */

/* Each step names any of the first `reach` rows, above it or below. */
static int *arbitrary_pivots(int64_t steps, int64_t reach) {
    int *pivots = scratch(steps, sizeof *pivots);
    for (int64_t k = 0; k < steps; k++)
        pivots[k] = 1 + (int)random_below(reach, 3, k);
    return pivots;
}

static void check_swaps(dense a, const int *pivots, int64_t first, int64_t last, layout l) {
    size_t mark = mark_deferred();
    for (int direction = AXEB_BACKWARD; direction <= AXEB_FORWARD; direction += 2) {
        set_subject("steps %ld to %ld of %ld x %ld in direction %d", first, last, a.rows, a.cols,
                    direction);
        window w = window_on(a, l);
        assert_ok(axeb_laswp(test.context, &w.part, placed_pivots(pivots, last, l), first, last,
                             direction));
        dense expected = copy_of(a);
        lapack_laswp(expected, pivots, first, last, direction);
        assert_flawless(difference(read_window(w), expected));
    }
    release_deferred(mark);
}

TEST(lu_swaps_match_lapack_for_arbitrary_pivots, IN_ALL_TYPES) {
    const int64_t cases[][4] = {{1, 1, 1, 1},       {9, 3, 4, 3},       {40, 33, 1, 32},
                                {100, 65, 2, 66},   {700, 17, 50, 563}, {5000, 1, 1, 5000},
                                {5000, 9, 7, 4103}, {301, 37, 9, 290},  {70000, 2, 1, 300}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        int64_t rows = cases[k][0], last = cases[k][3];
        check_swaps(random_dense(rows, cases[k][1], 1), arbitrary_pivots(last, rows), cases[k][2],
                    last, (layout){.before = (int64_t)k % 2, .wide_pivots = k % 3 == 0});
    }
}

TEST(lu_swaps_pass_rows_along_long_chains, IN_DOUBLE) {
    enum { ROWS = 3000 };
    dense a = random_dense(ROWS, 5, 1);
    int *next = scratch(ROWS, sizeof *next), *last = scratch(ROWS, sizeof *last);
    for (int k = 0; k < ROWS; k++)
        next[k] = (k + 1) % ROWS + 1, last[k] = ROWS;
    check_swaps(a, next, 1, ROWS, PLAINLY);
    check_swaps(a, last, 1, ROWS, PLAINLY);
    check_swaps(a, arbitrary_pivots(ROWS, 3), 1, ROWS, PLAINLY);
}

/* A GPU joins 2^19 swaps of entries in 256 columns or more into one permutation. */
TEST(lu_swaps_match_lapack_in_many_columns, IN_ALL_TYPES | NATIVE_ARRAYS | GPU_ONLY) {
    const int64_t cases[][4] = {{2048, 256, 1, 2048}, {600, 1030, 30, 541}, {9001, 257, 7, 2100}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        int64_t rows = cases[k][0], last = cases[k][3];
        check_swaps(random_dense(rows, cases[k][1], 1), arbitrary_pivots(last, rows), cases[k][2],
                    last, (layout){.before = (int64_t)k % 2});
    }
}

TEST(lu_swaps_move_no_row_or_every_row_of_many_columns, IN_DOUBLE | NATIVE_ARRAYS | GPU_ONLY) {
    enum { ROWS = 2100 };
    dense a = random_dense(ROWS, 256, 1);
    int *pivots = scratch(ROWS, sizeof *pivots);
    for (int shift = 0; shift <= 1; shift++) {
        for (int k = 0; k < ROWS; k++)
            pivots[k] = (k + shift) % ROWS + 1;
        check_swaps(a, pivots, 1, ROWS, PLAINLY);
    }
}

/* Shared memory holds less than a column, so the steps are joined in pieces. */
TEST(lu_swaps_match_lapack_in_many_large_columns, IN_ALL_TYPES | NATIVE_ARRAYS | GPU_ONLY) {
    int64_t rows = (256 << 10) / (int64_t)type_size() + 1;
    check_swaps(random_dense(rows, 256, 1), arbitrary_pivots(rows, rows), 3, rows, PLAINLY);
}

TEST(lu_swaps_reach_70000_columns, IN_DOUBLE) {
    check_swaps(random_dense(6, 70000, 1), arbitrary_pivots(5, 6), 1, 5, PLAINLY);
}

TEST(lu_swaps_refuse_bad_steps_and_pivots, IN_DOUBLE) {
    dense a = random_dense(4, 3, 1);
    axeb_dense *given = placed(a);
    axeb_pivots *pivots = placed_pivots((int[]){0, 4, 3, 5}, 4, PLAINLY);
    const int64_t ranges[][2] = {{0, 3}, {3, 1}, {2, 5}, {1, 3}, {2, 4}};
    for (size_t k = 0; k < COUNT(ranges); k++)
        assert_refused(
            axeb_laswp(test.context, given, pivots, ranges[k][0], ranges[k][1], AXEB_FORWARD));
    assert_refused(axeb_laswp(test.context, given, pivots, 2, 3, (axeb_direction)0));
    assert_refused(axeb_laswp(test.context, given, NULL, 2, 3, AXEB_FORWARD));
    assert_flawless(difference(copy_of(*given), a));
    assert_ok(axeb_laswp(test.context, given, pivots, 2, 3, AXEB_FORWARD));
}

/* ---- Norms ---- */

static double lange(axeb_norm norm, dense a) {
    set_subject("norm %d of %ld x %ld", (int)norm, a.rows, a.cols);
    window w = window_on(a, (layout){.before = 1});
    double result = -1;
    assert_ok(axeb_lange(test.context, norm, &w.part, &result));
    return result;
}

static void check_norms(dense a) {
    size_t mark = mark_deferred();
    for (axeb_norm norm = AXEB_NORM_ONE; norm <= AXEB_NORM_MAX; norm++) {
        double expected = lapack_lange(norm, a);
        assert_at_most(fabs(lange(norm, a) - expected), ROUNDINGS * type_epsilon() * expected);
    }
    release_deferred(mark);
}

TEST(lu_norms_match_lapack, IN_ALL_TYPES) {
    const int64_t shapes[][2] = {{0, 3}, {1, 1}, {3, 23}, {31, 33}, {257, 129}, {1031, 14}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        check_norms(random_dense(shapes[k][0], shapes[k][1], 1));
        check_norms(random_dense(shapes[k][1], shapes[k][0], 1));
    }
    check_norms(zero_dense(5, 5));
    check_norms(grade(random_dense(5, 30, 1), -extreme_exponent(), 0, 2 * extreme_exponent()));
    check_norms(grade(random_dense(5, 30, 1), -extreme_exponent(), 0, 0));
    check_norms(grade(random_dense(40, 30, 1), extreme_exponent(), 0, 0));
    check_norms(grade(random_dense(40, 30, 1), -extreme_exponent(), 0, 0));
    check_norms(grade(random_dense(40, 30, 1), 0, extreme_exponent(), -extreme_exponent()));
}

/* The last line is the largest. */
TEST(lu_norms_reach_70000_rows_or_columns, IN_DOUBLE) {
    for (int64_t rows = 1; rows <= 70000; rows *= 70000) {
        dense a = random_dense(rows, 70000 / rows, 1);
        put(a, a.rows - 1, a.cols - 1, 3);
        check_norms(a);
    }
}

/* Measuring each of its lines would take minutes. */
TEST(lu_norms_of_a_long_empty_matrix_come_at_once, IN_ALL_TYPES) {
    const axeb_dense shapes[] = {shaped(0, INT32_MAX, NULL), shaped(INT32_MAX, 0, NULL)};
    for (size_t k = 0; k < COUNT(shapes); k++)
        for (axeb_norm norm = AXEB_NORM_ONE; norm <= AXEB_NORM_MAX; norm++) {
            double result = -1;
            assert_ok(axeb_lange(test.context, norm, &shapes[k], &result));
            assert_true(result == 0);
        }
}

TEST(lu_norms_keep_nan_and_infinity, IN_ALL_TYPES) {
    dense a = random_dense(70, 40, 1);
    for (axeb_norm norm = AXEB_NORM_ONE; norm <= AXEB_NORM_MAX; norm++) {
        put(a, 69, 39, -INFINITY), put(a, 33, 7, 0);
        assert_true(lange(norm, a) == INFINITY);
        put(a, 33, 7, NAN);
        assert_true(isnan(lange(norm, a)));
    }
}

/* ---- The condition estimate ---- */

static double gecon(axeb_norm norm, dense a) {
    window w = window_on(lapack_getrf(a).lu, (layout){.after = 1});
    double rcond = -1;
    assert_ok(axeb_gecon(test.context, norm, &w.part, lapack_lange(norm, a), &rcond));
    return rcond;
}

/* Both climb by Higham's method. Rounding may send them to different columns of the inverse. */
static void check_condition(dense a) {
    for (axeb_norm norm = AXEB_NORM_ONE; norm <= AXEB_NORM_INFINITY; norm++) {
        set_subject("norm %d and n = %ld", (int)norm, a.rows);
        double expected = lapack_gecon(norm, lapack_getrf(a).lu, lapack_lange(norm, a));
        assert_at_most(fabs(log2(gecon(norm, a) / expected)), 0.5);
    }
}

TEST(lu_condition_estimate_matches_lapack, IN_ALL_TYPES) {
    check_condition(random_dense(1, 1, 1));
    check_condition(random_dense(5, 5, 1));
    check_condition(random_dense(131, 131, 1));
    check_condition(grade(random_dense(70, 70, 1), 0, 40, 0));
    check_condition(grade(random_dense(71, 71, 1), extreme_exponent(), 0, 0));
    check_condition(grade(random_dense(72, 72, 1), -extreme_exponent(), 0, 0));
}

/* The inverse of I - c e_1 (e_2 + ... + e_n)^T has the other sign, so its norms are the same. */
TEST(lu_condition_estimate_tells_the_two_norms_apart, IN_ALL_TYPES) {
    dense a = zero_dense(33, 33);
    for (int64_t j = 0; j < a.cols; j++)
        put(a, 0, j, -4), put(a, j, j, 1);
    assert_at_most(fabs(gecon(AXEB_NORM_ONE, a) * 5 * 5 - 1), 1e-5);
    assert_at_most(fabs(gecon(AXEB_NORM_INFINITY, a) * 129 * 129 - 1), 1e-5);
}

TEST(lu_condition_estimate_of_a_singular_matrix_is_zero, IN_ALL_TYPES) {
    assert_true(gecon(AXEB_NORM_ONE, tied_and_singular(70, 70)) == 0);
    assert_true(gecon(AXEB_NORM_INFINITY, zero_dense(3, 3)) == 0);
}

/* ---- The determinant ---- */

static void check_determinant(dense a, layout l, double log_modulus, number sign) {
    set_subject("n = %ld", a.rows);
    factors f = lapack_getrf(a);
    window w = window_on(f.lu, l);
    double found = NAN, parts[2] = {NAN, NAN};
    assert_ok(
        axeb_logdet(test.context, &w.part, placed_pivots(f.pivots, a.rows, l), &found, parts));
    double tolerance = ROUNDINGS * type_epsilon();
    assert_at_most(cabs(parts[0] + parts[1] * I - sign), tolerance);
    if (found != log_modulus)
        assert_at_most(fabs(found / log_modulus - 1), tolerance);
}

static void check_against_lapacks_pivots(dense a, layout l) {
    factors f = lapack_getrf(a);
    double log_modulus = 0;
    number sign = 1;
    for (int64_t k = 0; k < a.rows; k++) {
        number pivot = get(f.lu, k, k);
        log_modulus += log(cabs(pivot));
        sign *= (f.pivots[k] == k + 1 ? 1 : -1) * pivot / cabs(pivot);
    }
    check_determinant(a, l, log_modulus, sign);
}

TEST(lu_determinant_is_the_signed_product_of_lapacks_pivots, IN_ALL_TYPES) {
    for (int64_t n = 0; n < 6; n++)
        check_against_lapacks_pivots(random_dense(n, n, n), (layout){.wide_pivots = n % 2});
    check_against_lapacks_pivots(dominant(70, 70), (layout){.no_pivots = true});
    check_against_lapacks_pivots(grade(random_dense(131, 131, 1), extreme_exponent(), 0, 0),
                                 (layout){.before = 1});
    check_against_lapacks_pivots(grade(random_dense(70, 70, 1), -extreme_exponent(), 0, 0),
                                 PLAINLY);
}

TEST(lu_determinant_matches_known_values, IN_ALL_TYPES) {
    check_determinant(shaped(2, 2, host_array(VECTOR(1, 8, 2, 4))), PLAINLY, log(12), -1);
    check_determinant(wilkinson(20), PLAINLY, 19 * log(2), 1);
    check_determinant(tied_and_singular(70, 70), PLAINLY, -INFINITY, 0);
}

TEST(lu_measures_refuse_bad_arguments, IN_DOUBLE) {
    axeb_context *c = test.context;
    axeb_dense *square = placed(dominant(3, 3)), *tall = placed(dominant(3, 2));
    double result = 0, sign[2];
    assert_refused(axeb_lange(c, (axeb_norm)0, square, &result));
    assert_refused(axeb_lange(c, AXEB_NORM_ONE, NULL, &result));
    assert_refused(axeb_lange(c, AXEB_NORM_ONE, square, NULL));
    assert_refused(axeb_gecon(c, AXEB_NORM_MAX, square, 1, &result));
    assert_refused(axeb_gecon(c, AXEB_NORM_ONE, tall, 1, &result));
    assert_refused(axeb_gecon(c, AXEB_NORM_ONE, square, -1, &result));
    assert_refused(axeb_gecon(c, AXEB_NORM_ONE, square, NAN, &result));
    assert_refused(axeb_gecon(c, AXEB_NORM_ONE, square, 1, NULL));
    assert_refused(axeb_logdet(c, tall, NULL, &result, sign));
    assert_refused(axeb_logdet(c, square, NULL, &result, NULL));
    assert_refused(
        axeb_logdet(c, square, placed_pivots((int[]){1, 4, 3}, 3, PLAINLY), &result, sign));
    axeb_dense blank = shaped(3, 3, blank_array(9));
    assert_status(axeb_gecon(c, AXEB_NORM_ONE, &blank, 1, &result), AXEB_NON_FINITE);
}
