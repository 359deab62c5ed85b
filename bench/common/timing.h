/* The one way that anything is timed: by the host's clock, from an idle device to an idle one. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "device.h"
#include "support.h"

/* warm_up is called once. Each repetition is then `before`, `calls` timed calls of `run`, and
 * `after`. `before` and `after` may be NULL. */
typedef struct trial {
    outcome (*warm_up)(void *user);
    outcome (*before)(void *user);
    outcome (*run)(void *user);
    outcome (*after)(void *user);
    void *user;
    int calls;

    /* Set by time_trials(): the first ending that is not DONE, or one call's median time. */
    enum outcome outcome;
    double ms;
} trial;

/* The trials take turns, so that a change in the machine's speed touches them alike.
 * With `repeat` 0, the slower the first one is, the fewer repetitions are made. */
void time_trials(const device *d, trial *trials, int count, int repeat);

/* Sorts the values. */
double median(double *values, int count);

#endif
