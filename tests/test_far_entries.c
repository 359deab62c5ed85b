/* The CPU's sparse kernels at positions beyond 2^32, without the memory for so many entries. A
 * small matrix lies at the far end of untouched address space, and must give the bits that it gives
 * at the near end. No caller can describe such a matrix, so this calls the back end itself. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

#include "backend.h"
#include "random.h"

#define assert_ok(call) assert_int_equal(call, AXEB_OK)

/* Enough for threads to share. */
enum { ROWS = 60000, MOST_ENTRIES = 7 * ROWS };

static const int64_t far = (INT64_C(1) << 32) + 3;

static void *reserve(int64_t count, size_t size) {
    void *start = mmap(NULL, (size_t)count * size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        skip();
    return start;
}

/* A stencil in its first half, and ragged in its second. */
static csr matrix_at(int64_t first) {
    csr a = {AXEB_DOUBLE,
             ROWS,
             ROWS,
             .offsets = reserve(ROWS + 1, sizeof(int64_t)),
             .columns = reserve(first + MOST_ENTRIES, sizeof(int32_t)),
             .values = reserve(first + MOST_ENTRIES, sizeof(double)),
             .lower = reserve(ROWS, sizeof(int32_t))};
    const int32_t distances[] = {-1600, -40, -1, 0, 1, 40, 1600};
    a.offsets[0] = first;
    for (int32_t i = 0; i < ROWS; i++) {
        for (int k = 0; k < 7; k++) {
            int32_t j = i + distances[k];
            double draw = random_unit(1, 7 * (uint64_t)i + (uint64_t)k);
            if (j < 0 || j >= ROWS || (j != i && i > ROWS / 2 && draw < 0.3))
                continue;
            a.columns[first + a.nnz] = j;
            ((double *)a.values)[first + a.nnz++] = j == i ? 7 + draw : -draw;
            a.lower[i] += j < i;
        }
        a.offsets[i + 1] = first + a.nnz;
    }
    return a;
}

typedef void operation(queue *q, const csr *a, const double *x, double *y);

static void multiply(queue *q, const csr *a, const double *x, double *y) {
    assert_ok(q->backend->multiply(q, a, (scalar){1, 0}, x, (scalar){0, 0}, y));
}

static void residual(queue *q, const csr *a, const double *x, double *y) {
    assert_ok(q->backend->residual(q, a, x, x, y));
}

static void invert_diagonal(queue *q, const csr *a, const double *x, double *y) {
    (void)x;
    assert_ok(q->backend->invert_diagonal(q, a, y, &(value_faults){0}));
}

/* Each row's entries stand for duplicates of one. */
static void add_duplicates(queue *q, const csr *a, const double *x, double *y) {
    (void)x;
    merge m = {a->offsets, reserve(a->offsets[ROWS], sizeof(int64_t))};
    for (int64_t p = a->offsets[0]; p < a->offsets[ROWS]; p++)
        m.sources[p] = p;
    assert_ok(q->backend->merge_values(q, &(csr){a->type, .nnz = ROWS}, &m, a->values, y));
}

static void packed_product(queue *q, const csr *a, const double *x, double *y) {
    product *p = NULL;
    assert_ok(q->backend->product_create(q, a, NULL, &p));
    assert_ok(q->backend->product_step(q, p, x, y, &(step){.state = &(recurrence){0}}));
    q->backend->product_destroy(p);
}

static void ilu_solve(queue *q, const csr *a, const double *x, double *y) {
    sweeps *s = NULL;
    assert_ok(q->backend->sweeps_create(q, a, SWEEP_BOTH, &s));
    assert_ok(q->backend->eliminate(q, s, (adjustment){0}, a->values));
    assert_ok(q->backend->sweeps_load(q, s, a->values, false, &(value_faults){0}));
    assert_ok(q->backend->sweeps_solve(q, s, x, y, false, NULL));
    q->backend->sweeps_destroy(s);
}

typedef struct trial {
    operation *run;
} trial;

static void check_far_and_near(void **state) {
    operation *run = ((const trial *)*state)->run;
    message m;
    heap host = {.allocator = host_allocator(), .name = "host", .message = &m};
    queue *q = NULL;
    assert_ok(cpu_driver.open(0, &(queue){.message = &m, .host = &host, .threads = 2}, NULL, &q));

    static double x[ROWS], from_near[ROWS], from_far[ROWS];
    assert_ok(q->backend->randomize(q, AXEB_DOUBLE, ROWS, 2, x));
    memset(from_near, 0, sizeof from_near), memset(from_far, 0xFF, sizeof from_far);
    csr near_matrix = matrix_at(0), far_matrix = matrix_at(far);
    run(q, &near_matrix, x, from_near);
    run(q, &far_matrix, x, from_far);
    q->backend->close(q);
    for (int i = 0; i < ROWS; i++)
        if (from_far[i] != from_near[i])
            fail_msg("row %d is %g, not %g", i, from_far[i], from_near[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        {"product_reaches_far_entries", check_far_and_near, NULL, NULL, &(trial){multiply}},
        {"residual_reaches_far_entries", check_far_and_near, NULL, NULL, &(trial){residual}},
        {"jacobi_reaches_far_entries", check_far_and_near, NULL, NULL, &(trial){invert_diagonal}},
        {"merging_reaches_far_entries", check_far_and_near, NULL, NULL, &(trial){add_duplicates}},
        {"packed_product_reaches_far_entries", check_far_and_near, NULL, NULL,
         &(trial){packed_product}},
        {"ilu_reaches_far_entries", check_far_and_near, NULL, NULL, &(trial){ilu_solve}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
