/* The matching, and both kinds of scales. */
#include <string.h>

#include "arrange.h"
#include "samples.h"

typedef struct matched {
    int32_t *order, unmatched;
    scales by;
} matched;

static scales scales_for(const csr *a) {
    return (scales){LEND(double, a->rows), LEND(double, a->rows)};
}

static void assert_normal_powers_of_two(const csr *a, scales by) {
    for (int32_t k = 0; k < 2 * a->rows; k++) {
        double scale = (k % 2 ? by.rows : by.columns)[k / 2];
        assert_true(frexp(scale, &(int){0}) == 0.5);
        assert_true(type_is_single(a->type) ? isnormal((float)scale) : isnormal(scale));
    }
}

static matched match(const csr *a) {
    matched m = {LEND(int32_t, a->rows), -1, scales_for(a)};
    assert_ok(match_rows(&host, a, m.order, m.by, &m.unmatched));
    assert_is_order(a->rows, m.order);
    assert_normal_powers_of_two(a, m.by);
    int32_t zeros = 0;
    for (int32_t k = 0; k < a->rows; k++)
        zeros += entry_of(a, m.order[k], k) == 0;
    assert_int_equal(zeros, m.unmatched);
    return m;
}

static scales balance(const csr *a) {
    scales by = scales_for(a);
    assert_ok(equilibrate(&host, a, by));
    assert_normal_powers_of_two(a, by);
    return by;
}

/* The binary logarithm of a scaled entry's modulus. */
static double octaves_of(const csr *a, scales by, int32_t row, int64_t p) {
    return log2(cabs(value_of(a, p))) + log2(by.rows[row]) + log2(by.columns[a->columns[p]]);
}

/* Rounding each of the two scales costs up to half an octave. */
static void assert_scaled_to_diagonal(const csr *a, matched m) {
    for (int32_t k = 0; k < a->rows; k++)
        for (int64_t p = a->offsets[m.order[k]]; p < a->offsets[m.order[k] + 1]; p++) {
            double octaves = octaves_of(a, m.by, m.order[k], p);
            assert_true(octaves < 1.001 && (a->columns[p] != k || octaves > -1.001));
        }
}

static void assert_balanced(const csr *a, scales by) {
    int64_t lines = 2 * (int64_t)a->rows;
    bool *is_filled = LEND(bool, lines), *is_reached = LEND(bool, lines);
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            double octaves = octaves_of(a, by, i, p);
            assert_true(octaves < 1.001);
            int32_t j = a->rows + a->columns[p];
            is_filled[i] |= isfinite(octaves), is_filled[j] |= isfinite(octaves);
            is_reached[i] |= octaves > -1.501, is_reached[j] |= octaves > -1.501;
        }
    assert_memory_equal(is_reached, is_filled, (size_t)lines);
}

typedef struct merit {
    int32_t zeros;
    double octaves;
} merit;

/* Tries every way to give the rows from `row` on the columns that are not taken. */
static merit best_by_force(const csr *a, int32_t row, unsigned taken) {
    merit best = {row < a->rows ? INT32_MAX : 0, 0};
    for (int32_t j = 0; j < a->rows; j++) {
        if (taken >> j & 1)
            continue;
        merit m = best_by_force(a, row + 1, taken | 1U << j);
        double modulus = cabs(entry_of(a, row, j));
        m.zeros += modulus == 0, m.octaves += modulus == 0 ? 0 : log2(modulus);
        if (m.zeros < best.zeros || (m.zeros == best.zeros && m.octaves > best.octaves))
            best = m;
    }
    return best;
}

static void arrange_matching_is_as_good_as_brute_force(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        for (int trial = 0; trial < 420; trial++) {
            const double widths[] = {0, 0.5, 8, type_is_single(type) ? 120 : 1000};
            csr a = scattered(type, trial % 7, 6, widths[trial % 4], trial % 5 > 1);
            matched m = match(&a);
            merit best = best_by_force(&a, 0, 0);
            assert_int_equal(m.unmatched, best.zeros);
            for (int32_t k = 0; k < a.rows; k++)
                best.octaves -= log2(cabs(entry_of(&a, m.order[k], k)));
            assert_true(m.unmatched > 0 || fabs(best.octaves) < 1e-4);
            forget();
        }
    }
}

