#include "team.h"

#include <ctype.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "clock.h"

enum {
    LEAST_WORK = 1 << 18,  /* less fits one core's cache, and moving it to others costs too much */
    LEAST_SHARE = 1 << 15, /* it must outlast the few microseconds that waking a thread takes */
};

/* In seconds: a few of a scheduler's time slices, and long enough to make that loss negligible. */
static const double tolerable_loss = 0.015, rest = 0.3;

static const tally nothing = {.first = {NOWHERE, NOWHERE, NOWHERE}};

/* Every parallel region asks for this many threads, whether or not all get work. A region of
 * another size than the last would make GCC's OpenMP end threads, or start them anew. */
int team_most(const queue *q) {
    int asked = q->threads > 0 ? q->threads : omp_get_max_threads();
    return asked < MOST_THREADS ? asked : MOST_THREADS;
}

int team_size(const queue *q, int64_t work) {
    int64_t shares = work / LEAST_SHARE;
    return work < LEAST_WORK ? 1 : shares < team_most(q) ? (int)shares : team_most(q);
}

static void *pass_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

bool can_start_threads(int count, size_t stack_bytes) {
    pthread_attr_t how;
    pthread_attr_init(&how);
    (void)pthread_attr_setstacksize(&how, stack_bytes); /* too small a size leaves the default */
    pthread_t threads[MOST_THREADS];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    int wanted = (int)smaller(count, MOST_THREADS), started = 0;
    pthread_mutex_lock(&gate);
    while (started < wanted && pthread_create(&threads[started], &how, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (int k = 0; k < started; k++)
        pthread_join(threads[k], NULL);
    pthread_mutex_destroy(&gate);
    pthread_attr_destroy(&how);
    return started >= wanted;
}

/* OMP_STACKSIZE counts KiB, unless B, M or G follows. */
static size_t openmp_stack_bytes(void) {
    char *text = getenv("OMP_STACKSIZE");
    size_t count = text ? strtoul(text, &text, 10) : 0;
    while (text && isspace((unsigned char)*text))
        text++;
    int unit = text ? toupper((unsigned char)*text) : 0;
    return count << (unit == 'B' ? 0 : unit == 'M' ? 20 : unit == 'G' ? 30 : 10);
}

/* OpenMP ends the process if it is refused a thread. It keeps those of each caller's latest region,
 * so only the others are tried first. A team that cannot have them rests. */
static bool is_at_hand(team_queue *team) {
    static _Thread_local int latest_size = 1;
    int size = team_most(&team->queue);
    if (clock_seconds() < team->resting_until)
        return false;
    if (size > latest_size && !can_start_threads(size - latest_size, openmp_stack_bytes())) {
        team->resting_until = clock_seconds() + rest;
        return false;
    }
    latest_size = size;
    return true;
}

/* Past gains offset a loss only up to a point, so that a crowded machine is soon noticed. */
static void book_loss(team_queue *team, double seconds) {
    team->loss = fmax(team->loss + seconds, -tolerable_loss);
    if (team->loss > tolerable_loss) {
        team->resting_until = clock_seconds() + rest;
        team->loss = 0;
    }
}

static double seconds_on_core(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void tally_add(tally *total, const tally *part) {
    sums_add(&total->sums, part->sums);
    squares_merge(&total->squares, part->squares);
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        tally_fault(total, kind, part->first[kind]);
}

tally team_share(queue *q, int64_t count, int64_t work, kernel *run, const void *job) {
    tally total = nothing;
    int size = team_size(q, work);
    if (size == 1) {
        run(job, (span){0, count}, &total);
        return total;
    }

    tally parts[MOST_THREADS];
    team_queue *team = (team_queue *)q;
    bool together = is_at_hand(team);
    double start = clock_seconds(), busy = 0;
#pragma omp parallel for if (together) num_threads(team_most(q)) schedule(static) reduction(+ : busy)
    for (int k = 0; k < size; k++) {
        double before = seconds_on_core();
        tally part = nothing;
        run(job, team_span(count, k, size), &part);
        parts[k] = part;
        busy += seconds_on_core() - before;
    }
    if (together)
        book_loss(team, clock_seconds() - start - busy);

    for (int k = 0; k < size; k++)
        tally_add(&total, &parts[k]);
    return total;
}

typedef struct parts_job {
    host_task *run;
    void *job;
} parts_job;

static void run_some_parts(const void *job, span parts, tally *found) {
    (void)found;
    const parts_job *j = job;
    for (int64_t k = parts.begin; k < parts.end; k++)
        j->run(j->job, (int)k);
}

void team_run_parts(queue *q, int parts, host_task *run, void *job) {
    int64_t work = larger((int64_t)parts * LEAST_SHARE, LEAST_WORK);
    team_share(q, parts, work, run_some_parts, &(parts_job){run, job});
}
