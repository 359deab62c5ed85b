/* Grids under each of MPI's thread levels, on four ranks.
 *
 *   test_mpi_threads funneled|serialized|multiple
 *
 * The main thread makes a context and a grid for each job, all on MPI_COMM_WORLD, and runs the jobs
 * in turn. At the higher levels other threads run them again, and must get the same bits.
 */
#include <axeb/axeb_mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, JOBS = 3, EXIT_SKIPPED = 77 };

typedef struct job {
    int grid_rows;
    const char *transport, *dense, *sparse;
    axeb_context *context;
    axeb_grid *grid;
    pthread_barrier_t *meeting; /* with the jobs that run at the same time, if any do */
    uint64_t digest;
} job;

static _Thread_local job *present; /* while this thread is in axeb's calls */

static void check(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: not %s; the latest message is \"%s\"\n", line, what,
            present ? axeb_message(present->context) : "");
    abort();
}

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == AXEB_OK)

/* ---- Only a thread that called axeb may start a message or wait for one ---- */

static atomic_long calls_seen;

static void note_call(void) {
    CHECK(present != NULL);
    calls_seen++;
}

__attribute__((visibility("default"))) int MPI_Isend(const void *buf, int count,
                                                     MPI_Datatype datatype, int dest, int tag,
                                                     MPI_Comm comm, MPI_Request *request) {
    note_call();
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

__attribute__((visibility("default"))) int MPI_Test(MPI_Request *request, int *flag,
                                                    MPI_Status *status) {
    note_call();
    return PMPI_Test(request, flag, status);
}

/* ---- A job ---- */

static void take_in(job *j, const double *values, int64_t count) {
    const unsigned char *bytes = (const unsigned char *)values;
    for (size_t k = 0; k < (size_t)count * sizeof *values; k++)
        j->digest = j->digest * 1000003 + bytes[k];
}

static double *ones(int64_t count) {
    double *values = calloc((size_t)count + 1, sizeof *values);
    CHECK(values != NULL);
    for (int64_t k = 0; k < count; k++)
        values[k] = 1;
    return values;
}

static void solve_dense(job *j, const char *method) {
    axeb_grid_data *data = NULL;
    axeb_distributed a;
    OK(axeb_set_option(j->context, "method", method));
    OK(axeb_mpi_load(j->grid, j->dense, 0, &data));
    OK(axeb_mpi_data_dense(data, AXEB_DOUBLE, &a));
    axeb_distributed b = a;
    b.cols.length = 1, b.values = ones(a.stride);
    axeb_distributed x = b;
    x.values = ones(a.stride);
    OK(axeb_mpi_solve(AXEB_PLAIN, &a, &b, &x, NULL));
    take_in(j, x.values, a.stride);
    free(b.values), free(x.values);
    axeb_grid_data_destroy(data);
}

/* So all jobs are within a call at once, which a lock around the calls would not allow. */
static int meet_others(void *meeting, int64_t iteration, double residual) {
    (void)residual;
    if (iteration == 0 && meeting)
        pthread_barrier_wait(meeting);
    return 0;
}

static void solve_sparse(job *j, const char *method) {
    axeb_grid_data *data = NULL;
    axeb_grid_sparse *a = NULL;
    axeb_grid_solver *solver = NULL;
    axeb_csr own;
    OK(axeb_set_option(j->context, "method", method));
    OK(axeb_mpi_load(j->grid, j->sparse, 0, &data));
    OK(axeb_mpi_data_csr(data, AXEB_DOUBLE, &own, NULL));
    OK(axeb_mpi_sparse_create(j->grid, &own, &a));
    OK(axeb_mpi_solver_create(a, &solver));
    OK(axeb_grid_solver_set_monitor(solver, meet_others, j->meeting));
    double *b_then_x = ones(own.rows);
    OK(axeb_mpi_solver_solve(solver, b_then_x, NULL, b_then_x, NULL));
    take_in(j, b_then_x, own.rows);
    free(b_then_x);
    axeb_grid_solver_destroy(solver);
    axeb_grid_sparse_destroy(a);
    axeb_grid_data_destroy(data);
}

static void *run(void *argument) {
    job *j = present = argument;
    j->digest = 0;
    solve_sparse(j, "cg"), solve_dense(j, "lu");
    solve_sparse(j, "bicgstab"), solve_dense(j, "refine");
    solve_sparse(j, "gmres"), solve_dense(j, "qr");
    present = NULL;
    return NULL;
}

static void open_job(job *j) {
    present = j;
    OK(axeb_context_create(&j->context));
    OK(axeb_set_option(j->context, "device", "cpu"));
    OK(axeb_set_option(j->context, "threads", "2"));
    OK(axeb_set_option(j->context, "transport", j->transport));
    OK(axeb_grid_create(j->context, MPI_COMM_WORLD, j->grid_rows, RANKS / j->grid_rows,
                        AXEB_ROW_MAJOR, &j->grid));
    present = NULL;
}

static void close_job(job *j) {
    present = j;
    axeb_grid_destroy(j->grid);
    present = NULL;
    axeb_context_destroy(j->context);
}

/* ---- The levels ---- */

static void repeat_on_other_threads(job *jobs, int count) {
    pthread_t threads[JOBS];
    uint64_t digests[JOBS];
    pthread_barrier_t meeting;
    CHECK(pthread_barrier_init(&meeting, NULL, (unsigned)count) == 0);
    for (int k = 0; k < count; k++) {
        digests[k] = jobs[k].digest, jobs[k].meeting = &meeting;
        CHECK(pthread_create(&threads[k], NULL, run, &jobs[k]) == 0);
    }
    for (int k = 0; k < count; k++) {
        CHECK(pthread_join(threads[k], NULL) == 0);
        CHECK(jobs[k].digest == digests[k]);
        jobs[k].meeting = NULL;
    }
    pthread_barrier_destroy(&meeting);
}

static void test_level(int level) {
    job jobs[JOBS] = {{2, "auto", .dense = "gen:random:900", .sparse = "gen:poisson7:12"},
                      {1, "auto", .dense = "gen:random:700", .sparse = "gen:mesh:3000"},
                      {2, "mpi", .dense = "gen:random:300", .sparse = "gen:poisson27:40"}};
    for (int k = 0; k < JOBS; k++)
        open_job(&jobs[k]), run(&jobs[k]);
    for (int k = 0; k < JOBS && level == MPI_THREAD_SERIALIZED; k++)
        repeat_on_other_threads(&jobs[k], 1);
    if (level == MPI_THREAD_MULTIPLE)
        repeat_on_other_threads(jobs, JOBS);
    for (int k = 0; k < JOBS; k++)
        close_job(&jobs[k]);
    CHECK(calls_seen > 0);
}

static int level_named(const char *name) {
    if (strcmp(name, "funneled") == 0)
        return MPI_THREAD_FUNNELED;
    if (strcmp(name, "serialized") == 0)
        return MPI_THREAD_SERIALIZED;
    CHECK(strcmp(name, "multiple") == 0);
    return MPI_THREAD_MULTIPLE;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    int level = level_named(argv[1]), provided = 0;
    MPI_Init_thread(&argc, &argv, level, &provided);
    if (provided >= level)
        test_level(level);
    MPI_Finalize();
    return provided >= level ? EXIT_SUCCESS : EXIT_SKIPPED;
}
