/* The calls for a layer inside another program, and factors that outlive their matrix. */
#include "ledger.h"
#include "suite.h"

static axeb_status consume(matrix a, axeb_ilu **ilu) {
    axeb_csr csr = csr_of(a);
    axeb_sparse *imported = NULL;
    assert_ok(axeb_sparse_create(test.context, &csr, &imported));
    axeb_status status = axeb_ilu_consume(imported, ilu);
    defer(destroy_ilu, *ilu);
    return status;
}

TEST(consumed_matrix_leaves_the_same_factors_in_less_memory, IN_ALL_TYPES) {
    matrix a = scrambled(ragged(700, false));
    vector r = random_vector(a.rows, 1);
    axeb_ilu *lean = NULL;
    assert_ok(consume(a, &lean));
    int64_t lean_bytes = bytes_held(device_space());
    axeb_sparse *imported = import(a);
    int64_t matrix_bytes = bytes_held(device_space()) - lean_bytes;
    axeb_ilu *whole = factored(imported);
    int64_t whole_bytes = bytes_held(device_space()) - lean_bytes - matrix_bytes;

    assert_true(same_bits(applied(lean, r), applied(whole, r), a.rows));
    assert_true(lean_bytes < whole_bytes);
}

TEST(factors_of_a_consumed_matrix_can_only_be_applied, IN_DOUBLE) {
    matrix a = banded(5, 1);
    vector r = random_vector(a.rows, 1);
    void *values = array_of(a.values);
    axeb_ilu *ilu = NULL;
    set_option("factor-precision", "double");
    assert_ok(consume(a, &ilu));
    assert_fails(axeb_ilu_factor(ilu), AXEB_BAD_ARGUMENT, "only be applied");
    assert_fails(axeb_ilu_refactor(ilu, values), AXEB_BAD_ARGUMENT, "only be applied");
    assert_fails(axeb_ilu_factors(ilu, values), AXEB_BAD_ARGUMENT, "only be applied");
    assert_close(applied(ilu, r), lu_solve(ilu0(a), r));
}

TEST(matrix_is_consumed_at_a_zero_pivot_too, IN_DOUBLE) {
    axeb_ilu *ilu = NULL;
    assert_fails(consume(MATRIX(2, 1, 1, 1, 1), &ilu), AXEB_ZERO_PIVOT, "row 1 (numerical");
    assert_fails(consume(MATRIX(2, GAP, 1, 1, 1), &ilu), AXEB_ZERO_PIVOT, "row 0 (structural");
    assert_null(ilu);
    assert_equal(bytes_held(device_space()), 0);
}

TEST(arrays_are_located_and_copied_between_memories, IN_DOUBLE) {
    vector x = random_vector(100, 1);
    size_t bytes = (size_t)x.length * type_size();
    void *first = blank_array(x.length), *second = blank_array(x.length), *host = scratch(1, bytes);
    assert_ok(axeb_copy(test.context, first, host_array(x), bytes));
    assert_ok(axeb_copy(test.context, second, first, bytes));
    assert_ok(axeb_copy(test.context, host, second, bytes));
    assert_exact(host, x);
    assert_fails(axeb_copy(test.context, host, NULL, bytes), AXEB_BAD_ARGUMENT, "from is NULL");

    int gpu = -2;
    assert_ok(axeb_locate(test.context, first, &gpu));
    assert_equal(gpu, test.gpu_arrays ? 0 : -1);
}
