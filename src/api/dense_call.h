/* One public call on dense matrices: its device, its workspace, and the way there and back. */
#ifndef AXEB_DENSE_CALL_H
#define AXEB_DENSE_CALL_H

#include "call.h"
#include "dense_arguments.h"
#include "workspace.h"

/* The caller's arguments, checked. Those that a routine lacks are zero. */
typedef struct dense_request {
    axeb_routine routine;
    axeb_op op;
    view a, b, x; /* b is ormqr's C, and a thin QR has Q in b and R in x */
    view tau;     /* one column */
    axeb_side side;
    const axeb_pivots *pivots;
    int64_t steps; /* how many pivots there are */
    int *info;
    void *rest; /* what only this routine takes */
} dense_request;

/* The columns of b, or on the right its rows. */
static inline int64_t lines_of(const dense_request *r) {
    return r->side == AXEB_RIGHT ? r->b.rows : r->b.cols;
}

typedef struct dense_call {
    call call;
    workspace work;
    bool has_host_arrays;    /* which a GPU needs copies of */
    double transfer_seconds; /* under the option "profile" */
} dense_call;

typedef axeb_status dense_work(dense_call *d, const dense_request *r);

/* Runs `work` where the option "device" says. If "auto" chose a GPU that then lacks the memory, it
 * runs again on the CPU, so `work` allocates all that it needs before it delivers anything. */
axeb_status dense_run(axeb_context *context, const dense_request *r, dense_work *work);

/* Runs it on that queue. */
axeb_status dense_run_on(axeb_context *context, queue *q, const dense_request *r, dense_work *work);

/* One of the request's matrices in the queue's memory: itself, or else a copy or room for one. */
axeb_status dense_output(dense_call *d, view given, view *resident);
axeb_status dense_input(dense_call *d, view given, view *resident);

/* Brings one of them up to date from the queue's memory. */
axeb_status dense_deliver(dense_call *d, view given, view resident);

array dense_tau(const dense_request *r);

/* The request's pivots, and the same in the queue's memory. Without any, both are empty. */
array dense_pivots(const dense_request *r);
axeb_status dense_stage_pivots(dense_call *d, const dense_request *r, bool are_read,
                               axeb_pivots *resident);

#endif
