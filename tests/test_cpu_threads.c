/* The CPU's threads and vector paths, on matrices large enough to be shared out. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <axeb/axeb.h>
#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal(call, AXEB_OK)

typedef double complex number;

static double uniform(int64_t i, int64_t k) {
    uint64_t bits = (uint64_t)(i * 1000003 + k + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31U) * 0xBF58476D1CE4E5B9U;
    return (double)((bits ^ bits >> 29U) >> 11U) * 0x1p-53;
}

/* ---- Patterns: each gives the ascending distances of row i's entries from the diagonal ---- */

enum { LONGEST_ROW = 1000 };

typedef int pattern(int64_t i, int64_t *at);

/* Seven points on a grid of 43 x 37 x anything, without the one ahead in y. */
static int stencil(int64_t i, int64_t *at) {
    int64_t x = i % 43, y = i / 43 % 37, plane = 43 * 37L;
    const int64_t distances[] = {-plane, -43, -1, 0, 1, plane};
    const bool inside[] = {true, y > 0, x > 0, true, x < 42, true};
    int count = 0;
    for (size_t k = 0; k < COUNT(distances); k++)
        if (inside[k])
            at[count++] = distances[k];
    return count;
}

/* Unsymmetric: short and empty rows among a few long ones, with entries at every distance. */
static int ragged(int64_t i, int64_t *at) {
    int left = i % 997 == 0 ? 400 : (int)(7 * uniform(i, 0));
    int right = i % 1009 == 0 ? 400 : (int)(7 * uniform(i, 1));
    at[left] = 0;
    for (int k = 1; k <= left; k++)
        at[left - k] = at[left - k + 1] - (int64_t)pow(left > 7 ? 99 : 3e5, uniform(i, 2L * k));
    for (int k = 1; k <= right; k++)
        at[left + k] =
            at[left + k - 1] + (int64_t)pow(right > 7 ? 99 : 3e5, uniform(i, 2L * k + 1));
    return left + 1 + right;
}

/* The lower triangle is a chain, which threads cannot share, and the upper one is not. */
static int lopsided(int64_t i, int64_t *at) {
    at[0] = -1, at[1] = 0, at[2] = 5000 + i % 3;
    return 3;
}

/* Lines of 211 rows, with no entry next to the diagonal, so that no row waits for the one before.
 */
static int unlinked(int64_t i, int64_t *at) {
    at[0] = -900 - i / 211 % 2, at[1] = -8, at[2] = 0, at[3] = 8, at[4] = 700;
    return 5;
}

/* Nine points on a flat grid, with a stray entry in some rows. Threads cannot share its lines. */
static int flat(int64_t i, int64_t *at) {
    int64_t x = i % 301, count = 0;
    for (int64_t k = 0; k < 9; k++) {
        if (k == 3 && i % 50 == 7)
            at[count++] = -7;
        if (x + k % 3 > 0 && x + k % 3 <= 301)
            at[count++] = (k / 3 - 1) * 301 + k % 3 - 1;
    }
    return (int)count;
}

/* ---- A problem, and the textbook's answers to it ---- */

/* The values, each kind of which a product holds in its own way. */
typedef enum digits { FEW_DIGITS, LONG_DIAGONAL, ONE_LONG_VALUE, LIKE_ROWS } digits;

typedef struct problem {
    axeb_csr csr;
    bool single, real;
    int64_t *offsets, *columns;
    number *a, *lu, *b;
    void *typed_a, *typed_b;
} problem;

static void *array(int64_t length) {
    return memset(test_malloc((size_t)length * sizeof(number)), 0, (size_t)length * sizeof(number));
}

static void *typed(const problem *p, const number *x, int64_t length) {
    void *made = array(length);
    int parts = p->real ? 1 : 2;
    for (int64_t k = 0; k < length * parts; k++) {
        double part = k % parts ? cimag(x[k / parts]) : creal(x[k / parts]);
        if (p->single)
            ((float *)made)[k] = (float)part;
        else
            ((double *)made)[k] = part;
    }
    return made;
}

static number element(const problem *p, const void *x, int64_t k) {
    if (p->single)
        return p->real ? ((const float *)x)[k] : ((const float complex *)x)[k];
    return p->real ? ((const double *)x)[k] : ((const number *)x)[k];
}

/* Exact in every type. */
static number random_number(const problem *p, int64_t i, int64_t k) {
    number z = floor(512 * uniform(i, 2 * k) - 256);
    return (p->real ? z : z + I * floor(512 * uniform(i, 2 * k + 1) - 256)) / 256;
}

