/* The tests that every back end must pass.
 *
 *   AXEB_TEST_DEVICE=cpu|cuda test_suite [PATTERN...] [-PATTERN...]
 *
 * A test is named BEHAVIOUR/TYPE/MEMORY, with the types s, d, c and z and its arrays in host or gpu
 * memory. Shell patterns choose tests, and with a leading minus leave them out: 'ilu_*' '-*large*'.
 * With --probe it runs none. It exits with 77 if the device is absent.
 */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "choosing.h"
#include "gpu.h"
#include "harness.h"

enum { MOST_VARIANTS = 8192, EXIT_SKIPPED = 77 };

typedef struct variant {
    char name[128];
    void (*body)(void);
    axeb_type type;
    bool gpu_arrays;
} variant;

static variant variants[MOST_VARIANTS];
static size_t variant_count;

__attribute__((visibility("default"))) int tests_begun; /* for marking/ */

static const char *device_under_test(void) {
    const char *device = getenv("AXEB_TEST_DEVICE");
    return device && *device ? device : "cpu";
}

static bool device_is_gpu(void) {
    return strcmp(device_under_test(), "cuda") == 0;
}

static void enrol_in_types(const char *name, void (*body)(void), int where, bool gpu_arrays) {
    for (int type = AXEB_FLOAT; type <= AXEB_COMPLEX_DOUBLE; type++) {
        if (!(where & 1 << type))
            continue;
        if (variant_count == MOST_VARIANTS)
            abort();
        variant *v = &variants[variant_count++];
        *v = (variant){.body = body, .type = (axeb_type)type, .gpu_arrays = gpu_arrays};
        snprintf(v->name, sizeof v->name, "%s/%c/%s", name, "sdcz"[type - AXEB_FLOAT],
                 gpu_arrays ? "gpu" : "host");
    }
}

void enrol(const char *name, void (*body)(void), int where) {
    if (!(where & (device_is_gpu() ? NATIVE_ARRAYS : GPU_ONLY)))
        enrol_in_types(name, body, where, false);
    if (device_is_gpu() && !(where & HOST_ARRAYS))
        enrol_in_types(name, body, where, true);
}

static void run(void **state) {
    const variant *v = *state;
    tests_begun++;
    test = (fixture){.device = device_under_test(),
                     .type = v->type,
                     .on_gpu = device_is_gpu(),
                     .gpu_arrays = v->gpu_arrays};
    test.stream = test.gpu_arrays ? defer(gpu_stream_destroy, gpu_stream_create()) : NULL;
    test.context = new_context(test.stream);
    v->body();
}

static int clean_up(void **state) {
    (void)state;
    release_deferred(0);
    return 0;
}

int main(int argc, char **argv) {
    if (device_is_gpu() && gpu_absence()) {
        printf("skipped: %s\n", gpu_absence());
        return EXIT_SKIPPED;
    }
    if (argc == 2 && strcmp(argv[1], "--probe") == 0)
        return EXIT_SUCCESS;

    /* Otherwise each turn of a sweep gives its pages back, and the next one faults them in. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);

    static struct CMUnitTest tests[MOST_VARIANTS];
    size_t count = 0;
    for (variant *v = variants; v < variants + variant_count; v++)
        if (is_chosen(v->name, argv + 1))
            tests[count++] = (struct CMUnitTest){v->name, run, NULL, clean_up, v};
    if (count == 0) {
        fprintf(stderr, "no test matches\n");
        return EXIT_FAILURE;
    }
    int failures = _cmocka_run_group_tests(device_under_test(), tests, count, NULL, NULL);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
