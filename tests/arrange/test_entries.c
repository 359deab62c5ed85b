/* A back end's survey, colouring and rearranging, against their definitions. */
#include <stdlib.h>

#include "matrix.h"
#include "samples.h"

static arena on_device;

static void *sent(const void *from, int64_t count, size_t size) {
    void *to = NULL;
    on_device.heap = device->memory;
    assert_ok(arena_take(&on_device, &to, count, size));
    assert_ok(device->backend->copy(device, to, from, (size_t)count * size));
    return to;
}

static void *fetched(const void *from, int64_t count, size_t size) {
    void *to = lend(count, size);
    assert_ok(device->backend->copy(device, to, from, (size_t)count * size));
    return to;
}

static csr carried(csr a, void *(*carry)(const void *, int64_t, size_t)) {
    a.offsets = carry(a.offsets, a.rows + 1, sizeof *a.offsets);
    a.columns = carry(a.columns, a.nnz, sizeof *a.columns);
    a.values = carry(a.values, a.nnz, type_size(a.type));
    a.lower = carry(a.lower, a.rows, sizeof *a.lower);
    return a;
}

static void tidy(void) {
    assert_ok(device->backend->wait(device));
    arena_clear(&on_device);
    forget();
}

/* A band with holes, of small whole numbers. Most pairs of entries are conjugate. */
static csr mixed_band(axeb_type type, int32_t n, int32_t width) {
    list l = list_for((int64_t)n * (2 * width + 1));
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = (int32_t)larger(i - width, 0); j <= i; j++) {
            double complex x = draw_below(7) - 3;
            x += draw() < 0.2 ? I : 0;
            x *= draw() < 0.1 ? 256 : 1;
            if (draw() < 0.8)
                put(&l, i, j, x);
            if (j < i && draw() < 0.8)
                put(&l, j, i, draw() < 0.7 ? conj(x) : draw_below(2));
        }
    return assembled(type, n, l);
}

/* A full row and a full column, among short ones. */
static csr arrow(axeb_type type, int32_t n) {
    list l = list_for(3 * (int64_t)n);
    for (int32_t i = 0; i < n; i++)
        put(&l, n / 2, i, 1), put(&l, i, n / 3, -2), put(&l, i, i, 3 + I);
    return assembled(type, n, l);
}

enum { SAMPLES = 14, SMALL_SAMPLES = 11 };

static csr sample(axeb_type type, int which) {
    switch (which) {
    case 0:
        return assembled(type, 0, list_for(0));
    case 1:
        return assembled(type, 33, list_for(0));
    case 2:
        return box(type, 1, 1, 1, 7);
    case 3:
        return mixed_band(type, 1025, 2);
    case 4:
        return mixed_band(type, 511, 20);
    case 5: /* over 64 colours, and rows of over 128 entries */
        return mixed_band(type, 330, 330);
    case 6:
        return scattered(type, 2000, 1, 3, false);
    case 7:
        return scattered(type, 2000, 30, 3, true);
    case 8:
        return arrow(type, 3000);
    case 9:
        return box(type, 33, 5, 4, 27);
    case 10:
        return box(type, 32, 8, 3, 7);
    case 11: /* more rows than a GPU runs at once */
        return box(type, is_on_gpu(device) ? 420000 : 90000, 1, 1, 7);
    case 12:
        return box(type, 41, 37, 29, 7);
    default:
        return box(type, 39, 23, 13, 27);
    }
}

static void for_each_sample(void (*check)(const csr *a)) {
    FOR_EACH_TYPE(type) {
        for (int which = 0; which < (type == AXEB_DOUBLE ? SAMPLES : SMALL_SAMPLES); which++) {
            csr a = sample(type, which);
            check(&a);
            tidy();
        }
    }
}

/* ---- Survey ---- */

static void add_traits_of_row(const csr *a, int32_t i, span own, traits *t) {
    double complex d = entry_of(a, i, i);
    double sum = 0, largest = 0;
    int64_t reach = 0;
    for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
        int32_t j = a->columns[p];
        double complex x = value_of(a, p);
        reach = span_has(own, j) ? larger(reach, abs(i - j)) : reach;
        if (j == i || x == 0)
            continue;
        sum += cabs(x), largest = fmax(largest, cabs(x));
        t->like_signed += cimag(x) != 0 || cimag(d) != 0 || creal(x) * creal(d) >= 0;
        t->unpaired += span_has(own, j) && !stored(a, j, i);
        t->not_hermitian += span_has(own, j) && conj(entry_of(a, j, i)) != x;
    }
    t->zero += d == 0;
    t->positive += d == cabs(d) && d != 0, t->negative += d == -cabs(d) && d != 0;
    t->dominant += d != 0 && cabs(d) >= sum * (1 - 16 * type_epsilon(a->type));
    t->weak += d == 0 || cabs(d) < largest / 100;
    t->reach += reach;
}

static traits surveyed(csr a) {
    traits found;
    csr there = carried(a, sent);
    assert_ok(device->backend->survey(device, &there, &found));
    return found;
}

