#include "plan.h"
#include "rig.h"

enum { SPARSE_ROWS = 400, DENSE_ROWS = 12 };

static void assert_refused(rig *r, int64_t budget, axeb_status status, const char *words) {
    direct *d = NULL;
    double error = 0;
    assert_ok(direct_analyse(r->q, r->cpu, &r->resident, 1, budget, &d));
    assert_int_equal(direct_factor(d), status);
    assert_says(r, words);
    assert_int_equal(rig_solve(r, d, AXEB_PLAIN, &error), AXEB_BAD_ARGUMENT);
    direct_destroy(d);
}

static double complex with_zeroed_row(int32_t n, int32_t i, int32_t j) {
    return mesh(n, i, j) * (i != 6);
}

/* Rows 11 and 12 have the first column alone. */
static double complex with_rivals(int32_t n, int32_t i, int32_t j) {
    return i / 2 != 5 ? mesh(n, i, j) : j == 0 ? 1 : NAN;
}

/* They are a block of their own, all of ones. */
static double complex with_twins(int32_t n, int32_t i, int32_t j) {
    return i / 2 != 5 && j / 2 != 5 ? mesh(n, i, j) : i / 2 == j / 2 ? 1 : NAN;
}

static double complex nothing(int32_t n, int32_t i, int32_t j) {
    (void)n, (void)i, (void)j;
    return NAN;
}

static void direct_names_a_row_of_a_singular_matrix(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    EACH_TYPE(type) {
        for (int32_t n = DENSE_ROWS; n <= SPARSE_ROWS; n += SPARSE_ROWS - DENSE_ROWS) {
            rig_matrix(&r, type, n, with_zeroed_row);
            assert_refused(&r, INT64_MAX, AXEB_SINGULAR, "row 7");
            rig_matrix(&r, type, n, with_rivals);
            assert_refused(&r, INT64_MAX, AXEB_SINGULAR, "row 1");
            rig_matrix(&r, type, n, with_twins);
            assert_refused(&r, INT64_MAX, AXEB_SINGULAR, "leaves nothing of row 1");
            rig_matrix(&r, type, n, nothing);
            assert_refused(&r, INT64_MAX, AXEB_SINGULAR, "row 1");
        }
    }
    rig_close(&r);
}

static double complex with_infinity(int32_t n, int32_t i, int32_t j) {
    return i == 8 && j == 9 ? INFINITY : mesh(n, i, j);
}

static void direct_recovers_from_bad_values(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, SPARSE_ROWS, mesh);
    direct *d = rig_factor(&r);
    rig_values(&r, with_infinity);
    assert_int_equal(direct_factor(d), AXEB_NON_FINITE);
    assert_says(&r, "A(9, 10)");
    rig_values(&r, with_zeroed_row);
    assert_int_equal(direct_factor(d), AXEB_SINGULAR);
    rig_values(&r, mesh);
    assert_ok(direct_factor(d));
    assert_solves(&r, d);
    direct_destroy(d);
    rig_close(&r);
}

static void direct_keeps_to_its_budget(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, SPARSE_ROWS, mesh);
    direct *d = rig_factor(&r);
    int64_t needed = (int64_t)direct_forecast(d).bytes + 1;
    direct_destroy(d);
    assert_refused(&r, needed / 2, AXEB_OUT_OF_MEMORY, "the factors need about");
    assert_ok(direct_analyse(r.q, r.cpu, &r.resident, 1, needed, &d));
    assert_ok(direct_factor(d));
    direct_destroy(d);
    rig_close(&r);
}

/* Factors that outgrow a forecast, as when the pivots leave the diagonal. */
static void direct_stops_superlu_at_the_budget(void **state) {
    (void)state;
    rig r;
    plan p;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, SPARSE_ROWS, mesh);
    assert_ok(plan_init(&p, r.cpu, r.cpu, &r.a, 1, INT64_MAX));
    assert_ok(plan_update(&p, r.a.nnz));
    assert_non_null(p.library);
    lu_task task = {&r.a, 1, {1, 1}, INT64_MAX};
    supernodes *factors = NULL;
    int32_t stuck = 0;
    int64_t before = r.host.bytes;
    assert_ok(p.library->factor(&r.host, &task, &factors, &stuck));
    bool uses_our_heap = r.host.bytes - before > factors->entries * 8;
    task.budget = factors->entries * 8;
    p.library->destroy(factors);
    if (uses_our_heap) {
        assert_int_equal(p.library->factor(&r.host, &task, &factors, &stuck), AXEB_OUT_OF_MEMORY);
        assert_says(&r, "the sparse factors need");
    }
    arena_clear(&p.memory);
    rig_close(&r);
    if (!uses_our_heap)
        skip();
}

static axeb_status do_everything(rig *r, direct **d) {
    bool changed = false;
    double estimate = 0;
    TRY(direct_analyse(r->q, r->cpu, &r->resident, 1, INT64_MAX, d));
    TRY(direct_factor(*d));
    TRY(direct_condition(*d, &estimate));
    return direct_harden(*d, &changed);
}

static void refuse_each_allocation(rig *r) {
    int64_t before = r->host.bytes + r->device.bytes;
    axeb_status status = AXEB_OUT_OF_MEMORY;
    for (int64_t k = 1; status != AXEB_OK; k++) {
        direct *d = NULL;
        r->allocations = 0, r->refused = k;
        status = do_everything(r, &d);
        assert_int_equal(status, r->allocations < k ? AXEB_OK : AXEB_OUT_OF_MEMORY);
        r->refused = 0;
        if (d) {
            assert_ok(direct_factor(d));
            assert_solves(r, d);
        }
        direct_destroy(d);
        assert_int_equal(r->host.bytes + r->device.bytes, before);
    }
}

static void direct_survives_each_failed_allocation(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, SPARSE_ROWS, shuffled_mesh);
    refuse_each_allocation(&r);
    rig_matrix(&r, AXEB_DOUBLE, DENSE_ROWS, full);
    refuse_each_allocation(&r);
    rig_close(&r);
}

int run_failure_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(direct_names_a_row_of_a_singular_matrix),
                                       cmocka_unit_test(direct_recovers_from_bad_values),
                                       cmocka_unit_test(direct_keeps_to_its_budget),
                                       cmocka_unit_test(direct_stops_superlu_at_the_budget),
                                       cmocka_unit_test(direct_survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
