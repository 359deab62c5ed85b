/* The public calls that factor and solve in place: axeb_getrf, axeb_getrs and axeb_gesv. */
#include "dense_call.h"
#include "guard.h"
#include "lu.h"

/* The request's arrays in the queue's memory. */
typedef struct in_place {
    const dense_request *request;
    queue *queue;
    lu_settings settings;
    guard guard;
    view a, b;
    axeb_pivots pivots;
    bool a_changed, b_changed;
} in_place;

static bool factors(const in_place *p) {
    return p->request->routine != AXEB_GETRS;
}

static axeb_status factor(in_place *p) {
    swaps pivots = p->guard.pivots;
    p->a_changed = true;
    TRY(lu_factor(p->queue, p->a, pivots.with, p->settings));
    return pivots.with ? p->queue->backend->dense->export_pivots(p->queue, pivots, p->pivots)
                       : AXEB_OK;
}

static axeb_status solve(in_place *p) {
    p->b_changed = true;
    return lu_solve(p->queue, p->request->op, p->a, p->guard.pivots.with, p->b);
}

static axeb_status run_without_waiting(in_place *p) {
    if (factors(p)) {
        TRY(guard_note_input(&p->guard, p->a, p->b));
        TRY(factor(p));
    } else {
        TRY(guard_note_solve(&p->guard, p->pivots, p->b));
    }
    if (!view_is_empty(p->b))
        TRY(solve(p));
    bool heeds_zero_pivots = factors(p) || !p->guard.lenient;
    return guard_note_info(&p->guard, heeds_zero_pivots ? p->a : (view){.type = p->a.type},
                           p->request->info);
}

static axeb_status run_with_checks(in_place *p) {
    if (factors(p)) {
        TRY(guard_input(&p->guard, p->a, p->b));
        TRY(factor(p));
        TRY(guard_factors(&p->guard, p->a));
    } else {
        TRY(guard_solve(&p->guard, p->a, p->pivots, p->b));
    }
    if (view_is_empty(p->b))
        return AXEB_OK;
    TRY(solve(p));
    return guard_solution(&p->guard, p->b);
}

static axeb_status deliver(dense_call *d, const in_place *p) {
    const dense_request *r = p->request;
    if (p->a_changed)
        TRY(dense_deliver(d, r->a, p->a));
    if (p->a_changed && r->pivots && p->pivots.rows != r->pivots->rows)
        TRY(call_export(&d->call, dense_pivots(r), p->pivots.rows));
    if (p->b_changed)
        TRY(dense_deliver(d, r->b, p->b));
    if (r->info && context_locate(d->call.context, r->info) >= 0)
        return p->queue->backend->copy(p->queue, r->info, &p->guard.ruling.info, sizeof *r->info);
    if (r->info)
        *r->info = p->guard.ruling.info;
    return AXEB_OK;
}

static axeb_status work(dense_call *d, const dense_request *r) {
    axeb_context *context = d->call.context;
    in_place p = {.request = r, .queue = d->call.queue, .settings.block = context->options.block};
    TRY(guard_init(&p.guard, &d->work, r->steps, r->pivots != NULL));
    p.guard.lenient = context->options.no_checks;
    TRY(dense_stage_pivots(d, r, !factors(&p), &p.pivots));
    TRY(dense_input(d, r->a, &p.a));
    TRY(dense_input(d, r->b, &p.b));
    if (r->info && p.queue == context->gpu && !d->has_host_arrays)
        return run_without_waiting(&p);

    p.settings.watch = context->host.watch;
    axeb_status status = run_with_checks(&p);
    if (!is_cut_short(status))
        TRY(deliver(d, &p));
    return status;
}

static axeb_status run(axeb_context *context, dense_request r) {
    TRY(check_pivots(&context->message, r.pivots));
    r.steps = smaller(r.a.rows, r.a.cols);
    return dense_run(context, &r, work);
}

axeb_status axeb_getrf(axeb_context *context, const axeb_dense *a, const axeb_pivots *pivots,
                       int *info) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    TRY(check_dense(&context->message, "A", a));
    return run(context, (dense_request){AXEB_GETRF, .a = *a, .b.type = a->type, .pivots = pivots,
                                        .info = info});
}

static axeb_status run_solve(axeb_context *context, const axeb_dense *a, const axeb_dense *b,
                             dense_request r) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    message *m = &context->message;
    TRY(check_dense(m, "A", a));
    TRY(check_dense(m, "B", b));
    TRY(check_system(m, r.op, *a, *b));
    TRY(check_apart(m, "A and B", *a, *b));
    r.a = *a, r.b = *b;
    return run(context, r);
}

axeb_status axeb_getrs(axeb_context *context, axeb_op op, const axeb_dense *lu,
                       const axeb_pivots *pivots, const axeb_dense *b, int *info) {
    return run_solve(context, lu, b,
                     (dense_request){AXEB_GETRS, op, .pivots = pivots, .info = info});
}

axeb_status axeb_gesv(axeb_context *context, const axeb_dense *a, const axeb_pivots *pivots,
                      const axeb_dense *b, int *info) {
    return run_solve(context, a, b, (dense_request){AXEB_GESV, .pivots = pivots, .info = info});
}