/* A matching is the best if no cycle of exchanges gains, and then Bellman and Ford's method ends.
 */
static bool can_be_bettered(const csr *a, const int32_t *order) {
    double *gain = LEND(double, a->rows);
    bool grew = true;
    for (int32_t round = 0; grew && round <= a->rows; round++) {
        grew = false;
        for (int32_t k = 0; k < a->rows; k++) {
            double without = gain[k] - log2(cabs(entry_of(a, order[k], k))) - 1e-5;
            for (int64_t p = a->offsets[order[k]]; p < a->offsets[order[k] + 1]; p++) {
                double with = without + log2(cabs(value_of(a, p)));
                if (with > gain[a->columns[p]])
                    gain[a->columns[p]] = with, grew = true;
            }
        }
    }
    return grew;
}

static void arrange_matching_has_a_certificate(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        for (int octaves = 0; octaves <= 4; octaves += 2) {
            csr a = scattered(type, 3000, 9, octaves, true);
            matched m = match(&a);
            assert_int_equal(m.unmatched, 0);
            assert_scaled_to_diagonal(&a, m);
            assert_false(can_be_bettered(&a, m.order));
        }
    }
    csr path = box(AXEB_DOUBLE, 3, 1, 1, 7);
    assert_true(can_be_bettered(&path, (int32_t[]){1, 0, 2}));
}

static void arrange_matching_keeps_a_diagonal_that_is_best(void **state) {
    (void)state;
    csr a = box(AXEB_DOUBLE, 9, 8, 7, 7);
    double *values = a.values;
    for (int alike = 0; alike < 2; alike++) {
        for (int32_t i = 0; i < a.rows; i++)
            for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
                values[p] = ldexp(alike ? 1 : values[p], i * 7 % 11 + a.columns[p] * 5 % 13);
        matched m = match(&a);
        assert_scaled_to_diagonal(&a, m);
        for (int32_t k = 0; k < a.rows; k++)
            assert_int_equal(m.order[k], k);
    }
}

static void arrange_scales_absorb_the_unit_of_the_matrix(void **state) {
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        csr a = scattered(AXEB_DOUBLE, 500, 8, trial < 2 ? 0 : 10, true);
        matched before = match(&a);
        scales balanced = balance(&a);
        int exponent = trial % 2 ? 400 : -400;
        for (int64_t p = 0; p < a.nnz; p++)
            ((double *)a.values)[p] *= ldexp(1, exponent);
        matched after = match(&a);
        scales again = balance(&a);
        assert_memory_equal(after.order, before.order, 500 * sizeof *after.order);
        for (int32_t k = 0; k < a.rows; k++) {
            assert_true(ldexp(after.by.rows[k] * after.by.columns[k], exponent) ==
                        before.by.rows[k] * before.by.columns[k]);
            assert_true(ldexp(again.rows[k] * again.columns[k], exponent) ==
                        balanced.rows[k] * balanced.columns[k]);
        }
    }
}

/* The dual variables of this bidiagonal matrix grow tenfold from row to row. */
static void arrange_matching_balances_where_its_scales_would_overflow(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        list l = list_for(4000);
        for (int32_t i = 0; i < 2000; i++)
            put(&l, i, (int32_t)larger(i - 1, 0), 10), put(&l, i, i, 1);
        csr a = assembled(type, 2000, l);
        matched m = match(&a);
        assert_int_equal(m.unmatched, 0);
        assert_balanced(&a, m.by);
    }
}

/* Each row of the second half reaches all of the first, in vain: 10^10 steps if done anew. */
static void arrange_matching_gives_up_on_dead_ends(void **state) {
    (void)state;
    enum { HALF = 100000 };
    list l = list_for(3 * (int64_t)HALF);
    for (int32_t i = 0; i < HALF; i++)
        put(&l, i, i, 2), put(&l, i, (i + 1) % HALF, 1), put(&l, HALF + i, i, 1);
    csr a = assembled(AXEB_DOUBLE, 2 * HALF, l);
    matched m = match(&a);
    assert_int_equal(m.unmatched, HALF);
    assert_balanced(&a, m.by);
}

