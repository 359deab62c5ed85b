/* Failures for which ScaLAPACK has no code, the log, and the lifetime of grids. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "calls.h"
#include "intercept.h"

enum { ORDER = 9, BLOCK = 2 };

static matrix whole_a, whole_b;
static const part a = {&whole_a, 1, 1, ORDER, ORDER}, b = {&whole_b, 1, 1, ORDER, 2};
static int ipiv[ORDER + BLOCK];
static double tau[ORDER], work[ORDER * ORDER];
static const scratch room = {tau, work, COUNT(work)};

static void on_new_grid(const char *name, void (*test)(void)) {
    if (open_grid((grid_plan){2, 2, 'R'})) {
        begin_case(0, "%s", name);
        layout l = {{ORDER, ORDER}, {BLOCK, BLOCK}, {0, 0}, {0, 0}};
        whole_a = random_matrix(l, 1);
        whole_b = random_matrix(l, 2);
        test();
        free_matrix(&whole_a);
        free_matrix(&whole_b);
    }
    close_grid();
}

static void expect_getrf_fails(part p, int info, const char *words) {
    listen_to_errors();
    expect_equal(call_getrf(OURS, p, ipiv), info);
    expect_one_line(words);
}

static void bad_variable(void) {
    if (is_last_of_grid())
        setenv("AXEB_THREADS", "many", 1);
    expect_getrf_fails(a, -10200, "axeb: pdgetrf: process (1, 1): AXEB_THREADS in the environment");

    /* The last rank holds both entries. */
    listen_to_errors();
    call_swap(OURS, 1, (part){&whole_a, 3, 3, 1, 1}, 1, (part){&whole_a, 4, 4, 1, 1}, 1);
    expect_equal(complaints.aborted, is_last_of_grid());
    expect_one_line("axeb: pdswap: process (1, 1): AXEB_THREADS");

    unsetenv("AXEB_THREADS");
    expect_equal(call_getrf(OURS, a, ipiv), 0);
}

/* It must come first: the environment is read once. */
void test_bad_variable(void) {
    on_new_grid("a bad variable on one rank", bad_variable);
}

static void missing_device(void) {
    expect_getrf_fails(a, -10301, "axeb: pdgetrf: ");
    listen_to_errors();
    expect_equal(call_geqrf(OURS, a, room), -10301);
    expect_one_line("axeb: pdgeqrf: ");
}

void test_missing_device(void) {
    on_new_grid("a GPU that is not there", missing_device);
}

static void expect_getrs_fails(const char *words) {
    matrix before = copy_of(&whole_b);
    listen_to_errors();
    expect_equal(call_getrs(OURS, 'N', a, ipiv, b), -10200);
    expect_one_line(words);
    expect(memcmp(before.values, whole_b.values, before.bytes) == 0);
    free_matrix(&before);
}

static void bad_pivots(void) {
    expect_equal(call_getrf(OURS, a, ipiv), 0);
    if (world.row == 1)
        ipiv[1] = ORDER + 1;
    expect_getrs_fails("axeb: pdgetrs: IPIV's entry for row 4 names no row");
    ipiv[0] = 1 + world.col;
    expect_getrs_fails("row 1 differs between process columns");
}

static rlim_t mapped_bytes(void) {
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    expect(file && fgets(pages, sizeof pages, file) && fclose(file) == 0);
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* The pivots of this matrix take 256 MB. The call ends before it looks at an entry. */
static void no_room_for_pivots(void) {
    enum { VAST = 1 << 26 };
    matrix vast = {.descriptor = {1, world.context, VAST, VAST, 64, 64, 0, 0, VAST}};
    struct rlimit limit;
    expect(getrlimit(RLIMIT_AS, &limit) == 0);
    if (is_last_of_grid())
        expect(setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + VAST, limit.rlim_max}) == 0);
    expect_getrf_fails((part){&vast, 1, 1, VAST, VAST}, -10300, "(1, 1): out of host memory");
    expect(setrlimit(RLIMIT_AS, &limit) == 0);
    expect_equal(call_getrf(OURS, a, ipiv), 0);
}

enum { GETRF, GETRS, GESV, GEQRF, ORGQR, SWAP, ROUTINES };

static struct sweep {
    int routine, refused_call, calls; /* once the last has reached the second, none is refused */
    bool was_refused;
} sweep;

static bool refuses(void *unused) {
    (void)unused;
    return ++sweep.calls == sweep.refused_call && is_last_of_grid();
}

/* A row with a column needs buffers. The last rank holds both, since any other that took part would
 * wait for the end of the job. Its abort stands for `info`. */
static int swap_on_last_rank(side s, matrix *square) {
    call_swap(s, 2, (part){square, 3, 3, 1, 2}, ORDER, (part){square, 7, 8, 2, 1}, 1);
    return sum_over_grid(complaints.aborted) ? -10300 : 0;
}

static int call_routine(side s, matrix *square, matrix *sides) {
    part all = {square, 1, 1, ORDER, ORDER}, x = {sides, 1, 1, ORDER, 2};
    return sweep.routine == GETRF   ? call_getrf(s, all, ipiv)
           : sweep.routine == GETRS ? call_getrs(s, 'T', all, ipiv, x)
           : sweep.routine == GESV  ? call_gesv(s, all, ipiv, x)
           : sweep.routine == GEQRF ? call_geqrf(s, all, room)
           : sweep.routine == ORGQR ? call_orgqr(s, all, ORDER, room)
                                    : swap_on_last_rank(s, square);
}

