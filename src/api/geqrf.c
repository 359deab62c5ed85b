/* The public calls of QR: axeb_geqrf, axeb_orgqr, axeb_ormqr and axeb_qr. */
#include "dense_costs.h"

/* What they all take, in the queue's memory. */
typedef struct qr_call {
    queue *queue;
    qr_size size;
    qr_room room;
    guard guard;
    view a, tau;
} qr_call;

static axeb_status begin(qr_call *c, dense_call *d, const dense_request *r) {
    const options *o = &d->call.context->options;
    *c = (qr_call){d->call.queue, qr_size_of(r, o), .tau = r->tau};
    TRY(guard_init(&c->guard, &d->work, 0, false));
    TRY(qr_room_init(&c->room, &d->work, c->size));
    c->room.watch = d->call.context->host.watch;
    c->guard.lenient = o->no_checks;
    c->room.guard = o->no_checks ? NULL : &c->guard;
    TRY(call_stage(&d->call, dense_tau(r), r->routine != AXEB_GEQRF, &c->tau.values));
    return dense_input(d, r->a, &c->a);
}

static view tau_of(axeb_type type, int64_t count, const void *tau) {
    return view_packed(type, count, 1, (void *)tau);
}

static view no_tau(const qr_call *c) {
    return tau_of(c->a.type, 0, NULL);
}

static view first_columns(view a, int64_t count) {
    return view_columns(a, (span){0, count});
}

/* ---- geqrf ---- */

/* No entry of a reflector exceeds 1, so overflow shows in R or in tau. */
static axeb_status factor(dense_call *d, const dense_request *r) {
    qr_call c;
    TRY(begin(&c, d, r));
    TRY(qr_factor(&c.room, c.a, c.tau.values));
    axeb_status status = guard_result(&c.guard, "R", view_rows(c.a, (span){0, c.tau.rows}), c.tau);
    if (is_machine_fault(status))
        return status;
    TRY(dense_deliver(d, r->a, c.a));
    if (c.tau.values != r->tau.values)
        TRY(call_export(&d->call, dense_tau(r), c.tau.values));
    return status;
}

static axeb_status run_with_tau(axeb_context *context, const dense_request *r, dense_work *work) {
    if (r->tau.values)
        TRY(check_apart(&context->message, "A and tau", r->a, r->tau));
    return dense_run(context, r, work);
}

axeb_status axeb_geqrf(axeb_context *context, const axeb_dense *a, void *tau) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    TRY(check_dense(&context->message, "A", a));
    dense_request r = {AXEB_GEQRF, .a = *a, .tau = tau_of(a->type, view_diagonal(*a).cols, tau)};
    return run_with_tau(context, &r, factor);
}

/* ---- orgqr ---- */

static axeb_status form_q(dense_call *d, const dense_request *r) {
    qr_call c;
    TRY(begin(&c, d, r));
    TRY(guard_reflectors(&c.guard, first_columns(c.a, c.tau.rows), c.tau, no_tau(&c)));
    TRY(qr_form_q(&c.room, c.a, c.tau.rows, c.tau.values));
    return dense_deliver(d, r->a, c.a);
}

axeb_status axeb_orgqr(axeb_context *context, const axeb_dense *a, int64_t count, const void *tau) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    TRY(check_dense(&context->message, "A", a));
    TRY(check_reflector_count(&context->message, *a, count));
    dense_request r = {AXEB_ORGQR, .a = *a, .tau = tau_of(a->type, count, tau)};
    return run_with_tau(context, &r, form_q);
}

axeb_status axeb_ungqr(axeb_context *context, const axeb_dense *a, int64_t count, const void *tau) {
    return axeb_orgqr(context, a, count, tau);
}

/* ---- ormqr ---- */

