/* The caller's allocator, and memory that runs out. */
#include <stdlib.h>

#include "ledger.h"
#include "mapping.h"
#include "suite.h"

/* Makes every kind of handle and uses it, up to the first failure. It ends with A x = b solved. */
static axeb_status use_everything(const axeb_csr *csr, const void *b, void *x) {
    axeb_sparse *a = NULL;
    axeb_triangular *triangular = NULL;
    axeb_ilu *ilu = NULL;
    axeb_solver *solver = NULL;
    axeb_status status = axeb_sparse_create(test.context, csr, &a);
    status = status ? status : axeb_sparse_multiply(a, NULL, b, NULL, x);
    status = status ? status : axeb_triangular_create(a, AXEB_UPPER, &triangular);
    status = status ? status : axeb_triangular_solve(triangular, b, x);
    status = status ? status : axeb_ilu_analyse(a, &ilu);
    status = status ? status : axeb_ilu_refactor(ilu, csr->values);
    status = status ? status : axeb_ilu_apply(ilu, b, x);
    status = status ? status : axeb_solver_create(a, &solver);
    status = status ? status : axeb_solver_solve(solver, b, x, x, NULL);
    status = status ? status : axeb_sparse_set_values(a, csr->values);
    status = status ? status : axeb_solver_solve(solver, b, NULL, x, NULL);
    axeb_solver_destroy(solver);
    axeb_ilu_destroy(ilu);
    axeb_triangular_destroy(triangular);
    axeb_sparse_destroy(a);
    return status;
}

static axeb_status consume_a_matrix(void *csr) {
    axeb_sparse *a = NULL;
    axeb_ilu *ilu = NULL;
    axeb_status status = axeb_sparse_create(test.context, csr, &a);
    status = status ? status : axeb_ilu_consume(a, &ilu);
    axeb_ilu_destroy(ilu);
    return status;
}

TEST(matrix_is_consumed_whichever_allocation_is_refused, IN_DOUBLE) {
    axeb_csr csr = csr_of(scrambled(convection(6)));
    for (int space = AXEB_HOST; space <= (int)device_space(); space++)
        refuse_each_allocation((axeb_space)space, consume_a_matrix, &csr);
}

typedef struct system_arrays {
    const char *precond;
    axeb_csr csr;
    void *b, *x;
} system_arrays;

static axeb_status use_everything_on(void *argument) {
    const system_arrays *s = argument;
    set_option("method", "bicgstab");
    set_option("precond", s->precond);
    return use_everything(&s->csr, s->b, s->x);
}

static void check_refusals(axeb_space space, const char *precond) {
    matrix a = convection(6);
    vector b = random_vector(a.rows, 1);
    system_arrays s = {precond, csr_of(scrambled(a)), array_of(b), blank_array(a.rows)};
    refuse_each_allocation(space, use_everything_on, &s);
    assert_at_most(residual(a, b, read_array(s.x, a.rows)), default_rtol() * norm(b));
}

TEST(each_refused_allocation_is_reported_and_leaks_nothing, IN_DOUBLE) {
    for (int space = AXEB_HOST; space <= (int)device_space(); space++)
        check_refusals((axeb_space)space, "ilu0");
    check_refusals(device_space(), "jacobi");
}

TEST(solver_works_again_after_a_refused_allocation, IN_DOUBLE) {
    name_plain_recipe(test.context);
    matrix a = convection(6);
    vector b = random_vector(a.rows, 1);
    ledger *l = start_counting(device_space());
    axeb_sparse *imported = import(a);
    for (int64_t later = 1; l->calls >= l->refused_call; later++) {
        size_t mark = mark_deferred();
        axeb_solver *solver = new_solver(imported);
        l->refused_call = l->calls + later;
        outcome o = solve_with(solver, b);
        assert_solved(l->calls >= l->refused_call ? solve_with(solver, b) : o, a, b);
        release_deferred(mark);
    }
}