/* The call is the grid's first. It may also do without what was refused. */
static void refuse_one_allocation(void) {
    begin_case(0, "allocation %d refused in routine %d", sweep.refused_call, sweep.routine);
    if (sweep.routine == GETRS || sweep.routine == ORGQR)
        expect((sweep.routine == GETRS ? call_getrf(THEIRS, a, ipiv)
                                       : call_geqrf(THEIRS, a, room)) == 0);
    matrix square = copy_of(&whole_a), sides = copy_of(&whole_b);
    sweep.calls = 0;
    listen_to_errors();
    int info = call_routine(OURS, &square, &sides);
    expect_lines(info != 0, "memory");
    sweep.was_refused = sum_over_grid(is_last_of_grid() && sweep.calls >= sweep.refused_call);
    sweep.calls = sweep.refused_call;
    expect_equal(info, sweep.was_refused && sum_over_grid(info) ? -10300 : 0);
    if (info != 0)
        expect_equal(call_routine(OURS, &square, &sides), 0);
    expect_equal(call_routine(THEIRS, &whole_a, &whole_b), 0);
    expect_close((part){&square, 1, 1, ORDER, ORDER}, a, 1e-3);
    expect_close((part){&sides, 1, 1, ORDER, 2}, b, 1e-2);
    free_matrix(&square);
    free_matrix(&sides);
}

static void refuse_each_allocation(void) {
    expect(!intercept_allocations(refuses, NULL));
    for (int routine = 0; routine < ROUTINES; routine++) {
        int goes_on = true;
        for (int call = 1; goes_on; call++) {
            sweep = (struct sweep){.routine = routine, .refused_call = call, .calls = call};
            on_new_grid("a refused allocation", refuse_one_allocation);
            expect(intercepted_blocks() == 0);
            goes_on = sweep.was_refused;
            MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
            expect(goes_on || call > 1);
        }
    }
    stop_intercepting();
}

/* ScaLAPACK itself says 0 for this. */
static void lone_zero(void) {
    matrix lone = random_matrix((layout){{1, 1}, {1, 1}, {1, 0}, {0, 0}}, 1);
    part all = {&lone, 1, 1, 1, 1};
    set_column(all, 0, 0);
    expect_equal(call_getrf(OURS, all, ipiv), 1);
    free_matrix(&lone);
}

/* The first LWORK is 2^24 + 5, whose nearest float is less. ScaLAPACK's own formula overflows in
 * the second. */
static void vast_queries(void) {
    begin_case(2, "queries for vast matrices");
    const int rows[] = {1 << 25, 1 << 30}, blocks[] = {1, 64}, answers[] = {(1 << 24) + 6, 1};
    for (int k = 0; k < COUNT(rows); k++) {
        matrix vast = {.descriptor = {1, world.context, rows[k], 8, 1, blocks[k], 0, 0, rows[k]}};
        part all = {&vast, 1, 1, rows[k], 8};
        expect_equal(call_geqrf(OURS, all, (scratch){NULL, work, -1}), 0);
        expect_equal((int)creal(entry_in(work, 0)), answers[k]);
    }
}

void test_failures(void) {
    on_new_grid("queries", vast_queries);
    on_new_grid("bad pivots", bad_pivots);
    on_new_grid("an allocation that fails on one rank", no_room_for_pivots);
    on_new_grid("a 1 x 1 zero", lone_zero);
    refuse_each_allocation();
}

static void expect_logged(const char *start, const char *device) {
    char line[100];
    snprintf(line, sizeof line, "axeb: %s on %s", start, device);
    expect_one_line(line);
}

static void log_lines(void) {
    listen_to_errors();
    call_gesv(OURS, a, ipiv, b);
    expect_logged("pdgesv n=9 nrhs=2", world.device);
    listen_to_errors();
    call_getrs(OURS, 't', a, ipiv, b);
    expect_logged("pdgetrs trans=T n=9 nrhs=2", world.device);
    listen_to_errors();
    call_getrf(OURS, (part){&whole_a, 1, 1, ORDER, 5}, ipiv);
    expect_logged(world.gpu_arrays ? "pdgetrf_gpu m=9 n=5" : "pdgetrf m=9 n=5", world.device);
    listen_to_errors();
    call_geqrf(OURS, b, (scratch){tau, work, -1});
    call_geqrf(OURS, b, room);
    expect_logged("pdgeqrf m=9 n=2", world.device);
    listen_to_errors();
    call_orgqr(OURS, b, 1, room);
    expect_logged("pdorgqr m=9 n=2 k=1", world.device);
    listen_to_errors();
    if (world.col == 1)
        call_swap(OURS, 2, (part){&whole_a, 3, 3, 1, 2}, ORDER, (part){&whole_a, 1, 3, 1, 2},
                  ORDER);
    expect_logged(world.gpu_arrays ? "Cpdswap_gpu n=2" : "pdswap n=2",
                  world.gpu_arrays ? world.device : "cpu");
}

void test_log(void) {
    setenv("AXEB_VERBOSE", "1", 1);
    on_new_grid("the log", log_lines);
    unsetenv("AXEB_VERBOSE");
}

/* Open MPI gives a new communicator the lowest free number, which leaked ones would raise. */
static void factor_and_count_communicators(void) {
    static int first_number;
    expect_equal(call_getrf(OURS, a, ipiv), 0);
    MPI_Comm probe;
    MPI_Comm_dup(world.ranks, &probe);
    if (first_number == 0)
        first_number = MPI_Comm_c2f(probe);
    expect_equal(MPI_Comm_c2f(probe), first_number);
    MPI_Comm_free(&probe);
}

void test_grids_are_freed(void) {
    for (int k = 0; k < 3; k++)
        on_new_grid("one grid after another", factor_and_count_communicators);
}
