/* The public call that solves a system of any shape in place: axeb_gels. */
#include "dense_costs.h"
#include "rank.h"

typedef struct fitting {
    whole_tall whole;
    rank_test rank;
    bool is_least_squares;
    view b; /* with room for X */
    bool a_changed, b_changed;
} fitting;

/* The test scales R by powers of two, so it can be undone. */
static axeb_status require_full_rank(fitting *f) {
    tall_operand *a = &f->whole.operand;
    axeb_status status = rank_test_run(&f->rank);
    if (!is_machine_fault(status))
        TRY(a->entries->scale_r(a, f->rank.scales));
    return status;
}

static axeb_status solve(fitting *f) {
    tall_operand *a = &f->whole.operand;
    queue *q = f->whole.queue;
    view top = view_rows(f->b, (span){0, a->shape.cols});
    f->b_changed = true;
    if (f->is_least_squares) {
        TRY(a->entries->reflect(a, AXEB_CONJUGATE_TRANSPOSE, f->b));
        return a->entries->divide(a, AXEB_PLAIN, top);
    }
    TRY(a->entries->divide(a, AXEB_CONJUGATE_TRANSPOSE, top));
    TRY(q->backend->dense->compose(q, view_rows(f->b, (span){top.rows, f->b.rows}), ALL_ZEROS,
                                   NO_SOURCE));
    return a->entries->reflect(a, AXEB_PLAIN, f->b);
}

static axeb_status factor_and_solve(fitting *f) {
    tall_operand *a = &f->whole.operand;
    guard *g = &f->whole.guard;
    TRY(a->entries->admit(a));
    axeb_status status = a->entries->factor(a, NULL);
    f->a_changed = status != AXEB_NON_FINITE;
    TRY(status);
    if (!g->lenient)
        TRY(require_full_rank(f));
    TRY(solve(f));
    return guard_solution(g,
                          f->is_least_squares ? view_rows(f->b, (span){0, a->shape.cols}) : f->b);
}

/* LAPACK's LQ of A is the adjoint of the QR of A^H, reflectors and all. */
static axeb_status deliver_factors(dense_call *d, const dense_request *r, const whole_tall *o) {
    if (o->operand.is_turned)
        TRY(o->queue->backend->dense->compose(o->queue, o->a, ALL_COPIED, adjoint_of(o->factors)));
    return dense_deliver(d, r->a, o->a);
}

static axeb_status work(dense_call *d, const dense_request *r) {
    const options *o = &d->call.context->options;
    fitting f = {0};
    tall_task task = tall_task_of(r, o);
    TRY(dense_input(d, r->a, &task.a));
    TRY(dense_input(d, r->b, &f.b));
    task.b = view_rows(f.b, (span){0, r->op == AXEB_PLAIN ? r->a.rows : r->a.cols});
    TRY(whole_tall_init(&f.whole, &d->work, task));
    TRY(rank_test_init(&f.rank, &d->work, &f.whole.operand));
    f.is_least_squares = is_least_squares(&f.whole.operand, r->op);
    f.whole.guard.lenient = o->no_checks;

    axeb_status status = factor_and_solve(&f);
    if (f.a_changed && !is_cut_short(status))
        TRY(deliver_factors(d, r, &f.whole));
    if (f.b_changed && !is_machine_fault(status))
        TRY(dense_deliver(d, r->b, f.b));
    return status;
}

axeb_status axeb_gels(axeb_context *context, axeb_op op, const axeb_dense *a, const axeb_dense *b) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    message *m = &context->message;
    TRY(check_dense(m, "A", a));
    TRY(check_dense(m, "B", b));
    TRY(check_system_in_place(m, op, *a, *b));
    TRY(check_apart(m, "A and B", *a, *b));
    return dense_run(context, &(dense_request){AXEB_GELS, op, *a, .b = *b}, work);
}
