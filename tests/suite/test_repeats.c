/* The same bits in every run, also while others keep the device busy. AXEB_TEST_RUNS sets how many
 * there are. */
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "asking.h"
#include "errands.h"

/* Kernels then take many blocks of a GPU, or several threads. */
static const char options[] = "threads=2 rtol=1e-3";

static const supplies *large_supplies(void) {
    return test.on_gpu ? supplies_of(256, 2100) : supplies_of(232, 300);
}

/* ---- Rivals ---- */

static void keep_busy(runner *r) {
    run_errand(r, errand_named("gesv"));
    run_errand(r, errand_named("a triangle"));
}

typedef struct rival {
    const supplies *has;
    runner runner;
    pthread_t thread;
    atomic_bool must_stop;
    pid_t process;
    int line; /* to the process, which stops when it closes */
} rival;

static void *be_rival_thread(void *argument) {
    rival *other = argument;
    runner_start(&other->runner, other->has, "threads=1");
    runner_renew_context(&other->runner);
    while (!other->must_stop && !other->runner.flaw[0])
        keep_busy(&other->runner);
    runner_stop(&other->runner);
    return NULL;
}

static void stop_thread(void *argument) {
    rival *other = argument;
    other->must_stop = true;
    pthread_join(other->thread, NULL);
    assert_unflawed(&other->runner);
}

/* With its arrays on a GPU it has a stream of its own. */
static void start_rival_thread(const supplies *has) {
    rival *other = scratch(1, sizeof *other);
    other->has = has;
    assert_int_equal(pthread_create(&other->thread, NULL, be_rival_thread, other), 0);
    defer(stop_thread, other);
}

/* The process that start_rival_process() starts. */
TEST(repeats_have_this_for_a_rival, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    size_asked_for("AXEB_TEST_RIVAL");
    runner *r = new_runner(large_supplies(), options);
    keep_busy(r);
    assert_int_equal(write(STDIN_FILENO, "", 1), 1);
    while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) == 0)
        keep_busy(r);
    assert_unflawed(r);
}

static void stop_process(void *argument) {
    const rival *other = argument;
    int status = -1;
    close(other->line);
    waitpid(other->process, &status, 0);
    assert_int_equal(status, 0);
}

static void start_rival_process(const supplies *unused) {
    (void)unused;
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    rival *other = scratch(1, sizeof *other);
    char *arguments[] = {"rival", "repeats_have_this_for_a_rival/*", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    setenv("AXEB_TEST_RIVAL", "1", 1);
    int error = posix_spawn(&other->process, "/proc/self/exe", &actions, NULL, arguments, environ);
    unsetenv("AXEB_TEST_RIVAL");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    assert_int_equal(error, 0);
    other->line = ends[0];
    defer(stop_process, other);
    assert_int_equal(read(other->line, &(char){0}, 1), 1);
}

/* ---- The runs ---- */

/* The first run is made alone. Files take no part. */
static void check_repeats(void (*start_rival)(const supplies *)) {
    runner *r = new_runner(large_supplies(), options);
    uint64_t digests[MOST_ERRANDS];
    int count = 0;
    for (; errand_at(count) != file_errands; count++)
        digests[count] = run_errand(r, errand_at(count));
    if (start_rival)
        start_rival(r->has);
    int64_t runs = asked_for("AXEB_TEST_RUNS", 20);
    assert_at_most(2, runs);
    for (int64_t run = 2; run <= runs; run++) {
        set_subject("run %ld", run);
        for (int k = 0; k < count; k++)
            repeat_errand(r, errand_at(k), digests[k]);
        assert_unflawed(r);
    }
}

TEST(repeats_keep_their_bits_alone, IN_DOUBLE | NATIVE_ARRAYS) {
    check_repeats(NULL);
}

TEST(repeats_keep_their_bits_beside_a_busy_thread, IN_DOUBLE | NATIVE_ARRAYS) {
    check_repeats(start_rival_thread);
}

TEST(repeats_keep_their_bits_beside_a_busy_process, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    check_repeats(start_rival_process);
}

TEST(repeats_would_show_one_changed_bit, IN_DOUBLE) {
    const supplies *has = small_supplies();
    runner *r = new_runner(has, NULL);
    uint64_t digest = run_errand(r, errand_named("LU"));
    *(unsigned char *)has->square.values ^= 1;
    repeat_errand(r, errand_named("LU"), digest);
    assert_flaw(r->flaw, "the bits differ");
}