static void check_solve(trial t) {
    assert_solved(solve(t.a, t.b), t.a, t.b);
}

TEST(memory_use_is_what_the_allocator_gave, IN_ALL_TYPES) {
    ledger *l = start_counting(device_space());
    for_each_solver(check_solve);
    import(banded(100, 1));

    int64_t peak = -1;
    assert_ok(axeb_wait(test.context));
    assert_ok(axeb_memory_use(test.context, l->space, NULL, &peak));
    assert_int_equal(bytes_held(device_space()), l->bytes);
    assert_int_equal(peak, l->peak_bytes);
    assert_in_range(l->bytes, 298 * type_size(), peak - 1);
}

TEST(freed_memory_can_be_given_back_beside_live_handles, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    matrix small = convection(10);
    vector b = random_vector(small.rows, 1);
    axeb_solver *solver = new_solver(import(small));
    axeb_csr large = csr_of(grid(100, 100, 100, false));
    axeb_sparse *a = NULL;
    assert_ok(axeb_sparse_create(test.context, &large, &a));
    int64_t held = bytes_held(device_space());
    axeb_sparse_destroy(a);
    assert_ok(axeb_wait(test.context));

    int64_t before = gpu_free_bytes();
    assert_ok(axeb_trim_memory(test.context));
    assert_at_most((double)held / 2, gpu_free_bytes() - before);
    assert_solved(solve_with(solver, b), small, b);
}

static void *refuse_large(void *largest, size_t bytes) {
    if (bytes < 1 << 20)
        return malloc(bytes);
    *(size_t *)largest = bytes;
    return NULL;
}

static void release_small(void *largest, void *block, size_t bytes) {
    (void)largest, (void)bytes;
    free(block);
}

/* The first large request is for the columns. A count cut to 32 bits would be small. */
TEST(import_asks_for_the_bytes_of_more_than_2_to_the_32_entries, IN_DOUBLE | HOST_ARRAYS) {
    size_t *asked = scratch(1, sizeof *asked);
    test.context = new_context(NULL);
    set_option("device", "cpu");
    assert_ok(axeb_set_allocator(test.context, AXEB_HOST,
                                 &(axeb_allocator){refuse_large, release_small, asked}));
    int64_t nnz = (INT64_C(1) << 32) + 4, offsets[] = {0, nnz};
    void *entries = untouched_memory((size_t)nnz * sizeof(double));
    axeb_csr csr = {test.type, 0, 64, 32, 1, 1, nnz, offsets, entries, entries};
    axeb_sparse *a = NULL;
    assert_fails(axeb_sparse_create(test.context, &csr, &a), AXEB_OUT_OF_MEMORY, "1.718e+04 MB");
    assert_equal((int64_t)*asked, nnz * (int64_t)sizeof(int32_t));
}

TEST(allocator_cannot_change_while_memory_is_held, IN_DOUBLE) {
    import(banded(3, 1));
    assert_fails(draw_on(&(ledger){.space = device_space()}), AXEB_BAD_ARGUMENT, "");
}

TEST(null_restores_axebs_own_allocator, IN_DOUBLE) {
    ledger *l = start_counting(device_space());
    assert_ok(axeb_set_allocator(test.context, l->space, NULL));
    import(banded(3, 1));
    assert_true(bytes_held(device_space()) > 0 && l->calls == 0);
}

TEST(time_steps_hold_no_more_memory_than_the_first, IN_DOUBLE) {
    name_plain_recipe(test.context);
    matrix a = convection(23);
    vector b = random_vector(a.rows, 1);
    axeb_sparse *imported = import(a);
    axeb_solver *solver = new_solver(imported);
    int64_t held[4];
    for (size_t step = 0; step < COUNT(held); step++) {
        assert_ok(axeb_sparse_set_values(imported, array_of(a.values)));
        assert_solved(solve_with(solver, b), a, b);
        held[step] = bytes_held(device_space());
        assert_int_equal(held[step], held[0]);
    }
}
