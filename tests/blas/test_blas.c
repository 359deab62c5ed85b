/* axeb heeds how OpenBLAS says it was built. A process loads one BLAS, so each test forks. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "stand_in.h"

enum { N = 100, FAILED = 99, BRIEFLY = 300, LONG = 30000 };

/* The identity needs no product to be right. */
static void *factor_identity(void *unused) {
    (void)unused;
    double *values = calloc((size_t)N * N, sizeof *values);
    int32_t pivots[N];
    axeb_context *context = NULL;
    for (int k = 0; values && k < N; k++)
        values[k + k * N] = 1;
    if (axeb_context_create(&context) || axeb_set_option(context, "device", "cpu") ||
        axeb_getrf(context, &(axeb_dense){AXEB_DOUBLE, N, N, N, values}, &(axeb_pivots){32, pivots},
                   NULL))
        _exit(FAILED);
    axeb_context_destroy(context);
    free(values);
    return NULL;
}

static int exit_code_of(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}

/* How many of two threads were inside BLAS at once. */
static int callers_of(const char *configuration, int patience_ms) {
    pid_t child = fork();
    if (child != 0)
        return exit_code_of(child);
    pthread_t other;
    stand_in_pose(configuration, patience_ms);
    if (pthread_create(&other, NULL, factor_identity, NULL) != 0)
        _exit(FAILED);
    factor_identity(NULL);
    pthread_join(other, NULL);
    _exit(stand_in_most_callers());
}

static void a_build_with_threads_or_locks_takes_several_callers(void **state) {
    (void)state;
    assert_int_equal(callers_of("OpenBLAS Zen MAX_THREADS=64", LONG), 2);
    assert_int_equal(callers_of("OpenBLAS USE_LOCKING Zen SINGLE_THREADED", LONG), 2);
}

static void a_build_with_neither_takes_one(void **state) {
    (void)state;
    assert_int_equal(callers_of("OpenBLAS Zen SINGLE_THREADED", BRIEFLY), 1);
}

/* The system's libblas.so.3 may lead back to the stand-in, and then no BLAS is left. */
static void a_build_with_wide_integers_is_never_called(void **state) {
    (void)state;
    int callers = callers_of("OpenBLAS USE64BITINT Zen MAX_THREADS=64", BRIEFLY);
    assert_true(callers == 0 || callers == FAILED);
}

static void a_forked_child_does_not_wait_for_a_caller_that_it_lacks(void **state) {
    (void)state;
    pid_t parent = fork();
    if (parent == 0) {
        pthread_t inside;
        stand_in_pose("OpenBLAS Zen SINGLE_THREADED", LONG);
        if (pthread_create(&inside, NULL, factor_identity, NULL) != 0)
            _exit(FAILED);
        while (stand_in_most_callers() == 0)
            usleep(1000);
        pid_t child = fork();
        if (child != 0)
            _exit(exit_code_of(child));
        alarm(LONG / 1000);
        factor_identity(NULL);
        _exit(0);
    }
    assert_int_equal(exit_code_of(parent), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_with_threads_or_locks_takes_several_callers),
        cmocka_unit_test(a_build_with_neither_takes_one),
        cmocka_unit_test(a_build_with_wide_integers_is_never_called),
        cmocka_unit_test(a_forked_child_does_not_wait_for_a_caller_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
