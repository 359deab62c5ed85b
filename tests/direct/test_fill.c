#include "fill.h"
#include "plan.h"
#include "random.h"
#include "rig.h"

enum { N = 90 };

static double complex ragged(int32_t n, int32_t i, int32_t j) {
    return i == j || random_unit(3, (uint64_t)i * (uint64_t)n + (uint64_t)j) < 0.015 ? 1 : NAN;
}

static bool has(int32_t i, int32_t j) {
    return ragged(N, i, j) == 1;
}

static bool are_neighbours(int32_t i, int32_t j) {
    return has(i, j) || has(j, i);
}

static bool share_a_column(int32_t i, int32_t j) {
    for (int32_t k = 0; k < N; k++)
        if (has(i, k) && has(j, k))
            return true;
    return false;
}

static fill eliminate_plainly(bool (*joined)(int32_t, int32_t), const int32_t *order) {
    bool filled[N][N];
    fill total = {0};
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            filled[i][j] = joined(order[i], order[j]);
    for (int k = 0; k < N; k++)
        for (int i = k; i < N; i++)
            for (int j = k; j < N && filled[i][k]; j++) {
                filled[i][j] |= filled[k][j];
                total.entries += filled[k][j] && (i == k || j == k);
                total.flops += filled[k][j] && i > k ? 1 + (j > k) : 0;
            }
    return total;
}

static void direct_counts_fill_as_plain_elimination_does(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        bool (*joined)(int32_t, int32_t) = overlaps ? share_a_column : are_neighbours;
        int32_t order[N];
        for (int32_t k = 0; k < N; k++)
            order[k] = 7 * k % N;
        fill expected = eliminate_plainly(joined, order), found;
        csr graph;
        rig_matrix(&r, AXEB_DOUBLE, N, ragged);
        assert_ok(overlaps ? graph_of_row_overlaps(&r.on_host, &r.a, order, &graph)
                           : graph_of(&r.on_host, &r.a, NULL, &graph));
        assert_ok(measure_fill(&r.on_host, &graph, order, &found));
        assert_true(found.entries == expected.entries && found.flops == expected.flops);
        assert_true(eliminate_plainly(joined, order).entries == expected.entries);
    }
    rig_close(&r);
}

enum { SIDE = 9, NODES = SIDE * SIDE * SIDE };

/* [I G; G^T 0], where G takes the differences along the edges of a cube's mesh. */
static double complex flows(int32_t n, int32_t i, int32_t j) {
    static const int32_t steps[] = {1, SIDE, SIDE * SIDE};
    if (i > j)
        return flows(n, j, i);
    int32_t node = j - 3 * NODES;
    if (i >= 3 * NODES || node < 0)
        return i == j && node < 0 ? 1 : NAN;
    return node == i / 3 ? 1.25 : node == i / 3 + steps[i % 3] ? -0.5 : NAN;
}

/* The forecast is exact only if every pivot is on the diagonal of a symmetric pattern. */
static void direct_keeps_the_symmetry_of_a_saddle_point(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, 4 * NODES, flows);
    direct *d = NULL;
    assert_ok(direct_analyse(r.q, r.cpu, &r.resident, 1, INT64_MAX, &d));
    int64_t forecast_entries = direct_entries(d);
    assert_ok(direct_factor(d));
    assert_in_range(direct_entries(d), 0.97 * (double)forecast_entries, forecast_entries);
    assert_solves(&r, d);
    direct_destroy(d);
    rig_close(&r);
}

static void direct_orders_a_saddle_point_after_each_failed_allocation(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, 4 * NODES, flows);
    for (int64_t k = 1, made = 1; k <= made; k++) {
        plan p;
        assert_ok(plan_init(&p, r.cpu, r.cpu, &r.a, 1, INT64_MAX));
        r.allocations = 0, r.refused = k;
        assert_int_equal(plan_update(&p, r.a.nnz), AXEB_OUT_OF_MEMORY);
        r.refused = 0;
        assert_ok(plan_update(&p, r.a.nnz));
        assert_int_equal(p.pivots, OWN_PIVOTS);
        made = k == 1 ? r.allocations - 1 : made;
        arena_clear(&p.memory);
    }
    rig_close(&r);
}

int run_fill_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_counts_fill_as_plain_elimination_does),
        cmocka_unit_test(direct_keeps_the_symmetry_of_a_saddle_point),
        cmocka_unit_test(direct_orders_a_saddle_point_after_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
