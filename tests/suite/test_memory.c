/* The caller's allocator, and the memory that a context holds. */
#include <stdlib.h>

#include "ledger.h"
#include "mapping.h"
#include "suite.h"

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

/* An analysis shows in the many arrays that it takes. */
TEST(new_values_repeat_no_analysis, IN_DOUBLE) {
    ledger *l = start_counting(device_space());
    name_plain_recipe(test.context);
    matrix a = convection(23), later = with_diagonal_times(2, a);
    vector b = random_vector(a.rows, 1);
    axeb_sparse *imported = import(a);
    axeb_solver *solver = new_solver(imported);
    int64_t start = l->calls;
    assert_solved(solve_with(solver, b), a, b);
    int64_t at_first = l->calls - start;

    assert_ok(axeb_sparse_set_values(imported, array_of(later.values)));
    start = l->calls;
    assert_solved(solve_with(solver, b), later, b);
    assert_at_most(l->calls - start, (double)at_first / 3);
}
