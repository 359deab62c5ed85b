/* Every errand, with each of its allocations refused in turn. */
#include <pthread.h>

#include "errands.h"
#include "intercept.h"

static void sweep(const errand *list, ledger *l) {
    runner *r = new_runner(small_supplies(), NULL);
    int64_t refusals = 0;
    for (const errand *e = list; e->name; e++)
        refusals += sweep_errand(r, e, l, true, NULL);
    assert_at_most(1, refusals);
}

TEST(sweep_refuses_sparse_calls_host_memory, IN_DOUBLE) {
    sweep(sparse_errands, start_intercepting());
}

TEST(sweep_refuses_sparse_calls_gpu_memory, IN_DOUBLE | GPU_ONLY) {
    sweep(sparse_errands, start_counting(AXEB_GPU));
}

TEST(sweep_refuses_dense_calls_host_memory, IN_DOUBLE_TYPES) {
    sweep(dense_errands, start_intercepting());
}

TEST(sweep_refuses_dense_calls_gpu_memory, IN_DOUBLE_TYPES | GPU_ONLY) {
    sweep(dense_errands, start_counting(AXEB_GPU));
}

TEST(sweep_refuses_dense_calls_pinned_memory, IN_DOUBLE | GPU_ONLY | HOST_ARRAYS) {
    sweep(dense_errands, start_counting(AXEB_PINNED));
}

TEST(sweep_refuses_files_and_generators_memory, IN_DOUBLE | HOST_ARRAYS) {
    sweep(file_errands, start_intercepting());
}

/* A context's first call opens its queues. */
static void start_afresh(runner *r) {
    axeb_context *own = r->context;
    r->context = NULL;
    runner_renew_context(r);
    CALL(r, axeb_share_node(r->context));
    CALL(r, axeb_set_allocator(r->context, AXEB_HOST, NULL));
    CALL(r, axeb_set_option(r->context, "device", test.device));
    CALL(r, axeb_wait_for_gpus(r->context));
    axeb_dense a = bring_dense(r, r->has->square), x = bring_sides(r, a.rows);
    CALL(r, axeb_dense_solve(r->context, AXEB_PLAIN, &a, &x, &x, NULL));
    axeb_context_destroy(r->context);
    r->context = own;
}

TEST(sweep_refuses_a_new_context_memory, IN_DOUBLE | NATIVE_ARRAYS) {
    sweep((errand[]){{"a new context", .run = start_afresh}, {0}}, start_intercepting());
}

/* ---- The sweep's own check ---- */

TEST(sweep_counts_the_blocks_that_axeb_holds, IN_DOUBLE | HOST_ARRAYS) {
    axeb_context *context = NULL;
    start_intercepting();
    int64_t before = intercepted_blocks();
    assert_ok(axeb_context_create(&context));
    assert_at_most(before + 1, intercepted_blocks());
    axeb_context_destroy(context);
    assert_equal(intercepted_blocks(), before);
}

/* ---- Threads ---- */

typedef struct outing {
    const supplies *has;
    runner runner;
    uint64_t digests[2];
} outing;

/* OpenMP has a pool for each thread that calls it, so a new one has to start its helpers. */
static void *solve_on_new_thread(void *argument) {
    outing *o = argument;
    runner_start(&o->runner, o->has, "threads=3");
    runner_renew_context(&o->runner);
    refuse_threads(true);
    o->digests[0] = run_errand(&o->runner, errand_named("LU"));
    refuse_threads(false);
    runner_renew_context(&o->runner);
    o->digests[1] = run_errand(&o->runner, errand_named("LU"));
    runner_stop(&o->runner);
    return NULL;
}

TEST(sweep_refuses_threads_and_gets_the_same_bits, IN_DOUBLE | HOST_ARRAYS) {
    outing o = {.has = supplies_of(6, 600)};
    run_errand(new_runner(o.has, "threads=1"), errand_named("LU")); /* BLAS has a pool of its own */
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, solve_on_new_thread, &o), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_unflawed(&o.runner);
    assert_true(o.digests[0] == o.digests[1]);
}
