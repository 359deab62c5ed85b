/* Sharing work among threads. */
#ifndef AXEB_CPU_TEAM_H
#define AXEB_CPU_TEAM_H

#include "backend.h"
#include "norm.h"
#include "span.h"

enum { MOST_THREADS = 256, FAULT_KINDS = 3 };

/* What a kernel finds in its span. Over several spans, sums add up and the least fault stays. */
typedef struct tally {
    sums sums;
    squares squares;
    int64_t first[FAULT_KINDS];
} tally;

static inline void tally_fault(tally *t, int kind, int64_t where) {
    if (where < t->first[kind])
        t->first[kind] = where;
}

/* The kinds of fault in a factor's values. */
enum { ZERO_PIVOT, OVERFLOWED, UNDERFLOWED };

static inline value_faults value_faults_in(tally t) {
    return (value_faults){.zero_pivot = t.first[ZERO_PIVOT],
                          .overflow = t.first[OVERFLOWED],
                          .underflow = t.first[UNDERFLOWED] != NOWHERE};
}

typedef void kernel(const void *job, span items, tally *found);

/* OpenMP's barriers spin, so a team with more threads than there are free cores can be many times
 * slower than one thread. A team that has lost time against that rests for a while, and the
 * caller's thread does all the work. That changes no result. */
typedef struct team_queue {
    queue queue;
    double loss, resting_until; /* in seconds */
} team_queue;

/* Whether the limits of the process allow so many more threads now. It starts and ends them.
 * A stack of 0 bytes stands for the default. */
bool can_start_threads(int count, size_t stack_bytes);

/* How many threads the queue may use. */
int team_most(const queue *q);

/* How many threads are worth using for `work`, counted in entries touched. */
int team_size(const queue *q, int64_t work);

static inline span team_span(int64_t count, int64_t share, int shares) {
    return (span){count * share / shares, count * (share + 1) / shares};
}

/* Runs a kernel over `count` items, cut into a span for each thread. The cuts, and so the bits of
 * the sums, do not depend on how many threads OpenMP grants. */
tally team_share(queue *q, int64_t count, int64_t work, kernel *run, const void *job);

/* Gives each of team_size() threads one item, its own number. They may run one after another. */
static inline void team_each(queue *q, int64_t work, kernel *run, const void *job) {
    team_share(q, team_size(q, work), work, run, job);
}

void team_run_parts(queue *q, int parts, host_task *run, void *job);

#endif
