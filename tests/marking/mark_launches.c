/* Puts an NVTX range around the launches that racecheck is to check: those of axeb's kernels with
 * shared memory. The tool takes 5 ms or more for each, and next to nothing for the others.
 *
 * AXEB_TEST_SAMPLE=N marks only launches 1, N, N^2 and so on of each kernel in each test.
 * AXEB_TEST_BLOCKS=N marks none with more blocks than that.
 */
#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../suite/asking.h"

/* The tool is so slow on a cluster that each of its blocks counts for several. */
enum { MOST_KERNELS = 4096, CLUSTER_WEIGHT = 16 };

extern int tests_begun; /* in suite/main.c */

typedef struct tally {
    const void *kernel;
    bool is_wanted;
    int test;
    int64_t count, next;
} tally;

static tally tallies[MOST_KERNELS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_long launches, marks;
static int64_t sample, most_blocks;

__attribute__((constructor)) static void read_settings(void) {
    sample = asked_for("AXEB_TEST_SAMPLE", 1);
    most_blocks = asked_for("AXEB_TEST_BLOCKS", INT64_MAX);
}

__attribute__((destructor)) static void report(void) {
    printf("marked %ld of %ld launches with shared memory\n", (long)marks, (long)launches);
}

/* The tool does not follow the relay of the sparse triangular solve. */
static bool is_wanted(const void *kernel, const cudaLaunchConfig_t *shape) {
    struct cudaFuncAttributes compiled;
    const char *name = NULL;
    if (cudaFuncGetAttributes(&compiled, kernel) || cudaFuncGetName(&name, kernel))
        return true;
    return compiled.sharedSizeBytes + shape->dynamicSmemBytes > 0 && !strstr(name, "solve_tiles");
}

static tally *tally_of(const void *kernel, const cudaLaunchConfig_t *shape) {
    tally *t = tallies;
    while (t->kernel && t->kernel != kernel)
        if (++t == tallies + MOST_KERNELS)
            abort();
    if (!t->kernel)
        *t = (tally){kernel, .is_wanted = is_wanted(kernel, shape)};
    if (t->test != tests_begun)
        t->test = tests_begun, t->count = t->next = 0;
    return t;
}

static int64_t weight_of(const cudaLaunchConfig_t *shape) {
    int64_t blocks = (int64_t)shape->gridDim.x * shape->gridDim.y * shape->gridDim.z;
    for (unsigned k = 0; k < shape->numAttrs; k++)
        if (shape->attrs[k].id == cudaLaunchAttributeClusterDimension)
            return CLUSTER_WEIGHT * blocks;
    return blocks;
}

static bool is_due(tally *t, const cudaLaunchConfig_t *shape) {
    if (!t->is_wanted)
        return false;
    launches++;
    if (weight_of(shape) > most_blocks || ++t->count < t->next)
        return false;
    t->next = t->count * sample;
    marks++;
    return true;
}

/* The linker's --wrap sends the module's launches here. */
cudaError_t launch(const cudaLaunchConfig_t *shape, const void *kernel,
                   void **arguments) __asm__("__real_cudaLaunchKernelExC");
cudaError_t mark_and_launch(const cudaLaunchConfig_t *shape, const void *kernel,
                            void **arguments) __asm__("__wrap_cudaLaunchKernelExC");

cudaError_t mark_and_launch(const cudaLaunchConfig_t *shape, const void *kernel, void **arguments) {
    pthread_mutex_lock(&lock);
    bool due = is_due(tally_of(kernel, shape), shape);
    pthread_mutex_unlock(&lock);
    if (due)
        nvtxRangePushA("marked");
    cudaError_t error = launch(shape, kernel, arguments);
    if (due)
        nvtxRangePop();
    return error;
}
