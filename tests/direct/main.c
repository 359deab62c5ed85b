/* Usage: test_direct cpu|checking|cuda PATTERN */
#include <stdio.h>

#include "checking.h"
#include "module.h"
#include "rig.h"

extern const driver axeb_cuda_driver; /* the checking back end's */

static bool find_real_gpu(void) {
    static const module cuda = {"CUDA back end", "libaxeb_cuda.so", "axeb_cuda_driver", NULL};
    const void *entries = NULL;
    message why;
    if (module_load(cuda, &cpu_driver, &why, &entries) == AXEB_OK)
        gpu_driver = entries;
    return gpu_driver && gpu_driver->count() > 0;
}

int main(int count, char **arguments) {
    enum { SKIPPED = 77 };
    if (count != 3) {
        fputs("usage: test_direct cpu|checking|cuda PATTERN\n", stderr);
        return 2;
    }
    if (strcmp(arguments[1], "cuda") == 0 && !find_real_gpu())
        return SKIPPED;
    if (strcmp(arguments[1], "checking") == 0) {
        checking_restart(1);
        gpu_driver = &axeb_cuda_driver;
    }
    cmocka_set_test_filter(arguments[2]);
    return run_solve_tests() + run_failure_tests() + run_fill_tests() > 0;
}
