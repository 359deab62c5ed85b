/* Ten times the rows take about ten times the work, even with dense rows and columns. */
#include "arrange.h"
#include "growing.h"
#include "incomplete.h"
#include "meter.h"
#include "samples.h"

static message last_message;
heap host = {.name = "host", .message = &last_message};

enum { NOWHERE_DENSE = -1 };

/* A falling diagonal, perhaps in a chain, and perhaps a heavy row and column. */
typedef struct figure {
    bool is_chain;
    int32_t row, column; /* counted from the end if they are below NOWHERE_DENSE */
} figure;

static csr drawn(figure f, int32_t n) {
    list l = list_for(5L * n);
    for (int32_t i = 0; i < n; i++) {
        if (f.row != NOWHERE_DENSE)
            put(&l, (f.row + n) % n, i, 10);
        if (f.column != NOWHERE_DENSE)
            put(&l, i, (f.column + n) % n, 10);
    }
    for (int32_t i = 0; i < n; i++) {
        put(&l, i, i, 2 - (double)i / n);
        if (f.is_chain && i > 0)
            put(&l, i, i - 1, -0.1), put(&l, i - 1, i, -0.1);
    }
    return assembled(AXEB_DOUBLE, n, l);
}

static void match(arena *memory, const csr *a) {
    (void)memory;
    int32_t unmatched = 0;
    scales by = {LEND(double, a->rows), LEND(double, a->rows)};
    assert_ok(match_rows(&host, a, LEND(int32_t, a->rows), by, &unmatched));
    assert_int_equal(unmatched, 0);
}

static void order(arena *memory, const csr *a) {
    (void)memory;
    int32_t width = 0;
    assert_ok(order_by_rcm(&host, a, LEND(int32_t, a->rows)));
    assert_ok(measure_front(&host, a, &width));
    assert_in_range(width, 1, 4);
}

static void fill(arena *memory, const csr *a) {
    csr lu;
    assert_ok(fill_by_level(memory, a, 1, 4 * a->nnz, &lu));
}

static void thresh(arena *memory, const csr *a) {
    csr lu;
    threshold_rule rule = {1e-4, 3 * a->nnz, true};
    assert_ok(factor_by_threshold(memory, a, rule, LEND(int32_t, a->rows), &lu));
}

typedef void task(arena *memory, const csr *a);

static int64_t work_of(task *run, figure f, int32_t n) {
    csr a = drawn(f, n);
    arena memory = {.heap = &host};
    blocks_run = 0;
    run(&memory, &a);
    int64_t work = blocks_run;
    arena_clear(&memory);
    forget();
    return work;
}

static void arranging_takes_work_in_proportion_to_the_rows(void **state) {
    (void)state;
    task *const tasks[] = {match, order, fill, thresh};
    const figure figures[] = {{false, -1, -1}, {true, -1, -1}, {true, 0, -1}, {true, -2, -1},
                              {true, -1, 0},   {true, -1, -2}, {true, 0, 0},  {true, -2, -2},
                              {true, 0, 1},    {false, 0, 0}};
    int misses = 0;
    for (size_t t = 0; t < sizeof tasks / sizeof *tasks; t++)
        for (size_t f = 0; f < sizeof figures / sizeof *figures; f++) {
            int64_t small = work_of(tasks[t], figures[f], 1000);
            int64_t large = work_of(tasks[t], figures[f], 10000);
            if (large <= 5 * small || large > 16 * small)
                misses++, print_error("task %zu, figure %zu: %.1f times the work\n", t, f,
                                      (double)large / (double)small);
        }
    assert_int_equal(misses, 0);
}

static void a_set_gives_far_columns_in_order_without_a_search(void **state) {
    (void)state;
    for (int32_t n = 5; n < 1 << 26; n = n * 7 + 1) {
        const int32_t columns[] = {0, n / 4, n / 4 + 1, n - 2, n - 1};
        arena memory = {.heap = &host};
        column_set set;
        assert_ok(set_init(&set, &memory, n));
        blocks_run = 0;
        for (int round = 0; round < 2; round++) {
            for (int k = 4; k >= round; k--)
                set_add(&set, columns[k]);
            for (int k = round; k < 5; k++)
                assert_int_equal(set_take(&set), columns[k]);
            assert_int_equal(set_take(&set), NO_COLUMN);
        }
        assert_in_range(blocks_run, 20, 1500);
        arena_clear(&memory);
    }
}

static void a_front_is_a_cross_section_in_any_order_of_rows(void **state) {
    (void)state;
    csr mesh = box(AXEB_DOUBLE, 200, 10, 1, 7), random = scattered(AXEB_DOUBLE, 2000, 8, 1, true);
    csr mixed = moved(&mesh, shuffled(mesh.rows), NULL, AXEB_PLAIN);
    int32_t width = 0;
    assert_ok(measure_front(&host, &mixed, &width));
    assert_in_range(width, 10, 50);
    assert_ok(measure_front(&host, &random, &width));
    assert_in_range(width, 800, 2000);
    forget();
}

int main(void) {
    host.allocator = host_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arranging_takes_work_in_proportion_to_the_rows),
        cmocka_unit_test(a_set_gives_far_columns_in_order_without_a_search),
        cmocka_unit_test(a_front_is_a_cross_section_in_any_order_of_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
