/* Reverse Cuthill-McKee, copies in another order, and refused memory. */
#include <stdlib.h>

#include "arrange.h"
#include "samples.h"

static csr in_rcm_order(const csr *a) {
    int32_t *order = LEND(int32_t, a->rows);
    csr pattern = *a;
    pattern.values = NULL;
    assert_ok(order_by_rcm(&host, &pattern, order));
    assert_is_order(a->rows, order);
    return moved(a, order, order, AXEB_PLAIN);
}

static int64_t bandwidth_after_shuffling(csr a) {
    const int32_t *order = shuffled(a.rows);
    csr mixed = moved(&a, order, order, AXEB_PLAIN), b = in_rcm_order(&mixed);
    int64_t widest = 0;
    for (int32_t i = 0; i < b.rows; i++)
        for (int64_t p = b.offsets[i]; p < b.offsets[i + 1]; p++)
            widest = larger(widest, abs(b.columns[p] - i));
    return widest;
}

static void arrange_rcm_recovers_the_band_of_a_grid(void **state) {
    (void)state;
    assert_in_range(bandwidth_after_shuffling(box(AXEB_FLOAT, 200, 30, 1, 7)), 30, 31);
}

/* Only one triangle is stored. There are two long paths, and rows by themselves. */
static void arrange_rcm_follows_entries_both_ways_in_every_component(void **state) {
    (void)state;
    enum { N = 100000 };
    list l = list_for(N);
    for (int32_t i = 10; i < N; i++)
        if (i != N / 3)
            put(&l, i, i - 1, 1);
    assert_int_equal(bandwidth_after_shuffling(assembled(AXEB_FLOAT, N, l)), 1);
    assert_int_equal(bandwidth_after_shuffling(assembled(AXEB_FLOAT, 0, list_for(0))), 0);
}

/* Unreversed, the hub would come second and fill the factors. */
static void arrange_rcm_puts_the_hub_of_a_star_late(void **state) {
    (void)state;
    list l = list_for(100);
    for (int32_t j = 0; j < 100; j++)
        put(&l, 0, j, 1);
    csr star = assembled(AXEB_FLOAT, 100, l), b = in_rcm_order(&star);
    assert_int_equal(b.offsets[98], 0);
}

static double *powers_of_two(int32_t n) {
    double *scale = LEND(double, n);
    for (int32_t k = 0; k < n; k++)
        scale[k] = ldexp(1, draw_below(40) - 20);
    return scale;
}

static csr scaled(const csr *a, scales by) {
    list l = list_for(a->nnz);
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            int32_t j = a->columns[p];
            double scale = (by.rows ? by.rows[i] : 1) * (by.columns ? by.columns[j] : 1);
            put(&l, i, j, value_of(a, p) * scale);
        }
    return assembled(a->type, a->rows, l);
}

static void arrange_copy_permutes_and_scales(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        for (int given = 0; given < 17; given++) {
            int32_t n = given < 16 ? 120 : 0;
            csr a = scattered(type, n, 70, 5, false), b;
            const int32_t *rows = given & 1 ? shuffled(n) : NULL;
            const int32_t *columns = given & 2 ? shuffled(n) : NULL;
            scales by = {given & 4 ? powers_of_two(n) : NULL, given & 8 ? powers_of_two(n) : NULL};
            arena memory = {.heap = &host};
            assert_ok(arrange_copy(&memory, &a, rows, columns, by, &b));
            csr in_place = scaled(&a, by), wanted = moved(&in_place, rows, columns, AXEB_PLAIN);
            assert_same_matrix(&b, &wanted);
            arena_clear(&memory);
        }
    }
}

static void *allocate_while_allowed(void *allowed, size_t bytes) {
    return (*(int *)allowed)-- > 0 ? host.allocator.allocate(NULL, bytes) : NULL;
}

static axeb_status take_every_step(arena *memory, const csr *a) {
    int32_t *order = LEND(int32_t, a->rows);
    scales by = {LEND(double, a->rows), LEND(double, a->rows)};
    TRY(equilibrate(memory->heap, a, by));
    TRY(match_rows(memory->heap, a, order, by, &(int32_t){0}));
    TRY(order_by_rcm(memory->heap, a, order));
    TRY(measure_front(memory->heap, a, &(int32_t){0}));
    TRY(count_peak_columns(memory->heap, a, &(int32_t){0}));
    return arrange_copy(memory, a, order, order, by, &(csr){0});
}

static void arrange_survives_each_refused_allocation(void **state) {
    (void)state;
    csr a = scattered(AXEB_DOUBLE, 50, 4, 5, false);
    for (int most = 0, left = -1; left < 0; most++) {
        left = most;
        heap stingy = host;
        stingy.allocator.allocate = allocate_while_allowed, stingy.allocator.user = &left;
        arena memory = {.heap = &stingy};
        axeb_status status = take_every_step(&memory, &a);
        assert_int_equal(status, left < 0 ? AXEB_OUT_OF_MEMORY : AXEB_OK);
        arena_clear(&memory);
        assert_int_equal(stingy.bytes, host.bytes);
    }
}

int run_order_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrange_rcm_recovers_the_band_of_a_grid),
        cmocka_unit_test(arrange_rcm_follows_entries_both_ways_in_every_component),
        cmocka_unit_test(arrange_rcm_puts_the_hub_of_a_star_late),
        cmocka_unit_test(arrange_copy_permutes_and_scales),
        cmocka_unit_test(arrange_survives_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
