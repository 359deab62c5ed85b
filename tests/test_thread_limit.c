/* A process that may start no thread, as at a container's limit, and that has yet to load BLAS. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <axeb/axeb.h>
#include <cmocka.h>

static bool is_at_limit;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
AXEB_API int pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *),
                            void *argument) {
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) = NULL;
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    return is_at_limit ? EAGAIN : create(thread, how, run, argument);
}

static axeb_status factor(axeb_context *context) {
    enum { N = 600 };
    static double values[N * N];
    for (int k = 0; k < N * N; k++)
        values[k] = k % (N + 1) == 0 ? N : 1;
    return axeb_getrf(context, &(axeb_dense){AXEB_DOUBLE, N, N, N, values}, NULL, NULL);
}

static void the_advice_of_the_refusal_works(void **state) {
    (void)state;
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2)
        skip();
    axeb_context *context = NULL;
    assert_int_equal(axeb_context_create(&context), AXEB_OK);
    assert_int_equal(axeb_set_option(context, "device", "cpu"), AXEB_OK);
    assert_int_equal(axeb_set_option(context, "threads", "2"), AXEB_OK);
    is_at_limit = true;
    setenv("OPENBLAS_NUM_THREADS", "2", 1);
    assert_int_equal(factor(context), AXEB_OUT_OF_MEMORY);
    assert_non_null(strstr(axeb_message(context), "OPENBLAS_NUM_THREADS=1"));
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    assert_int_equal(factor(context), AXEB_OK);
    is_at_limit = false;
    axeb_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_advice_of_the_refusal_works)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