static number value_at(const problem *p, digits kind, int64_t i, int64_t distance, int count) {
    number value = random_number(p, kind == LIKE_ROWS ? 0 : i, distance);
    bool is_long =
        kind == ONE_LONG_VALUE ? i == 40000 && distance > 0 : kind == LONG_DIAGONAL && !distance;
    if (is_long && !p->single)
        value *= 1 + 0x1p-26;
    return (distance == 0) * 2 + ldexp(0.5, -ilogb(count)) * value;
}

static void eliminate(const problem *p) {
    int64_t *diagonal = array(p->csr.rows);
    number *row = array(p->csr.rows);
    for (int64_t i = 0; i < p->csr.rows; i++) {
        int64_t k = p->offsets[i];
        for (int64_t e = k; e < p->offsets[i + 1]; e++)
            row[p->columns[e]] = p->a[e];
        for (int64_t j = p->columns[k]; j < i; j = p->columns[++k]) {
            row[j] /= p->lu[diagonal[j]];
            for (int64_t e = diagonal[j] + 1; e < p->offsets[j + 1]; e++)
                row[p->columns[e]] -= row[j] * p->lu[e];
        }
        diagonal[i] = k;
        for (int64_t e = p->offsets[i]; e < p->offsets[i + 1]; e++)
            p->lu[e] = row[p->columns[e]];
    }
    test_free(diagonal), test_free(row);
}

static problem problem_with(digits kind, pattern *distances, int64_t n, axeb_type type) {
    problem p = {.single = type == AXEB_FLOAT || type == AXEB_COMPLEX_FLOAT,
                 .real = type == AXEB_FLOAT || type == AXEB_DOUBLE};
    p.offsets = array(n + 1), p.columns = array(10 * n), p.a = array(10 * n), p.b = array(n);
    int64_t nnz = 0, at[LONGEST_ROW];
    for (int64_t i = 0; i < n; p.offsets[++i] = nnz) {
        int count = distances(i, at);
        for (int k = 0; k < count; k++)
            if (i + at[k] >= 0 && i + at[k] < n) {
                p.columns[nnz] = i + at[k];
                p.a[nnz++] = value_at(&p, kind, i, at[k], count);
            }
        p.b[i] = random_number(&p, i, LONGEST_ROW);
    }
    p.lu = array(nnz), p.typed_a = typed(&p, p.a, nnz), p.typed_b = typed(&p, p.b, n);
    p.csr = (axeb_csr){type, 0, 64, 64, n, n, nnz, p.offsets, p.columns, p.typed_a};
    eliminate(&p);
    return p;
}

static problem new_problem(pattern *distances, int64_t n, axeb_type type) {
    return problem_with(FEW_DIGITS, distances, n, type);
}

static void free_problem(problem *p) {
    void *arrays[] = {p->offsets, p->columns, p->a, p->lu, p->b, p->typed_a, p->typed_b};
    for (size_t k = 0; k < COUNT(arrays); k++)
        test_free(arrays[k]);
}

/* Solves in place with a triangle of `values`. */
static void substitute(const problem *p, const number *values, axeb_triangle which, number *x) {
    bool lower = which == AXEB_LOWER || which == AXEB_UNIT_LOWER;
    for (int64_t turn = 0; turn < p->csr.rows; turn++) {
        int64_t i = lower ? turn : p->csr.rows - 1 - turn;
        number pivot = 1;
        for (int64_t e = p->offsets[i]; e < p->offsets[i + 1]; e++)
            if (p->columns[e] == i)
                pivot = which == AXEB_LOWER || which == AXEB_UPPER ? values[e] : 1;
            else if ((p->columns[e] < i) == lower)
                x[i] -= values[e] * x[p->columns[e]];
        x[i] /= pivot;
    }
}

/* ---- Checks. Every number in them is about 1 in size. ---- */

static void assert_near(const problem *p, const void *x, const number *expected, int64_t length,
                        bool single) {
    for (int64_t k = 0; k < length; k++)
        if (!(cabs(element(p, x, k) - expected[k]) < 64 * (single ? FLT_EPSILON : DBL_EPSILON)))
            fail_msg("element %lld is off", (long long)k);
}

static void assert_same_bits(const problem *p, const void *x, const void *y) {
    assert_true(memcmp(x, y, (size_t)p->csr.rows * sizeof(number)) == 0);
}

