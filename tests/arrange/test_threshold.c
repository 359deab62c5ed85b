/* What no solve shows of ILUT: its entries, its cap, and its mended pivots. */
#include <math.h>

#include "incomplete.h"
#include "samples.h"

typedef struct factored {
    arena memory;
    csr lu;
    int32_t *columns;
} factored;

static factored factor(const csr *a, threshold_rule rule) {
    factored f = {{.heap = &host}, .columns = LEND(int32_t, a->rows)};
    assert_ok(factor_by_threshold(&f.memory, a, rule, f.columns, &f.lu));
    assert_is_order(a->rows, f.columns);
    assert_int_equal(f.lu.rows, a->rows);
    assert_in_range(f.lu.nnz, a->rows, rule.most);
    for (int32_t i = 0; i < a->rows; i++) {
        assert_int_equal(f.lu.columns[f.lu.offsets[i] + f.lu.lower[i]], i);
        for (int64_t p = f.lu.offsets[i] + 1; p < f.lu.offsets[i + 1]; p++)
            assert_true(f.lu.columns[p - 1] < f.lu.columns[p]);
    }
    return f;
}

/* The largest entry of L U - A Q, each beside the largest in its row of A. */
static double defect(const csr *a, const factored *f) {
    double worst = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        double size = 0, largest = 0;
        for (int32_t j = 0; j < a->rows; j++) {
            double complex given = entry_of(a, i, f->columns[j]), sum = -given;
            for (int32_t k = 0; k <= i && k <= j; k++)
                sum += (k == i ? 1 : entry_of(&f->lu, i, k)) * entry_of(&f->lu, k, j);
            assert_true(isfinite(cabs(sum)));
            size = fmax(size, cabs(given)), largest = fmax(largest, cabs(sum));
        }
        worst = fmax(worst, largest / size);
    }
    return worst;
}

static void precond_ilut_errs_by_no_more_than_its_tolerance(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        csr mesh = box(type, 5, 4, 2, 7), a = moved(&mesh, NULL, shuffled(mesh.rows), AXEB_PLAIN);
        for (int digits = 1; digits <= 3; digits++) {
            double tolerance = pow(10, -digits);
            factored f = factor(&a, (threshold_rule){tolerance, 1600, false});
            assert_true(defect(&a, &f) <= 1.5 * tolerance);
            arena_clear(&f.memory);
        }
    }
}

/* A mesh has many entries of equal size to choose among. */
static void precond_ilut_uses_its_room_and_no_more(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        csr a = box(type, 9, 9, 9, 7);
        for (int64_t most = a.rows; most < 8 * a.nnz; most = 2 * most + 1) {
            factored f = factor(&a, (threshold_rule){0, most, false});
            assert_true(10 * f.lu.nnz >= 9 * most);
            arena_clear(&f.memory);
        }
    }
}

static void precond_ilut_mends_pivots_only_if_asked(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        list l = list_for(5);
        put(&l, 0, 0, 2), put(&l, 0, 1, 1), put(&l, 1, 0, 4), put(&l, 1, 1, 2), put(&l, 3, 3, 5);
        csr a = assembled(type, 4, l);
        factored left = factor(&a, (threshold_rule){0, 16, false});
        assert_true(entry_of(&left.lu, 1, 1) == 0);
        factored mended = factor(&a, (threshold_rule){0, 16, true});
        assert_true(entry_of(&mended.lu, 1, 1) != 0 && cabs(entry_of(&mended.lu, 1, 1)) < 0.01);
        assert_true(entry_of(&mended.lu, 2, 2) != 0 && entry_of(&mended.lu, 3, 3) == 5);
        arena_clear(&left.memory), arena_clear(&mended.memory);
    }
}

int run_threshold_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precond_ilut_errs_by_no_more_than_its_tolerance),
        cmocka_unit_test(precond_ilut_uses_its_room_and_no_more),
        cmocka_unit_test(precond_ilut_mends_pivots_only_if_asked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
