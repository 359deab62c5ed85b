/* Calls on a stream that is being captured into a CUDA graph. */
#include "dense_suite.h"
#include "suite.h"

static void *end_capture(void) {
    return defer(gpu_graph_destroy, gpu_capture_end(test.stream));
}

static void check_replays(matrix a) {
    axeb_sparse *imported = import(a);
    axeb_triangular *lower = new_triangular(imported, AXEB_LOWER);
    axeb_ilu *ilu = factored(imported);
    void *b = blank_array(a.rows), *product = blank_array(a.rows);
    void *x = blank_array(a.rows), *z = blank_array(a.rows);

    gpu_capture_begin(test.stream);
    assert_ok(axeb_sparse_multiply(imported, NULL, b, NULL, product));
    assert_ok(axeb_triangular_solve(lower, b, x));
    assert_ok(axeb_ilu_apply(ilu, b, z));
    void *graph = end_capture();

    for (int seed = 0; seed < 3; seed++) {
        vector given = random_vector(a.rows, seed);
        write_array(b, given);
        gpu_graph_launch(graph, test.stream);
        assert_true(same_bits(product, multiplied(imported, given), a.rows));
        assert_true(same_bits(z, applied(ilu, given), a.rows));
        assert_ok(axeb_triangular_solve(lower, b, b));
        assert_true(same_bits(x, b, a.rows));
    }
}

TEST(graphs_replay_products_and_sweeps, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    for_each_pattern(check_replays);
    check_replays(grid(70, 70, 70, false));
}

#define assert_not_captured(call) assert_fails(call, AXEB_BAD_ARGUMENT, "captured into a graph")

TEST(graphs_outlast_the_sparse_calls_they_refuse, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    matrix a = convection(23);
    vector given = random_vector(a.rows, 1);
    axeb_csr csr = csr_of(a);
    axeb_sparse *imported = import(a), *unmade = NULL;
    axeb_ilu *ilu = analysed(imported);
    axeb_solver *solver = new_solver(imported);
    void *b = array_of(given), *x = blank_array(a.rows);

    gpu_capture_begin(test.stream);
    assert_not_captured(axeb_sparse_create(test.context, &csr, &unmade));
    assert_not_captured(axeb_ilu_factor(ilu));
    assert_not_captured(axeb_solver_solve(solver, b, NULL, x, NULL));
    assert_not_captured(axeb_sparse_multiply(imported, NULL, host_array(given), NULL, x));
    assert_ok(axeb_sparse_multiply(imported, NULL, b, NULL, x));
    gpu_graph_launch(end_capture(), test.stream);

    assert_close(x, times(a, given));
    assert_solved(solve_with(solver, given), a, given);
}

static void check_dense_refusal(void) {
    dense a = random_dense(70, 70, 1), b = random_dense(a.rows, 1, 2);
    axeb_dense *lu = placed(a), *x = placed(b), *r = placed(a);
    axeb_pivots *pivots = placed_pivots(NULL, a.rows, PLAINLY);
    int *info = place(&(int){0}, sizeof(int));

    gpu_capture_begin(test.stream);
    assert_not_captured(axeb_gesv(test.context, lu, pivots, x, info));
    assert_not_captured(axeb_qr(test.context, lu, lu, r));
    end_capture();

    assert_ok(axeb_gesv(test.context, lu, pivots, x, info));
    assert_flawless(flaw_in_solution(copy_of(*x), AXEB_PLAIN, a, b));
}

TEST(graphs_outlast_the_dense_calls_they_refuse, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    check_dense_refusal(); /* before the context has opened its GPU */
    check_dense_refusal();
}