static number *copy_of(const problem *p, const void *x) {
    return memcpy(array(p->csr.rows), x, (size_t)p->csr.rows * sizeof(number));
}

static void check_triangle(const problem *p, const axeb_sparse *a, axeb_triangle which) {
    number *expected = copy_of(p, p->b), *x = array(p->csr.rows);
    substitute(p, p->a, which, expected);
    axeb_triangular *t = NULL;
    assert_ok(axeb_triangular_create(a, which, &t));
    assert_ok(axeb_triangular_solve(t, p->typed_b, x));
    assert_near(p, x, expected, p->csr.rows, p->single);
    axeb_triangular_destroy(t);
    test_free(expected), test_free(x);
}

/* The thread count of an apply need not be that of the analysis, and does not change its bits. */
static void check_ilu(const problem *p, axeb_context *context, const axeb_sparse *a) {
    number *expected = copy_of(p, p->b), *factors = array(p->csr.nnz), *x = array(p->csr.rows);
    substitute(p, p->lu, AXEB_UNIT_LOWER, expected);
    substitute(p, p->lu, AXEB_UPPER, expected);
    axeb_ilu *ilu = NULL;
    assert_ok(axeb_ilu_analyse(a, &ilu));
    assert_ok(axeb_ilu_factor(ilu));
    assert_ok(axeb_ilu_factors(ilu, factors));
    assert_near(p, factors, p->lu, p->csr.nnz, p->single);
    assert_ok(axeb_ilu_apply(ilu, p->typed_b, x));
    assert_near(p, x, expected, p->csr.rows, true);

    const char *counts[] = {"1", "2", "2", "3", "16"};
    for (size_t k = 0; k < COUNT(counts); k++) {
        number *in_place = copy_of(p, p->typed_b);
        assert_ok(axeb_set_option(context, "threads", counts[k]));
        assert_ok(axeb_ilu_apply(ilu, in_place, in_place));
        assert_same_bits(p, in_place, x);
        test_free(in_place);
    }
    axeb_ilu_destroy(ilu);
    test_free(expected), test_free(factors), test_free(x);
}

static void check_solve(const problem *p, const axeb_sparse *a, double tolerance) {
    number *x = array(p->csr.rows), *again = array(p->csr.rows);
    axeb_report report = {.size = sizeof report};
    assert_ok(axeb_sparse_solve(a, p->typed_b, NULL, x, &report));
    assert_ok(axeb_sparse_solve(a, p->typed_b, NULL, again, NULL));
    assert_same_bits(p, x, again);
    assert_int_equal(report.restarts, 0); /* which would hide a wrong product or sum */

    double residual = 0, reference = 0;
    for (int64_t i = 0; i < p->csr.rows; i++) {
        number r = p->b[i];
        for (int64_t e = p->offsets[i]; e < p->offsets[i + 1]; e++)
            r -= p->a[e] * element(p, x, p->columns[e]);
        residual = hypot(residual, cabs(r)), reference = hypot(reference, cabs(p->b[i]));
    }
    assert_true(residual <= 1.01 * tolerance * reference);
    test_free(x), test_free(again);
}

static axeb_context *new_context(const char *path, const char *threads) {
    axeb_context *context = NULL;
    setenv("AXEB_CPU_PATH", path, 1);
    assert_ok(axeb_context_create(&context));
    assert_ok(axeb_set_option(context, "device", "cpu"));
    assert_ok(axeb_set_option(context, "threads", threads));
    assert_ok(axeb_set_option(context, "method", "bicgstab"));
    assert_ok(axeb_set_option(context, "precond", "ilu0"));
    return context;
}

static void check(const problem *p, const char *path, const char *threads) {
    axeb_context *context = new_context(path, threads);
    axeb_sparse *a = NULL;
    assert_ok(axeb_sparse_create(context, &p->csr, &a));
    for (int which = AXEB_LOWER; which <= AXEB_UNIT_UPPER; which++)
        check_triangle(p, a, (axeb_triangle)which);
    check_solve(p, a, p->single ? 1e-5 : 1e-8);
    check_ilu(p, context, a);
    axeb_sparse_destroy(a);
    axeb_context_destroy(context);
}

static void check_every_type(pattern *distances, int64_t rows) {
    for (int type = AXEB_FLOAT; type <= AXEB_COMPLEX_DOUBLE; type++) {
        problem p = new_problem(distances, rows, (axeb_type)type);
        check(&p, "auto", "1"), check(&p, "auto", "2"), check(&p, "auto", "7");
        check(&p, "portable", "3");
        free_problem(&p);
    }
}

