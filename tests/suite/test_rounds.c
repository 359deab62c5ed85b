/* Contexts and handles that come and go leave nothing behind. AXEB_TEST_ROUNDS sets how often. */
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "errands.h"
#include "gpu.h"
#include "intercept.h"

enum { BLOCKS, HEAP, RESIDENT, FILES, THREADS, GPU, HOLDINGS };

static const char *const names[HOLDINGS] = {"axeb's blocks", "the heap", "the resident size",
                                            "open files",    "threads",  "the GPU's memory"};

typedef struct holdings {
    int64_t of[HOLDINGS];
} holdings;

static int64_t entries_in(const char *name) {
    DIR *folder = opendir(name);
    int64_t count = 0;
    assert_non_null(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int64_t resident_bytes(void) {
    char line[128] = "", *second = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_true(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    strtol(line, &second, 10);
    return strtol(second, NULL, 10) * sysconf(_SC_PAGESIZE);
}

/* Free pages of the heap are given back first. */
static holdings measure(void) {
    if (test.on_gpu)
        gpu_wait(test.stream);
    malloc_trim(0);
    struct mallinfo2 heap = mallinfo2();
    return (holdings){{[BLOCKS] = intercepted_blocks(),
                       [HEAP] = (int64_t)(heap.uordblks + heap.hblkhd),
                       [RESIDENT] = resident_bytes(),
                       [FILES] = entries_in("/proc/self/fd"),
                       [THREADS] = entries_in("/proc/self/task"),
                       [GPU] = test.on_gpu ? -gpu_free_bytes() : 0}};
}

/* The slack is for the caches of malloc() and of CUDA. */
static const char *flaw_in_growth(holdings before, holdings after) {
    const int64_t slack[HOLDINGS] = {[HEAP] = test.on_gpu ? 1 << 20 : 1 << 18,
                                     [RESIDENT] = test.on_gpu ? 16 << 20 : 2 << 20,
                                     [GPU] = 8 << 20};
    for (int k = 0; k < HOLDINGS; k++)
        if (after.of[k] - before.of[k] > slack[k])
            return flaw("%s grew by %ld", names[k], after.of[k] - before.of[k]);
    return NULL;
}

/* A GPU takes many milliseconds to start a context, so one serves several rounds there. */
static void make_rounds(runner *r, int64_t rounds) {
    int64_t rounds_a_context = test.on_gpu ? 25 : 1;
    int k = 0;
    for (int64_t round = 0; round < rounds; round++) {
        if (round % rounds_a_context == 0)
            runner_renew_context(r);
        run_errand(r, errand_at(k));
        k = errand_at(k + 1) ? k + 1 : 0;
    }
    axeb_context_destroy(r->context);
    r->context = NULL;
    assert_unflawed(r);
}

TEST(freed_contexts_and_handles_leave_nothing_in_many_rounds, IN_DOUBLE) {
    const char *asked = getenv("AXEB_TEST_ROUNDS");
    int64_t rounds = asked ? size_asked_for("AXEB_TEST_ROUNDS") : test.on_gpu ? 2500 : 10000;
    runner *r = new_runner(small_supplies(), NULL);
    r->context = NULL;
    start_intercepting();
    make_rounds(r, 4 * (int64_t)MOST_ERRANDS);
    holdings before = measure();
    make_rounds(r, rounds);
    holdings after = measure();
    for (int k = 0; k < HOLDINGS; k++)
        print_message("%s: %+ld\n", names[k], after.of[k] - before.of[k]);
    assert_flawless(flaw_in_growth(before, after));
}

TEST(freed_rounds_would_show_a_leak, IN_DOUBLE | HOST_ARRAYS) {
    holdings before = measure();
    FILE *file = tmpfile();
    assert_flaw(flaw_in_growth(before, measure()), "open files");
    fclose(file);
    scratch(4, 1 << 20);
    assert_flaw(flaw_in_growth(before, measure()), "the heap");
}
