/* Threads, streams, and arrays at awkward addresses. */
#include <pthread.h>

#include "dense_suite.h"
#include "suite.h"

typedef struct job {
    axeb_context *context;
    axeb_csr csr;
    void *b, *x;
    axeb_status status;
} job;

static void *work(void *argument) {
    job *j = argument;
    for (int round = 0; round < 5 && j->status == AXEB_OK; round++) {
        axeb_sparse *a = NULL;
        j->status = axeb_sparse_create(j->context, &j->csr, &a);
        j->status = j->status ? j->status : axeb_sparse_solve(a, j->b, NULL, j->x, NULL);
        j->status = j->status ? j->status : axeb_wait(j->context);
        axeb_sparse_destroy(a);
    }
    return NULL;
}

static void run_together(void *(*run)(void *), void *first, void *second) {
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, run, second), 0);
    run(first);
    assert_int_equal(pthread_join(other, NULL), 0);
}

static axeb_context *context_with_its_own_stream(void) {
    return new_context(test.gpu_arrays ? defer(gpu_stream_destroy, gpu_stream_create()) : NULL);
}

static void check_two_threads(void (*choose)(axeb_context *), const matrix matrices[2]) {
    choose(test.context);
    job jobs[2];
    for (int k = 0; k < 2; k++) {
        int64_t n = matrices[k].rows;
        jobs[k] = (job){context_with_its_own_stream(), csr_of(matrices[k]),
                        array_of(random_vector(n, k)), blank_array(n), AXEB_OK};
        choose(jobs[k].context);
    }
    run_together(work, &jobs[0], &jobs[1]);
    for (int k = 0; k < 2; k++) {
        assert_string_equal(jobs[k].status ? axeb_message(jobs[k].context) : "", "");
        assert_exact(jobs[k].x, solve(matrices[k], random_vector(matrices[k].rows, k)).x);
    }
}

TEST(two_contexts_work_from_two_threads, IN_DOUBLE_TYPES) {
    check_two_threads(name_plain_recipe, (matrix[]){grid(30, 30, 30, false), ragged(20000, false)});
}

static void name_direct_solve(axeb_context *context) {
    assert_ok(axeb_set_option(context, "method", "direct"));
}

TEST(direct_solves_work_from_two_threads, IN_DOUBLE) {
    check_two_threads(name_direct_solve, (matrix[]){grid(30, 30, 1, false), convection(25)});
}

typedef struct dense_job {
    axeb_context *context;
    axeb_dense *a, *b, *x;
    axeb_status status;
} dense_job;

static void *dense_work(void *argument) {
    dense_job *j = argument;
    for (int round = 0; round < 3 && j->status == AXEB_OK; round++)
        j->status = axeb_dense_solve(j->context, AXEB_PLAIN, j->a, j->b, j->x, NULL);
    j->status = j->status ? j->status : axeb_wait(j->context);
    return NULL;
}

/* On a GPU, kernels whose blocks wait on each other then share the card. */
TEST(lu_works_in_two_contexts_from_two_threads, IN_DOUBLE) {
    dense a = random_dense(600, 600, 1), b = random_dense(a.rows, 1, 2);
    dense_job jobs[2];
    for (int k = 0; k < 2; k++)
        jobs[k] =
            (dense_job){context_with_its_own_stream(), placed(a), placed(b), placed(b), AXEB_OK};
    run_together(dense_work, &jobs[0], &jobs[1]);
    for (int k = 0; k < 2; k++) {
        assert_string_equal(jobs[k].status ? axeb_message(jobs[k].context) : "", "");
        assert_flawless(flaw_in_solution(copy_of(*jobs[k].x), AXEB_PLAIN, a, b));
    }
    assert_flawless(difference(copy_of(*jobs[0].x), copy_of(*jobs[1].x)));
}