static axeb_status multiply(dense_call *d, const dense_request *r) {
    bool left = r->side == AXEB_LEFT;
    qr_call c;
    view target;
    TRY(begin(&c, d, r));
    TRY(dense_input(d, r->b, &target));
    TRY(guard_reflectors(&c.guard, c.a, c.tau, target));
    for (int64_t k = 0, lines = lines_of(r); k * c.size.lines < lines; k++) {
        span part = nth_span(k, c.size.lines, lines);
        TRY(qr_apply(&c.room, r->side, r->op, c.a, c.tau.values,
                     left ? view_columns(target, part) : view_rows(target, part)));
    }
    axeb_status status = guard_result(&c.guard, "C", target, no_tau(&c));
    if (!is_machine_fault(status))
        TRY(dense_deliver(d, r->b, target));
    return status;
}

axeb_status axeb_ormqr(axeb_context *context, axeb_side side, axeb_op op, const axeb_dense *qr,
                       const void *tau, const axeb_dense *c) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    message *m = &context->message;
    TRY(check_dense(m, "A", qr));
    TRY(check_dense(m, "C", c));
    TRY(check_reflection(m, side, op, *qr, *c));
    int64_t count = view_diagonal(*qr).cols;
    dense_request r = {AXEB_ORMQR,
                       op == AXEB_TRANSPOSE ? AXEB_CONJUGATE_TRANSPOSE : op,
                       .a = first_columns(*qr, count),
                       .b = *c,
                       .tau = tau_of(qr->type, count, tau),
                       .side = side};
    TRY(check_apart(m, "A and C", r.a, *c));
    if (tau)
        TRY(check_apart(m, "C and tau", *c, r.tau));
    return dense_run(context, &r, multiply);
}

axeb_status axeb_unmqr(axeb_context *context, axeb_side side, axeb_op op, const axeb_dense *qr,
                       const void *tau, const axeb_dense *c) {
    return axeb_ormqr(context, side, op, qr, tau, c);
}

/* ---- Thin Q and R ---- */

/* Whichever factor has A's shape is the working copy. */
static axeb_status split_copy(qr_call *c, view q, view r) {
    const dense_backend *dense = c->queue->backend->dense;
    if (q.cols == c->a.cols) {
        TRY(dense->copy(c->queue, q, c->a));
        return qr_thin(&c->room, q, r);
    }
    TRY(dense->copy(c->queue, r, c->a));
    TRY(qr_factor(&c->room, r, c->room.tau));
    TRY(dense->copy(c->queue, q, first_columns(r, q.cols)));
    TRY(dense->compose(c->queue, r, (origins){ZEROS, KEPT, KEPT}, NO_SOURCE));
    return qr_form_q(&c->room, q, q.cols, c->room.tau);
}

static axeb_status split(dense_call *d, const dense_request *request) {
    qr_call c;
    view r;
    if (view_is_empty(request->a))
        return AXEB_OK;
    TRY(begin(&c, d, request));
    TRY(dense_output(d, request->x, &r));
    view q = first_columns(c.a, r.rows);
    if (c.a.values != request->a.values || starts_as(request->b, request->a)) {
        TRY(qr_thin(&c.room, c.a, r));
    } else {
        TRY(dense_output(d, request->b, &q));
        TRY(split_copy(&c, q, r));
    }
    axeb_status status = guard_result(&c.guard, "R", r, no_tau(&c));
    if (is_machine_fault(status))
        return status;
    TRY(dense_deliver(d, request->b, q));
    TRY(dense_deliver(d, request->x, r));
    return status;
}

axeb_status axeb_qr(axeb_context *context, const axeb_dense *a, const axeb_dense *q,
                    const axeb_dense *r) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    message *m = &context->message;
    TRY(check_dense(m, "A", a));
    TRY(check_dense(m, "Q", q));
    TRY(check_dense(m, "R", r));
    TRY(check_thin_factors(m, *a, *q, *r));
    TRY(check_thin_apart(m, *a, *q, *r, true));
    return dense_run(context, &(dense_request){AXEB_QR, .a = *a, .b = *q, .x = *r}, split);
}
