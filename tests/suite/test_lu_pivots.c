/* getrf chooses LAPACK's pivots, whatever the values. */
#include "dense_suite.h"

static void check_pivots(dense a) {
    set_subject("%ld x %ld", a.rows, a.cols);
    factors f = getrf(a, PLAINLY), expected = lapack_getrf(a);
    assert_status(f.status, expected.status);
    assert_equal(f.info, expected.info);
    assert_flawless(flaw_in_pivots(f, expected));
    assert_flawless(flaw_in_factors(f, a));
}

static void check_random_pivots(int64_t n) {
    check_pivots(random_dense(n, n, 1));
}

TEST(lu_pivots_match_lapack_at_block_edges, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_edge(4, 256, check_random_pivots);
}

TEST(lu_pivots_find_a_shuffled_diagonal, IN_ALL_TYPES) {
    check_pivots(shuffle_rows(dominant(300, 300)));
    check_pivots(shuffle_rows(dominant(3000, 70)));
}

TEST(lu_factors_graded_matrices, IN_ALL_TYPES) {
    int range = extreme_exponent() / 2;
    const int slopes[][2] = {{range, 0}, {-range, 0}, {0, range}, {0, -range}, {range, -range}};
    for (size_t k = 0; k < COUNT(slopes); k++)
        check_pivots(grade(random_dense(140 + (int64_t)k, 140, 1), 0, slopes[k][0], slopes[k][1]));
}

/* The square of such an entry leaves the type's range. */
TEST(lu_factors_tiny_and_huge_entries, IN_ALL_TYPES) {
    check_pivots(grade(random_dense(140, 140, 1), extreme_exponent(), 0, 0));
    check_pivots(grade(random_dense(141, 141, 1), -extreme_exponent(), 0, 0));
}

/* The inverse of such a pivot overflows, or is subnormal. */
TEST(lu_divides_by_subnormal_and_by_the_largest_pivots, IN_ALL_TYPES) {
    int largest = overflowing_exponent() - 1;
    check_getrf_equals_lapack(grade(tied(9, 9), subnormal_exponent(), 0, 0));
    check_getrf_equals_lapack(grade(tied(300, 70), subnormal_exponent(), 0, 0));
    check_getrf_equals_lapack(grade(tied(40, 1), largest, 0, 0));
}

/* Differences that a search on a shortened key would miss, in the first and the last row. */
TEST(lu_pivots_are_decided_by_the_last_bit, IN_ALL_TYPES) {
    for (int64_t rows = 2; rows <= 20000; rows *= 10) {
        dense a = zero_dense(rows, 1);
        for (int64_t i = 0; i < rows; i++)
            put(a, i, 0, i == rows - 1 ? -1 - type_epsilon() : 1);
        assert_equal(getrf(a, PLAINLY).pivots[0], rows);
    }
}

static void check_square_ties(int64_t n) {
    check_getrf_equals_lapack(tied(n, n));
}

TEST(lu_ties_go_to_the_lowest_row, IN_ALL_TYPES) {
    for_each_edge(4, 128, check_square_ties);
    check_square_ties(600);
    check_getrf_equals_lapack(tied(100, 300));
}

/* Step 1 sends row 1 down to row 3, so at step 2 it loses the tie to row 2. */
TEST(lu_ties_follow_earlier_swaps, IN_ALL_TYPES) {
    factors f = getrf(shaped(3, 2, host_array(VECTOR(0, 0, 1, 1, 1, 0))), PLAINLY);
    assert_equal(f.pivots[0], 3);
    assert_equal(f.pivots[1], 2);
}

TEST(lu_ties_far_apart_go_to_the_lowest_row, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for (int64_t rows = 150; rows < (test.on_gpu ? 80000 : 5000); rows *= 2) {
        size_t mark = mark_deferred();
        check_getrf_equals_lapack(tied(rows, 70));
        release_deferred(mark);
    }
}

TEST(lu_of_wilkinsons_matrix_is_lapacks, IN_ALL_TYPES) {
    check_getrf_equals_lapack(wilkinson(type_is_single() ? 24 : 53));

    /* Beyond the length of the significand, sums of powers of two round. */
    dense a = wilkinson(120);
    factors f = getrf(a, PLAINLY), expected = lapack_getrf(a);
    assert_ok(f.status);
    assert_flawless(flaw_in_pivots(f, expected));
    assert_close(f.lu.values, entries_of(expected.lu));
}

TEST(lu_names_a_zero_column_and_completes_the_factors, IN_ALL_TYPES) {
    const int64_t columns[] = {0, 1, 31, 63, 64, 128, 139};
    for (size_t k = 0; k < COUNT(columns); k++) {
        dense a = clear_column(random_dense(140 + (int64_t)k, 140, 1), columns[k]);
        check_pivots(clear_column(a, 139));
    }
    factors f = getrf(clear_column(random_dense(100, 100, 1), 76), PLAINLY);
    assert_fails(f.status, AXEB_SINGULAR, "77");
    assert_equal(f.info, 77);
}

/* Each of these times its rounded inverse is one, unless the inverse comes by way of its square. */
TEST(lu_cancels_equal_rows_exactly, IN_ALL_TYPES) {
    const double entries[] = {5, 7, 11, 31, 43, 53};
    for (size_t k = 0; k < COUNT(entries); k++) {
        dense a = zero_dense(2, 2);
        for (int place = 0; place < 4; place++)
            put(a, place % 2, place / 2, entries[k]);
        set_subject("entries of %g", entries[k]);
        assert_equal(getrf(a, PLAINLY).info, 2);
    }
}

TEST(lu_of_a_singular_matrix_is_lapacks, IN_ALL_TYPES) {
    const int64_t shapes[][2] = {{4, 4}, {65, 65}, {300, 300}, {2100, 140}, {70, 200}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        dense a = tied_and_singular(shapes[k][0], shapes[k][1]);
        assert_true(lapack_getrf(a).info > 1);
        check_getrf_equals_lapack(a);
    }
    check_getrf_equals_lapack(zero_dense(1, 1));
    check_getrf_equals_lapack(zero_dense(200, 130));
}

TEST(lu_without_pivoting_names_the_zero_pivot, IN_ALL_TYPES) {
    const int64_t steps[] = {0, 63, 64, 139};
    for (size_t k = 0; k < COUNT(steps); k++) {
        dense a = dominant(141, 141);
        for (int64_t j = 0; j <= steps[k]; j++)
            put(a, steps[k], j, 0);
        check_getrf(a, PLAINLY);
        factors f = getrf(a, (layout){.no_pivots = true});
        assert_fails(f.status, AXEB_ZERO_PIVOT, "pivot");
        assert_equal(f.info, steps[k] + 1);
    }
}
