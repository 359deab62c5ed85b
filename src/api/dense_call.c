#include "dense_call.h"

#include "clock.h"
#include "dense_costs.h"
#include "devices.h"

enum { ARRAYS = 6 };

static array array_of(const char *name, view a) {
    return (array){name, a.values, a.rows * a.cols, type_size(a.type)};
}

array dense_pivots(const dense_request *r) {
    if (!r->pivots)
        return (array){0};
    return (array){"pivots->rows", r->pivots->rows, r->steps, (size_t)r->pivots->bits / 8};
}

array dense_tau(const dense_request *r) {
    return array_of("tau", r->tau);
}

/* ---- Running ---- */

static axeb_status locate_arrays(dense_call *d, const array *arrays) {
    for (int k = 0; k < ARRAYS; k++) {
        bool resident = false;
        TRY(call_locate(&d->call, arrays[k], &resident));
        d->has_host_arrays |= !resident;
    }
    return AXEB_OK;
}

/* What the caller's own allocator has left is learnt only by asking it for memory. */
static axeb_status require_gpu_room(const dense_call *d, const dense_request *r) {
    queue *q = d->call.queue;
    int64_t room = 0;
    if (d->call.context->callers_gpu_allocator.allocate)
        return AXEB_OK;
    TRY(q->backend->dense->free_memory(q, &room));
    double needed = bytes_with_copies(r, &d->call.context->options);
    if (needed > (double)room)
        return FAIL(q->message, AXEB_OUT_OF_MEMORY,
                    "this does not fit %s: it needs %.4g MB of memory, and %.4g MB are free",
                    q->name, 1e-6 * needed, 1e-6 * (double)room);
    return AXEB_OK;
}

/* The system may grant a copy of A that it cannot hold, and then kill the process that fills it. */
static axeb_status require_host_room(const dense_call *d, const dense_request *r) {
    double needed =
        packed_bytes(r->a) + packed_bytes(r->b) + workspace_bytes(r, &d->call.context->options);
    double memory = (double)cpu_info(d->call.context)->memory_bytes;
    if (memory > 0 && needed > memory)
        return FAIL(d->call.queue->message, AXEB_OUT_OF_MEMORY,
                    "the system and its factors need %.1f GB of memory; this machine has %.1f GB",
                    1e-9 * needed, 1e-9 * memory);
    return AXEB_OK;
}

typedef struct attempt {
    const dense_request *request;
    dense_work *work;
    array arrays[ARRAYS];
    bool is_on_host;  /* all of them are known to be */
    bool is_optional; /* the queue is a GPU's, and the CPU could stand in for it */
    bool has_started;
} attempt;

static axeb_status prepare_and_work(dense_call *d, attempt *t) {
    queue *q = d->call.queue;
    d->call.takes_host_arrays = t->is_on_host;
    TRY(locate_arrays(d, t->arrays));
    TRY(q->backend->dense->prepare(q));
    if (t->is_optional)
        TRY(require_gpu_room(d, t->request));
    if (q == d->call.context->cpu && t->request->routine == AXEB_DENSE_SOLVE)
        TRY(require_host_room(d, t->request));
    t->has_started = true;
    return t->work(d, t->request);
}

static axeb_status run_on(axeb_context *context, queue *q, attempt *t) {
    dense_call d;
    d.has_host_arrays = false, d.transfer_seconds = 0;
    workspace_start(&d.work, q);
    context->dense_queue = q;
    TRY(call_begin(&d.call, context, q));
    axeb_status status = prepare_and_work(&d, t);
    workspace_free(&d.work);
    return call_end(&d.call, status);
}

static attempt attempt_at(const dense_request *r, dense_work *work) {
    bool is_thin = r->routine == AXEB_QR;
    const char *b_name = r->routine == AXEB_ORMQR ? "C" : "B";
    return (attempt){.request = r,
                     .work = work,
                     .arrays = {array_of("A", r->a),
                                array_of(is_thin ? "Q" : b_name, r->b),
                                array_of(is_thin ? "R" : "X", r->x),
                                dense_tau(r),
                                dense_pivots(r),
                                {"info", r->info, r->info != NULL, sizeof *r->info}}};
}

axeb_status dense_run_on(axeb_context *context, queue *q, const dense_request *r,
                         dense_work *work) {
    attempt t = attempt_at(r, work);
    return run_on(context, q, &t);
}

axeb_status dense_run(axeb_context *context, const dense_request *r, dense_work *work) {
    attempt t = attempt_at(r, work);
    int home = home_of(context, t.arrays, ARRAYS);
    queue *q = NULL;
    context->dense_queue = NULL;
    t.is_on_host = home < 0;
    bool is_open = t.is_on_host && context->options.device == DEVICE_AUTO;
    TRY(choose_queue(context, home, is_open ? why_not_a_gpu(context, r, (crowd){1, 1}) : NULL, &q,
                     &context->device_reason));
    t.is_optional = is_open && q == context->gpu;

    axeb_status status = run_on(context, q, &t);
    if (!t.is_optional || (t.has_started && status != AXEB_OUT_OF_MEMORY))
        return status;
    context->device_reason = context->message;
    t.is_optional = false;
    TRY(open_cpu(context, &q));
    return run_on(context, q, &t);
}

const char *axeb_dense_device(const axeb_context *context) {
    return context && context->dense_queue ? context->dense_queue->name : "";
}

const char *axeb_dense_device_reason(const axeb_context *context) {
    return context ? context->device_reason.text : "";
}

/* ---- Transfers ---- */

static bool is_resident(const dense_call *d, view given) {
    return !d->has_host_arrays || view_is_empty(given) ||
           context_locate(d->call.context, given.values) >= 0;
}

static axeb_status transfer(dense_call *d, axeb_status (*copy)(ring *, view, view), view to,
                            view from) {
    axeb_context *context = d->call.context;
    queue *q = d->call.queue;
    TRY(ready_ring(context));
    if (!context->options.profile)
        return copy(&context->ring, to, from);
    TRY(q->backend->wait(q));
    double start = clock_seconds();
    TRY(copy(&context->ring, to, from));
    TRY(q->backend->wait(q));
    d->transfer_seconds += clock_seconds() - start;
    return AXEB_OK;
}

/* The ring is taken now, so that the want of it cannot lose a result whose input is gone. */
axeb_status dense_output(dense_call *d, view given, view *resident) {
    *resident = given;
    if (is_resident(d, given))
        return AXEB_OK;
    TRY(ready_ring(d->call.context));
    TRY(ring_reserve(&d->call.context->ring));
    return workspace_take_padded(&d->work, given, resident);
}

axeb_status dense_input(dense_call *d, view given, view *resident) {
    *resident = given;
    if (is_resident(d, given))
        return AXEB_OK;
    TRY(workspace_take_padded(&d->work, given, resident));
    return transfer(d, ring_upload, *resident, given);
}

axeb_status dense_deliver(dense_call *d, view given, view resident) {
    queue *q = d->call.queue;
    if (given.values == resident.values)
        return AXEB_OK;
    if (is_resident(d, given))
        return q->backend->dense->copy(q, given, resident);
    return transfer(d, ring_download, given, resident);
}

axeb_status dense_stage_pivots(dense_call *d, const dense_request *r, bool are_read,
                               axeb_pivots *resident) {
    *resident = r->pivots ? *r->pivots : (axeb_pivots){0};
    return call_stage(&d->call, dense_pivots(r), are_read, &resident->rows);
}
