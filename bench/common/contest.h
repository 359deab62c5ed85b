/* What the suites share: axeb and each setting of the peer, timed in turn. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "output.h"
#include "timing.h"

/* What the steps of a trial get as their argument. The check sets figures.error. */
typedef struct entrant {
    void *work;
    int setting;
    figures figures;
} entrant;

entrant new_entrant(void *work, int setting, const char *setting_name);

/* The first entrant is axeb, and sets r->ours. The best of the others sets r->peer. */
void time_entrants(const session *s, trial steps, entrant *entrants, int count, result *r);

/* One entrant alone: it sets only the entrant's own figures. */
void time_entrant(const device *d, trial steps, entrant *e, int repeat);

/* Idle threads spin for a while, and those of one side would slow the other. */
void let_threads_rest(const device *d);

/* The cases that share a mean: a suite's own by their type's letter, and the "extra" ones. */
const char *group_of(const output *out, const char *name, axeb_type type);

/* The most that a context has held on the device. */
double peak_bytes(axeb_context *context, const device *d);

/* DONE for AXEB_OK. Otherwise it prints the context's message, and returns FAILED. */
outcome axeb_outcome(const axeb_context *context, axeb_status status);

#endif
