/* Tells a watcher how far a factorization has come. A GPU's work is queued long before it runs, so
 * the host marks it at intervals, and tells of a mark once the GPU has passed it. The host stays
 * several intervals ahead, so the GPU never runs dry, and short work is never waited for. */
#ifndef AXEB_PACER_H
#define AXEB_PACER_H

#include "dense_backend.h"

enum { PACER_MARKS = 5 };

/* Starts as {watch, flops}. */
typedef struct pacer {
    struct watch *watch; /* may be NULL */
    double flops;        /* of all the work */
    int64_t steps, marks;
    double marked_seconds; /* as estimated, up to the latest mark */
    double shares[PACER_MARKS];
} pacer;

/* Call it for each panel, once all but `flops_left` precede what is next queued on q. */
axeb_status pacer_step(pacer *p, queue *q, double flops_left);

#endif