static void check_stream_order(void) {
    name_plain_recipe(test.context);
    set_option("factor-precision", "double");
    matrix a = convection(23), next = revalued(a, 1);
    vector b = random_vector(a.rows, 1);
    void *x = blank_array(a.rows);
    axeb_csr csr = csr_of(a);
    csr.values = arriving_late(a.values);
    axeb_sparse *imported = import_csr(csr);

    assert_ok(axeb_sparse_multiply(imported, NULL, arriving_late(b), NULL, x));
    assert_close(x, times(a, b));
    assert_ok(axeb_sparse_solve(imported, arriving_late(b), NULL, x, NULL));
    assert_exact(x, solve(a, b).x);

    axeb_triangular *lower = new_triangular(imported, AXEB_LOWER);
    assert_ok(axeb_triangular_solve(lower, arriving_late(b), x));
    assert_close(x, substitute(a, AXEB_LOWER, b));

    axeb_ilu *ilu = analysed(imported);
    assert_ok(axeb_ilu_refactor(ilu, arriving_late(next.values)));
    assert_ok(axeb_ilu_apply(ilu, arriving_late(b), x));
    assert_close(x, lu_solve(ilu0(next), b));
}

TEST(work_follows_the_callers_stream, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    check_stream_order();
}

TEST(work_follows_the_default_stream, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    assert_ok(axeb_set_stream(test.context, test.stream = NULL));
    check_stream_order();
}

TEST(handles_move_to_a_new_stream_after_earlier_work, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    name_plain_recipe(test.context);
    void *second = defer(gpu_stream_destroy, gpu_stream_create());
    matrix a = convection(23);
    vector x = random_vector(a.rows, 1);
    axeb_sparse *imported = import(a);
    axeb_solver *solver = new_solver(imported);
    vector expected = solve_with(solver, read_array(multiplied(imported, x), a.rows)).x;

    void *b = blank_array(a.rows), *solution = blank_array(a.rows);
    assert_ok(axeb_sparse_multiply(imported, NULL, arriving_late(x), NULL, b));
    assert_ok(axeb_set_stream(test.context, second));
    assert_ok(axeb_solver_solve(solver, b, NULL, solution, NULL));
    assert_ok(axeb_wait(test.context));
    assert_exact(solution, expected);
    assert_ok(axeb_set_stream(test.context, test.stream));
}

TEST(host_and_gpu_arrays_mix_in_one_call, IN_ALL_TYPES | GPU_ONLY | NATIVE_ARRAYS) {
    matrix a = ragged(700, false);
    vector x = random_vector(a.rows, 1);
    axeb_csr csr = csr_of(a);
    csr.offsets = a.offsets;
    axeb_sparse *imported = import_csr(csr);
    void *on_host = host_array(zeros(a.rows)), *on_gpu = blank_array(a.rows);
    assert_ok(axeb_sparse_multiply(imported, NULL, arriving_late(x), NULL, on_host));
    assert_close(on_host, times(a, x));
    assert_ok(axeb_sparse_multiply(imported, NULL, host_array(x), NULL, on_gpu));
    assert_close(on_gpu, times(a, x));
}

/* x starts one element into its array, and has a neighbour at each end that must survive. */
TEST(vectors_need_only_the_alignment_of_their_elements, IN_ALL_TYPES) {
    name_plain_recipe(test.context);
    matrix a = ragged(1001, false);
    vector padded = random_vector(a.rows + 2, 1), b = {a.rows, padded.at + 1};
    char *array = array_of(padded), *x = array + type_size();
    axeb_sparse *imported = import(a);
    axeb_ilu *ilu = factored(imported);
    vector z = read_array(applied(ilu, b), a.rows), solution = solve(a, z).x;

    assert_ok(axeb_ilu_apply(ilu, x, x));
    assert_ok(axeb_sparse_solve(imported, x, NULL, x, NULL));
    memcpy(b.at, solution.at, (size_t)a.rows * sizeof(number));
    assert_exact(array, padded);
}
