#include <pthread.h>

#include "dense_factors.h"
#include "random.h"
#include "rig.h"

enum { SPARSE_ROWS = 576, DENSE_ROWS = 40 };

static void check_both_ways(rig *r, const char *name) {
    direct *d = rig_factor(r);
    assert_string_equal(direct_name(d), name);
    assert_solves(r, d);
    bool changed = false;
    assert_ok(direct_harden(d, &changed));
    assert_int_equal(changed, strcmp(name, "sparse LU") == 0);
    assert_solves(r, d);
    assert_ok(direct_harden(d, &changed));
    assert_false(changed);
    direct_destroy(d);
}

static void direct_solves_every_type_and_op(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    EACH_TYPE(type) {
        rig_matrix(&r, type, SPARSE_ROWS, mesh);
        check_both_ways(&r, "sparse LU");
        rig_matrix(&r, type, SPARSE_ROWS, shuffled_mesh);
        check_both_ways(&r, "sparse LU");
        for (int32_t n = 0; n <= DENSE_ROWS; n += n < 2 ? 1 : DENSE_ROWS - 2) {
            rig_matrix(&r, type, n, full);
            check_both_ways(&r, "dense LU");
        }
    }
    rig_close(&r);
}

/* The plan would keep so small a matrix off a GPU. This one travels in two parcels. */
static void direct_dense_factors_solve_on_the_device(void **state) {
    (void)state;
    enum { N = 270 };
    rig r;
    rig_open(&r);
    EACH_TYPE(type) {
        dense_factors f;
        double complex x[N];
        int32_t stuck = 0;
        rig_matrix(&r, type, N, full);
        assert_ok(dense_factors_create(&f, r.q, &r.a, &stuck));
        for (int32_t i = 0; i < N; i++)
            set_scalar(type, x, i, scalar_at(type, r.a.values, (int64_t)i * N + 5));
        assert_ok(dense_factors_solve(&f, true, x));
        for (int32_t i = 0; i < N; i++) {
            scalar found = scalar_at(type, x, i);
            assert_true(hypot(found.re - (i == 5), found.im) < 1000 * type_epsilon(type));
        }
        workspace_free(&f.work);
    }
    rig_close(&r);
}

static double complex scattered(int32_t n, int32_t i, int32_t j) {
    bool is_stored = j == (i + 1) % n || random_unit((uint64_t)i << 32, (uint64_t)j) < 0.02;
    return is_stored ? full(n, i, j) : NAN;
}

static void direct_takes_a_gpu_for_a_large_matrix_that_fills_in(void **state) {
    (void)state;
    enum { N = 2300 };
    rig r;
    if (!gpu_driver)
        skip();
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, N, scattered);
    direct *d = rig_factor(&r);
    assert_string_equal(direct_name(d), "dense LU");
    assert_true(r.device.bytes > 8L * N * N);
    assert_solves(&r, d);
    direct_destroy(d);
    rig_close(&r);
}

static double complex without_lower_band(int32_t n, int32_t i, int32_t j) {
    return mesh(n, i, j) * (j >= i - 1);
}

/* Each row's largest entry is its neighbour's diagonal. */
static double complex swapped_in_pairs(int32_t n, int32_t i, int32_t j) {
    return mesh(n, i, j) * (i != j) + (j == (i ^ 1) ? 5 : 0);
}

static double complex tiny_mesh(int32_t n, int32_t i, int32_t j) {
    return mesh(n, i, j) * 0x1p-400;
}

static void direct_follows_new_values(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_COMPLEX_DOUBLE, SPARSE_ROWS, without_lower_band);
    direct *d = NULL;
    assert_ok(direct_analyse(r.q, r.cpu, &r.resident, 1, INT64_MAX, &d));
    formula *const steps[] = {mesh, tiny_mesh, swapped_in_pairs, without_lower_band};
    int64_t allocations[4];
    for (int k = 0; k < 4; k++) {
        rig_values(&r, steps[k]);
        r.allocations = 0;
        assert_ok(direct_factor(d));
        allocations[k] = r.allocations;
        assert_solves(&r, d);
    }
    /* The second step has no new nonzeros, and so needs no new order. */
    assert_true(allocations[1] < allocations[0] - 10);
    direct_destroy(d);
    rig_close(&r);
}

static double complex chain(int32_t n, int32_t i, int32_t j) {
    (void)n;
    return (i == j ? 2 : i - j == 1 || j - i == 1 ? -1 : NAN) * ldexp(1, 10 * (i % 3 + j % 3));
}

/* For odd n, the middle column of the inverse of tridiag(-1, 2, -1) adds up to (n + 1)^2 / 8. */
static void direct_condition_ignores_the_scales_of_a_chain(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    EACH_TYPE(type) {
        for (int32_t n = 5; n < 400; n += 296) {
            rig_matrix(&r, type, n, chain);
            direct *d = rig_factor(&r);
            double estimate = 0;
            assert_string_equal(direct_name(d), n == 5 ? "dense LU" : "sparse LU");
            assert_ok(direct_condition(d, &estimate));
            assert_true(fabs(estimate / ((n + 1) * (n + 1) / 2.0) - 1) < 0.01);
            direct_destroy(d);
        }
    }
    rig_close(&r);
}

typedef struct worker {
    rig rig;
    double error;
} worker;

static void *solve_often(void *argument) {
    worker *w = argument;
    for (int k = 0; k < 20; k++) {
        direct *d = rig_factor(&w->rig);
        double error = 0;
        assert_ok(rig_solve(&w->rig, d, AXEB_PLAIN, &error));
        w->error += error;
        direct_destroy(d);
    }
    return NULL;
}

static void direct_gives_two_threads_the_same_bits(void **state) {
    (void)state;
    worker workers[2] = {0};
    pthread_t other;
    if (gpu_driver)
        skip();
    for (int k = 0; k < 2; k++) {
        rig_open(&workers[k].rig);
        rig_matrix(&workers[k].rig, AXEB_DOUBLE, SPARSE_ROWS, shuffled_mesh);
    }
    assert_int_equal(pthread_create(&other, NULL, solve_often, &workers[1]), 0);
    solve_often(&workers[0]);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_true(workers[0].error == workers[1].error && workers[0].error < 1e-12);
    for (int k = 0; k < 2; k++)
        rig_close(&workers[k].rig);
}

static void without_superlu_dense_factors_serve_where_they_fit(void **state) {
    (void)state;
    rig r;
    rig_open(&r);
    rig_matrix(&r, AXEB_DOUBLE, SPARSE_ROWS, shuffled_mesh);
    check_both_ways(&r, "dense LU");
    direct *d = NULL;
    assert_ok(direct_analyse(r.q, r.cpu, &r.resident, 1, 1000000, &d));
    assert_true(isinf(direct_forecast(d).seconds));
    assert_int_equal(direct_factor(d), AXEB_OUT_OF_MEMORY);
    assert_says(&r, "this build has no SuperLU");
    direct_destroy(d);
    rig_close(&r);
}

int run_solve_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_solves_every_type_and_op),
        cmocka_unit_test(direct_dense_factors_solve_on_the_device),
        cmocka_unit_test(direct_takes_a_gpu_for_a_large_matrix_that_fills_in),
        cmocka_unit_test(direct_follows_new_values),
        cmocka_unit_test(direct_condition_ignores_the_scales_of_a_chain),
        cmocka_unit_test(direct_gives_two_threads_the_same_bits),
        cmocka_unit_test(without_superlu_dense_factors_serve_where_they_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
