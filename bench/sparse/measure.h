/* Times a phase of the sparse suite, and checks every repetition. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "common/contest.h"
#include "problem.h"

/* The contender must be open on the problem's task. */
typedef struct attempt {
    const sparse_contender *who;
    sparse_problem *problem;
    sparse_phase phase;
} attempt;

/* The steps for entrants whose work is an attempt. */
trial sparse_steps(const device *d, sparse_phase phase);

/* One contender alone. */
figures measure(const sparse_contender *who, sparse_problem *p, sparse_phase phase, int setting,
                int repeat);

#endif
