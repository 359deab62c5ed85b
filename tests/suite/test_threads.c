/* Many threads, each with a context of its own. threads/ runs these under ThreadSanitizer. */
#include <pthread.h>

#include "errands.h"

enum { THREADS = 8 };

typedef struct worker {
    const supplies *has;
    int first; /* errand */
    runner runner;
    uint64_t digests[MOST_ERRANDS];
} worker;

static int errand_count(void) {
    int count = 0;
    while (errand_at(count))
        count++;
    return count;
}

static void *work(void *argument) {
    worker *w = argument;
    runner_start(&w->runner, w->has, "threads=1");
    runner_renew_context(&w->runner);
    for (int count = errand_count(), turn = 0; turn < count; turn++) {
        int k = (w->first + turn) % count;
        w->digests[k] = run_errand(&w->runner, errand_at(k));
    }
    runner_stop(&w->runner);
    return NULL;
}

/* Threads start in pairs, so that they meet both in the same code and in different code. */
static worker *work_together(int threads, const supplies *has) {
    assert_at_most(errand_count(), MOST_ERRANDS);
    worker *workers = scratch(threads, sizeof *workers);
    pthread_t running[THREADS];
    for (int k = 0; k < threads; k++) {
        workers[k] = (worker){has, .first = k / 2 * 2 * errand_count() / threads};
        assert_int_equal(pthread_create(&running[k], NULL, work, &workers[k]), 0);
    }
    for (int k = 0; k < threads; k++)
        assert_int_equal(pthread_join(running[k], NULL), 0);
    for (int k = 0; k < threads; k++)
        assert_unflawed(&workers[k].runner);
    return workers;
}

static void check_same_digests(const worker *one, const worker *other) {
    for (int k = 0; errand_at(k); k++) {
        set_subject("%s", errand_at(k)->name);
        assert_flawless(one->digests[k] == other->digests[k] ? NULL : "the bits differ");
    }
}

/* The lone thread comes last, so that it is the eight that load BLAS and the modules. */
TEST(threads_with_a_context_each_get_the_bits_of_one_alone, IN_DOUBLE) {
    const supplies *has = supplies_of(20, 100);
    const worker *together = work_together(THREADS, has);
    const worker *alone = work_together(1, has);
    for (int k = 0; k < THREADS; k++)
        check_same_digests(&together[k], alone);
}

/* At these sizes the CPU shares its work out: by rows, in a pipeline, on lanes, and by lines. */
TEST(threads_of_one_team_share_their_work, IN_DOUBLE | NATIVE_ARRAYS) {
    const char *const names[] = {"CG and Jacobi", "ILU(0)", "refine", "thin QR", "Matrix Market"};
    runner *r = new_runner(supplies_of(232, 520), "threads=3 rtol=1e-2");
    for (size_t k = 0; k < COUNT(names); k++)
        run_errand(r, errand_named(names[k]));
    assert_unflawed(r);
}