/* A step of Kuhn's method. `row_of` counts rows from 1. */
static bool finds_column(const csr *a, int32_t row, int32_t *row_of, bool *is_tried) {
    for (int64_t p = a->offsets[row]; p < a->offsets[row + 1]; p++) {
        int32_t j = a->columns[p];
        if (is_tried[j] || value_of(a, p) == 0)
            continue;
        is_tried[j] = true;
        if (!row_of[j] || finds_column(a, row_of[j] - 1, row_of, is_tried)) {
            row_of[j] = row + 1;
            return true;
        }
    }
    return false;
}

static void arrange_matching_finds_the_rank_of_a_singular_pattern(void **state) {
    (void)state;
    for (int trial = 0; trial < 60; trial++) {
        csr a = scattered(AXEB_DOUBLE, trial < 56 ? 200 : 3000, 4 + trial % 4 * 2, 8, false);
        int32_t *row_of = LEND(int32_t, a.rows), unmatched = 0;
        bool *is_tried = LEND(bool, a.rows);
        for (int32_t i = 0; i < a.rows; i++) {
            memset(is_tried, 0, (size_t)a.rows);
            unmatched += !finds_column(&a, i, row_of, is_tried);
        }
        assert_int_equal(match(&a).unmatched, unmatched);
        forget();
    }
}

/* Rows 0 and 1 share a column, row 2 has a tie, and row 3 only a stored zero. */
static void arrange_peaks_count_each_column_once(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        list l = list_for(7);
        put(&l, 0, 0, 1), put(&l, 0, 2, -3), put(&l, 1, 2, 2), put(&l, 1, 3, 1);
        put(&l, 2, 1, 5), put(&l, 2, 2, 5), put(&l, 3, 3, 0);
        csr a = assembled(type, 4, l);
        int32_t count = -1;
        assert_ok(count_peak_columns(&host, &a, &count));
        assert_int_equal(count, 2);
    }
}

static void arrange_equilibration_brings_each_line_near_one(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        for (int32_t n = 0; n < 2000; n = 5 * n + 1) {
            csr a = scattered(type, n, 5, type_is_single(type) ? 30 : 250, false);
            assert_balanced(&a, balance(&a));
        }
    }
}

static void arrange_equilibration_keeps_symmetry(void **state) {
    (void)state;
    csr half = scattered(AXEB_COMPLEX_DOUBLE, 700, 5, 996, true);
    list l = list_for(2 * half.nnz);
    for (int32_t i = 0; i < half.rows; i++)
        for (int64_t p = half.offsets[i]; p < half.offsets[i + 1]; p++) {
            put(&l, i, half.columns[p], value_of(&half, p));
            put(&l, half.columns[p], i, conj(value_of(&half, p)));
        }
    csr a = assembled(half.type, half.rows, l);
    scales by = balance(&a);
    assert_memory_equal(by.rows, by.columns, (size_t)a.rows * sizeof *by.rows);
}

int run_matching_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrange_matching_is_as_good_as_brute_force),
        cmocka_unit_test(arrange_matching_has_a_certificate),
        cmocka_unit_test(arrange_matching_keeps_a_diagonal_that_is_best),
        cmocka_unit_test(arrange_scales_absorb_the_unit_of_the_matrix),
        cmocka_unit_test(arrange_matching_balances_where_its_scales_would_overflow),
        cmocka_unit_test(arrange_matching_gives_up_on_dead_ends),
        cmocka_unit_test(arrange_matching_finds_the_rank_of_a_singular_pattern),
        cmocka_unit_test(arrange_peaks_count_each_column_once),
        cmocka_unit_test(arrange_equilibration_brings_each_line_near_one),
        cmocka_unit_test(arrange_equilibration_keeps_symmetry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