/* ---- Tests ---- */

static void stencils_are_right_and_repeatable(void **state) {
    (void)state;
    check_every_type(stencil, 50021);
}

static void ragged_and_long_rows_are_right_and_repeatable(void **state) {
    (void)state;
    check_every_type(ragged, 50009);
}

static void one_triangle_may_be_shared_and_the_other_not(void **state) {
    (void)state;
    check_every_type(lopsided, 98305);
}

static void runs_of_rows_are_right_with_and_without_links(void **state) {
    (void)state;
    check_every_type(unlinked, 53003);
    check_every_type(flat, 301L * 111);
}

/* A product that lost the last digits of a value would cost a restart. */
static void products_lose_no_digit_however_values_are_held(void **state) {
    (void)state;
    for (int k = 0; k < 16; k++) {
        digits kind = k % 4 ? (digits)(k % 4) : LIKE_ROWS;
        axeb_type type = k / 4 % 2 ? AXEB_COMPLEX_DOUBLE : AXEB_DOUBLE;
        problem p = problem_with(kind, k / 8 ? ragged : stencil, 50021, type);
        axeb_context *context = new_context(k % 4 ? "auto" : "portable", "2");
        axeb_sparse *a = NULL;
        assert_ok(axeb_set_option(context, "rtol", "1e-14"));
        assert_ok(axeb_sparse_create(context, &p.csr, &a));
        check_solve(&p, a, 1e-14);
        axeb_sparse_destroy(a);
        axeb_context_destroy(context);
        free_problem(&p);
    }
}

/* So many threads make more blocks than may be under way at once. */
static void many_threads_follow_dependencies_across_the_whole_matrix(void **state) {
    (void)state;
    problem p = new_problem(ragged, 400009, AXEB_DOUBLE);
    check(&p, "auto", "64");
    free_problem(&p);
}

static void allocator_can_change_once_the_handles_are_gone(void **state) {
    (void)state;
    problem p = new_problem(stencil, 10, AXEB_DOUBLE);
    axeb_context *context = new_context("auto", "1");
    axeb_sparse *a = NULL;
    assert_ok(axeb_sparse_create(context, &p.csr, &a));
    axeb_sparse_destroy(a);
    assert_ok(axeb_set_allocator(context, AXEB_HOST, NULL));
    axeb_context_destroy(context);
    free_problem(&p);
}

static void *allocate_unless_due(void *countdown, size_t bytes) {
    return --*(int *)countdown == 0 ? NULL : malloc(bytes);
}

static void release(void *countdown, void *block, size_t bytes) {
    (void)countdown, (void)bytes;
    free(block);
}

static void threaded_set_up_survives_each_refused_allocation(void **state) {
    (void)state;
    problem p = new_problem(stencil, 50021, AXEB_DOUBLE);
    number *x = array(p.csr.rows);
    axeb_context *context = new_context("auto", "2");
    int countdown = 0;
    for (int refused = 1; countdown <= 0; refused++) {
        axeb_sparse *a = NULL;
        countdown = refused;
        /* This fails if the turn before leaked. */
        assert_ok(axeb_set_allocator(context, AXEB_HOST,
                                     &(axeb_allocator){allocate_unless_due, release, &countdown}));
        axeb_status status = axeb_sparse_create(context, &p.csr, &a);
        status = status ? status : axeb_sparse_solve(a, p.typed_b, NULL, x, NULL);
        assert_int_equal(status, countdown <= 0 ? AXEB_OUT_OF_MEMORY : AXEB_OK);
        axeb_sparse_destroy(a);
    }
    axeb_context_destroy(context);
    test_free(x);
    free_problem(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stencils_are_right_and_repeatable),
        cmocka_unit_test(ragged_and_long_rows_are_right_and_repeatable),
        cmocka_unit_test(one_triangle_may_be_shared_and_the_other_not),
        cmocka_unit_test(runs_of_rows_are_right_with_and_without_links),
        cmocka_unit_test(products_lose_no_digit_however_values_are_held),
        cmocka_unit_test(many_threads_follow_dependencies_across_the_whole_matrix),
        cmocka_unit_test(allocator_can_change_once_the_handles_are_gone),
        cmocka_unit_test(threaded_set_up_survives_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
