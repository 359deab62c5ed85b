/* The public call that solves a system on a grid and checks the answer. */
#include "checked_lu.h"
#include "checked_qr.h"
#include "lu_call.h"
#include "report.h"

typedef struct checked_call {
    axeb_report found;
    spread original; /* A, in the memory of the factors; for QR, the tall one of A and A^H */
    int64_t columns; /* of B, at a time */
    struct {
        view b; /* the columns at hand, whole on every rank */
        grid_operand operand;
        checked_lu checked;
    } lu;
    struct {
        grid_tall tall;
        checked_qr checked;
    } qr;
} checked_call;

static axeb_status check(factor_call *c, terms *t, dense_request *whole) {
    axeb_context *context = c->base.grid->context;
    const spread *a = &c->base.matrices[MATRIX_A], *b = a + MATRIX_B, *x = a + MATRIX_X;
    terms_add(t, "the option \"method\"", NULL, context->options.method);
    TRY(check_method(&context->message, &context->options, whole->a));
    TRY(check_solution(&context->message, whole->op, whole->a, whole->b, whole->x));
    c->task.columns = whole->b.cols;
    return check_solution_apart(&context->message, a->local, b->local, x->local,
                                whole->a.rows == whole->a.cols && spread_is_alike(b, x));
}

/* ---- By LU ---- */

static axeb_status equip_lu(factor_call *c, checked_call *s) {
    workspace *w = &c->base.work;
    const spread *b = &c->base.matrices[MATRIX_B];
    TRY(lu_call_equip(c));
    TRY(workspace_take_packed(w, view_packed(b->local.type, b->rows.length, s->columns, NULL),
                              &s->lu.b));
    TRY(grid_operand_init(&s->lu.operand, w, &c->tools, &s->original, b, s->columns));
    return checked_lu_init(&s->lu.checked, w, &c->base.grid->context->options,
                           (factored_system){c->request->op, &s->lu.operand.operand, .b = s->lu.b},
                           &s->found);
}

static axeb_status factor_by_lu(factor_call *c, checked_call *s) {
    if (plan_copies_original(&c->task, c->plan))
        TRY(mover_copy(&c->base.mover, &s->original, &c->base.matrices[MATRIX_A]));
    return checked_lu_factor(&s->lu.checked);
}

/* It sets *x to the best iterate, unless the call itself has failed. */
static axeb_status solve_by_lu(factor_call *c, const spread *given, int64_t first, spread *x) {
    checked_call *s = c->request->rest;
    spread b =
        grid_operand_vectors(&s->lu.operand, view_columns(s->lu.b, (span){0, given->cols.length}));
    view best = {0};
    TRY(mover_copy(&c->base.mover, &b, given));
    axeb_status status = checked_lu_solve(&s->lu.checked, b.local, first, &best);
    *x = grid_operand_vectors(&s->lu.operand, best);
    return status;
}

/* ---- By QR ---- */

static axeb_status equip_qr(factor_call *c, checked_call *s) {
    workspace *w = &c->base.work;
    const spread *given = c->base.matrices;
    TRY(grid_tall_init(&s->qr.tall, w,
                       (grid_tall_task){&c->tools.factors, given[MATRIX_A], given[MATRIX_B],
                                        s->original, plan_copies_original(&c->task, c->plan),
                                        s->columns}));
    return checked_qr_init(&s->qr.checked, w, &c->base.grid->context->options,
                           (tall_system){c->request->op, &s->qr.tall.operand, s->columns},
                           &s->found);
}

/* B is copied again before anything else uses the room that it arrives in. */
static axeb_status solve_by_qr(factor_call *c, const spread *given, int64_t first, spread *x) {
    checked_call *s = c->request->rest;
    const grid_tall *tall = &s->qr.tall;
    bool b_is_tall = s->qr.checked.is_least_squares;
    spread b = grid_tall_vectors(tall, b_is_tall, given->cols.length, tall->rooms[0].values);
    view best = {0};
    TRY(mover_copy(&c->base.mover, &b, given));
    axeb_status status = checked_qr_solve(&s->qr.checked, b.local, first, &best);
    *x = grid_tall_vectors(tall, !b_is_tall, best.cols, best.values);
    return status;
}

/* ---- Either ---- */

static axeb_status equip(factor_call *c) {
    checked_call *s = c->request->rest;
    s->columns = plan_columns(&c->task, c->plan);
    s->original = c->base.matrices[MATRIX_A];
    if (plan_copies_original(&c->task, c->plan))
        TRY(factor_call_take_matrix(c, plan_layout(&c->task, c->plan), &s->original));
    return c->task.is_qr ? equip_qr(c, s) : equip_lu(c, s);
}

static axeb_status solve_for(factor_call *c, span columns) {
    spread b = spread_columns(c->base.matrices[MATRIX_B], columns);
    spread x = spread_columns(c->base.matrices[MATRIX_X], columns), best;
    axeb_status status = (c->task.is_qr ? solve_by_qr : solve_by_lu)(c, &b, columns.begin, &best);
    if (status < AXEB_BAD_ARGUMENT)
        TRY(mover_copy(&c->base.mover, &x, &best));
    return status;
}

/* Every column gets its best iterate, and the first to fall short gives the verdict. */
static axeb_status solve_for_all(factor_call *c) {
    const checked_call *s = c->request->rest;
    message *m = &c->base.grid->context->message, cause = *m;
    int64_t columns = c->task.columns, k = 0;
    axeb_status first = AXEB_OK;
    do {
        axeb_status status = solve_for(c, nth_span(k++, s->columns, columns));
        if (is_machine_fault(status))
            return status;
        if (first == AXEB_OK)
            first = status, cause = *m;
    } while (k * s->columns < columns);
    *m = cause;
    return first;
}

static axeb_status work(factor_call *c) {
    const axeb_grid *grid = c->base.grid;
    checked_call *s = c->request->rest;
    double before = grid->comm->seconds;
    s->found = report_of_dense(grid->context, c->task.is_qr ? "qr" : "lu");
    axeb_status status = c->task.is_qr ? checked_qr_factor(&s->qr.checked) : factor_by_lu(c, s);
    if (status == AXEB_OK)
        status = solve_for_all(c);
    if (grid->context->options.profile)
        s->found.communication_seconds = grid->comm->seconds - before;
    return status;
}

static axeb_status work_alone(axeb_context *context, const factor_request *r, const view *m) {
    checked_call *s = r->rest;
    s->found.size = sizeof s->found;
    return axeb_dense_solve(context, r->op, &m[MATRIX_A], &m[MATRIX_B], &m[MATRIX_X], &s->found);
}

axeb_status axeb_mpi_solve(axeb_op op, const axeb_distributed *a, const axeb_distributed *b,
                           const axeb_distributed *x, axeb_report *report) {
    static const factor_routine checked = {{"A", "B", "X"}, check, equip, work, work_alone};
    double start = clock_seconds();
    checked_call s = {.found = report_blank()};
    factor_request r = {AXEB_DENSE_SOLVE, op, {a, b, x}, .rest = &s};
    if (a && a->grid)
        r.fault = report_check(a->grid->context, report);
    axeb_status status = factor_call_run(&r, &checked);
    s.found.setup_seconds = clock_seconds() - start - s.found.solve_seconds;
    return report_deliver(status, s.found, report);
}
