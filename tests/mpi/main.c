/* The tests of axeb_mpi.h.
 *
 *   AXEB_TEST_DEVICE=cpu|cuda AXEB_TRANSPORT=... mpirun -np 6 test_mpi [PATTERN...] [-PATTERN...]
 *
 * A test is named BEHAVIOUR/TYPE/MEMORY/GRID. In the memory "mixed", every other rank has its
 * arrays on the GPU. Shell patterns choose tests, and with a leading minus leave them out. Grids
 * that need more ranks than there are do not run. It exits with 77 if the device is absent.
 * Tests named sparse_* start with BiCGStab and ILU(0), and the others with no method named.
 */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "choosing.h"
#include "gpu.h"
#include "machine.h"
#include "settings.h"

enum { MOST_BEHAVIOURS = 256, MOST_TRIALS = 8192, EXIT_SKIPPED = 77 };

typedef struct behaviour {
    const char *name;
    void (*body)(void);
    int where;
} behaviour;

typedef enum memory { IN_HOST, IN_GPU, IN_BOTH, MEMORIES } memory;

typedef struct trial {
    char name[128];
    void (*body)(void);
    const setting *setting;
    axeb_type type;
    memory memory;
} trial;

static behaviour behaviours[MOST_BEHAVIOURS];
static size_t behaviour_count;

static trial trials[MOST_TRIALS];
static struct CMUnitTest units[MOST_TRIALS];
static size_t trial_count;

/* A GPU that is shared takes seconds to start a context or a grid, so tests reuse them. */
static fixture common;
static int world_rank;

static bool finished;
static double started;

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

const char *transport_under_test(void) {
    return variable("AXEB_TRANSPORT", "auto");
}

void enrol(const char *name, void (*body)(void), int where) {
    if (behaviour_count == MOST_BEHAVIOURS)
        abort();
    behaviours[behaviour_count++] = (behaviour){name, body, where};
}

/* ---- Running one ---- */

/* The same in whatever company the test runs. */
static uint64_t seed_of(const char *name) {
    uint64_t seed = 0;
    while (*name)
        seed = 31 * seed + (unsigned char)*name++;
    return seed;
}

static void run(void **state) {
    const trial *t = *state;
    test = common;
    test.type = t->type;
    started = MPI_Wtime();
    finished = false;
    if (!take_part(t->setting))
        return;
    begin_together(t->name);
    prepare_for_test(world_rank, seed_of(t->name));
    test.gpu_arrays = t->memory == IN_GPU || (t->memory == IN_BOTH && team.rank % 2);
    for (int k = 0; axeb_option_at(k); k++)
        set_option(axeb_option_at(k)->key, NULL);
    assert_ok(axeb_set_watcher(test.context, NULL, NULL));
    set_option("device", test.device);
    set_option("transport", transport_under_test());
    if (fnmatch("sparse_*", t->name, 0) == 0)
        name_plain_recipe(test.context);
    t->body();
    finished = true;
}

static int clean_up(void **state) {
    (void)state;
    if (team.ranks != MPI_COMM_NULL)
        end_together(finished);
    release_deferred(0);
    alarm(0);
    if (MPI_Wtime() - started > 0.3)
        print_message("%.1f s\n", MPI_Wtime() - started);
    return 0;
}

/* ---- Choosing them ---- */

static bool runs_in(memory m, int where) {
    if (!common.on_gpu)
        return m == IN_HOST && !(where & GPU_ONLY);
    return where & HOST_ARRAYS ? m == IN_HOST : m == IN_GPU || !(where & NATIVE_ARRAYS);
}

static void add_trials(const behaviour *b, const setting *s, char **patterns) {
    const char *memories[] = {"host", "gpu", "mixed"};
    for (axeb_type type = AXEB_FLOAT; type <= AXEB_COMPLEX_DOUBLE; type++)
        for (memory m = IN_HOST; m < MEMORIES; m++) {
            if (trial_count == MOST_TRIALS)
                abort();
            trial *t = &trials[trial_count];
            *t = (trial){.body = b->body, .setting = s, .type = type, .memory = m};
            snprintf(t->name, sizeof t->name, "%s/%c/%s/%s", b->name, "sdcz"[type - AXEB_FLOAT],
                     memories[m], s -> name);
            if (b->where & 1 << type && runs_in(m, b->where) && is_chosen(t->name, patterns))
                units[trial_count++] = (struct CMUnitTest){t->name, run, NULL, clean_up, t};
        }
}

/* ---- Running all ---- */

static int run_all(void) {
    team.stream = common.on_gpu ? gpu_stream_create() : NULL;
    if (axeb_context_create(&common.context) || axeb_set_stream(common.context, team.stream)) {
        fprintf(stderr, "no context: %s\n", axeb_message(common.context));
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    int failures = _cmocka_run_group_tests(common.device, units, trial_count, NULL, NULL) != 0;
    leave_setting();
    axeb_context_destroy(common.context);
    if (team.stream)
        gpu_stream_destroy(team.stream);
    MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%zu tests on %s with transport %s: %s\n", trial_count, common.device,
           transport_under_test(), failures ? "SOME FAILED" : "all passed");
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int choose_and_run(char **patterns) {
    if (common.on_gpu && gpu_absence()) {
        printf("skipped: %s\n", gpu_absence());
        return EXIT_SKIPPED;
    }
    for (const setting *s = settings; s->name; s++)
        for (const behaviour *b = behaviours; b < behaviours + behaviour_count; b++)
            if (suits(s, b->where))
                add_trials(b, s, patterns);
    if (trial_count > 0)
        return run_all();
    printf("no test matches\n");
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    int threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    /* Rank 0 shows the progress, and every rank its failures. */
    if (world_rank > 0 && !freopen("/dev/null", "w", stdout))
        abort();
    common.on_gpu = strcmp(variable("AXEB_TEST_DEVICE", "cpu"), "cuda") == 0;
    common.device = common.on_gpu ? "cuda:0" : "cpu";
    prepare_machine(world_rank);
    int code = choose_and_run(argv + 1);
    fflush(stdout);
    MPI_Finalize();
    return code;
}
