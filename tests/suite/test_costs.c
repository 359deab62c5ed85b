/* Sparse solves take what the mathematics says, counted in bytes and not in seconds. */
#include "awkward.h"
#include "suite.h"

/* Of one solve. A GPU holds fixed memory that would hide it. */
static double peak_bytes(matrix a, const char *const *options, axeb_report *report) {
    axeb_context *own = test.context;
    int64_t peak = 0;
    if (test.on_gpu)
        skip();
    test.context = new_context(test.stream);
    for (; *options; options += 2)
        set_option(options[0], options[1]);
    vector b = times(a, random_vector(a.rows, 1));
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_ok(axeb_memory_use(test.context, AXEB_HOST, NULL, &peak));
    test.context = own, *report = o.report;
    return (double)peak;
}

static bool is_upper(int64_t i, int64_t j) {
    return i < j;
}

static bool is_lower(int64_t i, int64_t j) {
    return i > j;
}

static matrix shaped(int shape, int64_t n) {
    switch (shape) {
    case 0:
    case 1:
        return banded(n, shape);
    case 2:
    case 3:
        return thinned(arrow(n, 0), shape == 2 ? is_upper : is_lower);
    default:
        return arrow(n, n - 1);
    }
}

TEST(ten_times_the_rows_take_ten_times_the_memory, IN_DOUBLE | HOST_ARRAYS) {
    static const char *const ways[][7] = {
        {NULL},
        {"method", "gmres", "precond", "iluk"},
        {"method", "gmres", "precond", "ilut", "matching", "on"},
        {"method", "bicgstab", "precond", "ilu0", "ordering", "multicolor"}};
    for (int shape = 0; shape < 5; shape++)
        for (size_t way = 0; way < COUNT(ways); way++) {
            size_t mark = mark_deferred();
            axeb_report report;
            set_subject("shape %d, way %zu", shape, way);
            double small = peak_bytes(shaped(shape, 2000), ways[way], &report);
            assert_at_most(peak_bytes(shaped(shape, 20000), ways[way], &report), 11 * small);
            release_deferred(mark);
        }
}

/* A chain with a tiny diagonal, and a heavy last row and column. */
static matrix bordered(int64_t n) {
    matrix a = {n, n, scratch(n + 1, sizeof(int64_t)), scratch(5 * n, sizeof(int64_t)),
                zeros(5 * n)};
    int64_t p = 0;
    for (int64_t i = 0; i < n; a.offsets[++i] = p) {
        int64_t first = i == 0 || i == n - 1 ? 0 : i - 1;
        for (int64_t j = first; j < n; j = i < j && j < n - 1 ? n - 1 : j + 1) {
            a.columns[p] = j;
            a.values.at[p++] = i == j                     ? 0.02 - 0.01 * (double)i / (double)n
                               : i == n - 1 || j == n - 1 ? 1000
                                                          : -0.1;
        }
    }
    a.values.length = p;
    return a;
}

TEST(direct_factors_take_no_pivots_from_a_dense_column, IN_DOUBLE | HOST_ARRAYS) {
    axeb_report report;
    peak_bytes(bordered(6000), (const char *[]){"method", "direct", NULL}, &report);
    if (strcmp(report.ordering, "fill-reducing") != 0)
        skip();
    assert_at_most(report.fill, 3);
}

/* Its first three rows give ILU(0) a zero pivot, however they are matched. */
static matrix tangled_with_a_trap(int64_t n) {
    const number trap[] = {1, 1, 0, 0, 1, 2, 2, 0, 0, 2, 2, 0};
    matrix a = tangled(n);
    for (int64_t p = 0; p < (int64_t)COUNT(trap); p++)
        a.columns[p] = n - 1 - p % 4, a.values.at[p] = trap[p];
    return a;
}

/* An analysis would be kept, and take memory. */
TEST(strategy_orders_no_random_pattern_that_ilut_can_solve, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = tangled_with_a_trap(80000);
    axeb_report report;
    double without = peak_bytes(a, (const char *[]){"no-direct", "on", NULL}, &report);
    assert_at_most(peak_bytes(a, (const char *[]){NULL}, &report), without);
    assert_string_equal(report.precond, "ilut");
}

TEST(max_memory_bounds_a_named_method_and_preconditioner, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = convection(60);
    const char *options[] = {"max-memory", "0",    "method",         "gmres", "restart", "200",
                             "precond",    "ilut", "drop-tolerance", "1e-9",  NULL};
    axeb_report free, bound;
    double bytes = peak_bytes(a, options, &free);
    options[1] = "2000000";
    assert_at_most(peak_bytes(a, options, &bound), bytes / 3);
    assert_at_most(bound.fill * (double)a.values.length * 12, 2e6 / 4);
}