/* Every column outside `own` stands for a ghost. */
static void check_survey_of(const csr *a, span own) {
    int64_t first = a->offsets[own.begin];
    csr slab = *a;
    slab.rows = (int32_t)span_length(own), slab.first_own = (int32_t)own.begin;
    slab.nnz = a->offsets[own.end] - first, slab.offsets = LEND(int64_t, slab.rows + 1);
    slab.columns += first, slab.values = (char *)a->values + (size_t)first * type_size(a->type);
    traits wanted = {0};
    for (int32_t k = 0; k < slab.rows; k++) {
        slab.offsets[k + 1] = a->offsets[own.begin + k + 1] - first;
        add_traits_of_row(a, slab.first_own + k, own, &wanted);
    }
    traits found = surveyed(slab);
    assert_memory_equal(&found, &wanted, sizeof found);
}

static void check_survey(const csr *a) {
    check_survey_of(a, (span){0, a->rows});
    check_survey_of(a, (span){a->rows / 4, a->rows - a->rows / 3});
}

static void arrange_survey_counts_as_defined(void **state) {
    (void)state;
    for_each_sample(check_survey);
}

static traits of_two_by_two(axeb_type type, double a, double b, double c, double d) {
    list l = list_for(4);
    put(&l, 0, 0, a), put(&l, 0, 1, b), put(&l, 1, 0, c), put(&l, 1, 1, d);
    return surveyed(assembled(type, 2, l));
}

static void arrange_survey_overlooks_only_rounding(void **state) {
    (void)state;
    FOR_EACH_TYPE(type) {
        double e = type_epsilon(type);
        traits near = of_two_by_two(type, 1, 1 + 2 * e, 1, 1);
        traits far = of_two_by_two(type, 1, 1 + 64 * e, 1, 1);
        assert_true(near.not_hermitian == 0 && near.dominant == 2);
        assert_true(far.not_hermitian == 2 && far.dominant == 1);
        assert_int_equal(of_two_by_two(type, 1, e, -e, 1).not_hermitian, 0);
        assert_int_equal(of_two_by_two(type, 1e30, 1, 2, 1).not_hermitian, 2);
        tidy();
    }
}

/* ---- Colours ---- */

static bool is_taken(const csr *a, const int32_t *colours, int32_t row, int32_t colour) {
    for (int64_t p = a->offsets[row]; p < a->offsets[row + 1]; p++)
        if (a->columns[p] < row && colours[a->columns[p]] == colour)
            return true;
    return false;
}

static void check_colours(const csr *a) {
    int32_t *colours = LEND(int32_t, a->rows), *there = sent(colours, a->rows, sizeof *there);
    csr pattern = carried(*a, sent);
    assert_ok(device->backend->order_by_colour(device, &pattern, there));
    const int32_t *order = fetched(there, a->rows, sizeof *order);

    for (int32_t i = 0; i < a->rows; i++)
        while (is_taken(a, colours, i, colours[i]))
            colours[i]++;
    for (int32_t colour = 0, k = 0; k < a->rows; colour++)
        for (int32_t i = 0; i < a->rows; i++)
            if (colours[i] == colour)
                assert_int_equal(order[k++], i);
}

static void arrange_colours_are_the_greedy_ones(void **state) {
    (void)state;
    for_each_sample(check_colours);

    enum { CLIQUE = 200 };
    list l = list_for((int64_t)CLIQUE * CLIQUE);
    for (int32_t k = 0; k < CLIQUE * CLIQUE; k++)
        put(&l, k / CLIQUE + k / CLIQUE / 2, k % CLIQUE + k % CLIQUE / 2, 1);
    csr a = assembled(AXEB_FLOAT, 2 * CLIQUE, l);
    check_colours(&a);
    tidy();
}

/* ---- Copies ---- */

static void assert_holds(const matrix *copy, const csr *a, const int32_t *order) {
    csr found = carried(copy->csr, fetched), wanted = moved(a, order, order, copy->op);
    assert_same_matrix(&found, &wanted);
}

static void check_copy(const csr *a, const int32_t *order, axeb_op op) {
    matrix original = {device, .csr = carried(*a, sent), .base = 1, .names.own = {0, a->rows}};
    const int32_t *order_there = order ? sent(order, a->rows, sizeof *order) : NULL;
    matrix copy;
    assert_ok(matrix_init_rearranged(&copy, &original, order_there, op));
    assert_holds(&copy, a, order);
    if (copy.gap != NOWHERE) {
        int32_t row = (int32_t)row_name(&copy, copy.gap) - 1;
        assert_int_equal(row, order ? order[copy.gap] : copy.gap);
        assert_null(stored(a, row, row));
    }

    if (a->nnz > 0 && a->nnz < 10000) {
        set_scalar(a->type, a->values, draw_below((int32_t)a->nnz), (scalar){draw(), 1});
        original.csr = carried(*a, sent), original.version++;
        assert_ok(matrix_refresh(&copy));
        assert_holds(&copy, a, order);
    }
    matrix_free(&copy);
    arena_clear(&on_device);
}

static void check_copies(const csr *a) {
    const int32_t *order = shuffled(a->rows);
    check_copy(a, order, AXEB_PLAIN);
    if (a->nnz > 100000)
        return;
    check_copy(a, NULL, AXEB_PLAIN);
    check_copy(a, NULL, AXEB_CONJUGATE_TRANSPOSE);
    check_copy(a, order, AXEB_TRANSPOSE);
}

static void arrange_rearranged_copies_follow_their_original(void **state) {
    (void)state;
    for_each_sample(check_copies);
}

int run_entry_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrange_survey_counts_as_defined),
        cmocka_unit_test(arrange_survey_overlooks_only_rounding),
        cmocka_unit_test(arrange_colours_are_the_greedy_ones),
        cmocka_unit_test(arrange_rearranged_copies_follow_their_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
