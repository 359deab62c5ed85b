/* A cycle runs a Krylov method from its start to its own verdict, and reports on the way. */
#ifndef AXEB_CYCLE_H
#define AXEB_CYCLE_H

#include "krylov.h"

typedef struct observer {
    axeb_observer see;
    void *user;
} observer;

/* Who hears of each iteration. */
typedef struct history {
    arena memory;
    double *residuals; /* relative to `reference` */
    int64_t count, capacity;
    double reference;
    axeb_monitor monitor;
    void *user;
    observer observer;      /* never with partners */
    axeb_progress progress; /* as the watcher hears it */
    double least;           /* of the relative residuals that it has heard in this attempt */
    bool callback_asked, stop_asked; /* with partners, the second follows once all ranks know */
    partners *partners;

    /* Called between batches. If it sets *leave, the cycle ends and is_left is set. */
    axeb_status (*review)(void *reviewer, bool *leave);
    void *reviewer;
    bool is_left;
} history;

/* Records the next iteration's residual norm, and tells the monitor and the watcher. */
axeb_status history_add(history *h, double norm);

/* Tells the watcher alone that the latest iteration stands at this relative residual. */
void history_tell(history *h, double relative);

/* Shows the observer, if there is one, the latest iteration's x. */
void history_show(history *h, const queue *q, const void *x);

/* How many more iterations would bring the residual norm to `target`, at the rate of the latter
 * half of those since `first`. */
double history_forecast(const history *h, int64_t first, double target);

/* Iterates from a state that krylov_start() has taken, and leaves the last state there. It is
 * still RUNNING if a callback asked to stop, or the reviewer to leave. The method's x is a
 * correction to `origin`. */
axeb_status cycle_run(krylov *k, history *h, const void *origin, recurrence *state);

#endif
