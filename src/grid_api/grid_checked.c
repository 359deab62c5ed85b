/* The public calls that solve a system on a grid and check the answer. */
#include "checked_qr.h"
#include "grid_square.h"
#include "report.h"

struct axeb_grid_dense_solver {
    arena self;
    axeb_distributed a;
    int64_t number;  /* the same on all ranks */
    options options; /* of its creation */
    kept_factors factors;
    grid_square square;
    axeb_dense_solver *alone; /* in place of those two, on a grid of one rank */
};

/* The columns that X has got so far, and their largest errors. */
typedef struct delivery {
    int64_t columns;
    double relative_residual, backward_error;
} delivery;

typedef struct checked_call {
    axeb_grid_dense_solver *solver; /* NULL for a solve on its own */
    bool makes_solver;
    grid_square *lu;
    axeb_report found;
    spread original; /* A, in the memory of the factors; for QR, the tall one of A and A^H */
    int64_t columns; /* of B, at a time */
    delivery delivered;
    bool has_worked, is_narrow;
    struct {
        grid_tall tall;
        checked_qr checked;
    } qr;
} checked_call;

static axeb_status check(factor_call *c, terms *t, dense_request *whole) {
    message *m = &c->base.grid->context->message;
    const checked_call *s = c->request->rest;
    const spread *a = &c->base.matrices[MATRIX_A], *b = a + MATRIX_B, *x = a + MATRIX_X;
    terms_add(t, "which solver to use", NULL, s->solver ? s->solver->number : 0);
    terms_add(t, "the option \"method\"", NULL, c->options->method);
    if (s->solver && solves_by_qr(whole->a, c->options))
        return FAIL(
            m, AXEB_BAD_ARGUMENT,
            "a dense solver keeps the LU of a square matrix; for QR, call axeb_mpi_solve()");
    TRY(check_method(m, c->options, whole->a));
    TRY(check_solution(m, whole->op, whole->a, whole->b, whole->x));
    c->task.columns = whole->b.cols, c->task.may_narrow = !s->lu->account.fell_back;
    return check_solution_apart(m, a->local, b->local, x->local,
                                whole->a.rows == whole->a.cols && spread_is_alike(b, x));
}

/* ---- By QR ---- */

static axeb_status equip_qr(factor_call *c, checked_call *s) {
    workspace *w = &c->base.work;
    const spread *given = c->base.matrices;
    TRY(grid_tall_init(&s->qr.tall, w,
                       (grid_tall_task){&c->tools.factors, given[MATRIX_A], given[MATRIX_B],
                                        s->original, plan_copies_original(&c->task, c->plan),
                                        s->columns}));
    return checked_qr_init(&s->qr.checked, w, c->options,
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

/* ---- By either QR or LU ---- */

static axeb_status equip(factor_call *c) {
    checked_call *s = c->request->rest;
    s->columns = plan_columns(&c->task, c->plan);
    s->original = c->base.matrices[MATRIX_A];
    if (plan_copies_original(&c->task, c->plan) && !factor_call_has_factors(c))
        TRY(factor_call_take_matrix(c, plan_layout(&c->task, c->plan), &s->original));
    return c->task.is_qr ? equip_qr(c, s) : grid_square_equip(s->lu, c, &s->original, &s->found);
}

static bool must_fall_back(const checked_call *s, axeb_status status) {
    return s->is_narrow && calls_for_double(status);
}

/* X may be B, so it gets no columns that will be solved for again. */
static axeb_status solve_for_next(factor_call *c) {
    checked_call *s = c->request->rest;
    int64_t first = s->delivered.columns;
    span columns = {first, smaller(first + s->columns, c->task.columns)};
    spread b = spread_columns(c->base.matrices[MATRIX_B], columns);
    spread x = spread_columns(c->base.matrices[MATRIX_X], columns), best;
    axeb_status status = c->task.is_qr ? solve_by_qr(c, &b, first, &best)
                                       : grid_square_solve(s->lu, c, &b, first, &best);
    if (must_fall_back(s, status))
        return status;
    if (status < AXEB_BAD_ARGUMENT)
        TRY(mover_copy(&c->base.mover, &x, &best));
    s->delivered = (delivery){columns.end, s->found.relative_residual, s->found.backward_error};
    return status;
}

/* Every column gets its best iterate, and the first to fall short gives the verdict. */
static axeb_status solve_for_rest(factor_call *c) {
    const checked_call *s = c->request->rest;
    message *m = &c->base.grid->context->message, cause = *m;
    axeb_status first = AXEB_OK;
    do {
        axeb_status status = solve_for_next(c);
        if (is_machine_fault(status) || must_fall_back(s, status))
            return status;
        if (first == AXEB_OK)
            first = status, cause = *m;
    } while (s->delivered.columns < c->task.columns);
    *m = cause;
    return first;
}

static axeb_status work(factor_call *c) {
    const axeb_grid *grid = c->base.grid;
    checked_call *s = c->request->rest;
    double before = grid->comm->seconds;
    if (!s->has_worked)
        s->found = report_of_dense(grid->context, c->task.is_qr ? "qr" : "lu");
    s->found.device = c->base.call.queue->name;
    s->has_worked = true, s->is_narrow = c->plan.narrow;
    axeb_status status =
        c->task.is_qr ? checked_qr_factor(&s->qr.checked) : grid_square_factor(s->lu, c);
    if (status == AXEB_OK)
        status = solve_for_rest(c);
    if (must_fall_back(s, status))
        factor_call_keep_factors(c, false);
    if (c->options->profile)
        s->found.communication_seconds += grid->comm->seconds - before;
    return status;
}

static axeb_status work_alone(axeb_context *context, const factor_request *r, const view *m) {
    checked_call *s = r->rest;
    s->found.size = sizeof s->found;
    if (s->makes_solver)
        return axeb_dense_solver_create(context, &m[MATRIX_A], &s->solver->alone);
    if (s->solver)
        return axeb_dense_solver_solve(s->solver->alone, r->op, &m[MATRIX_B], &m[MATRIX_X],
                                       &s->found);
    return axeb_dense_solve(context, r->op, &m[MATRIX_A], &m[MATRIX_B], &m[MATRIX_X], &s->found);
}

/* A fallback is a call of its own, for the columns that are left, with a plan of its own. */
static axeb_status run(axeb_context *context, const factor_request *r) {
    static const factor_routine checked = {{"A", "B", "X"}, check, equip, work, work_alone};
    checked_call *s = r->rest;
    axeb_status status = factor_call_run(r, &checked);
    if (!s->has_worked)
        return status;
    narrow_account *account = &s->lu->account;
    if (must_fall_back(s, status)) {
        account_for_fallback(account, &s->found, &context->message);
        s->found.relative_residual = s->delivered.relative_residual;
        s->found.backward_error = s->delivered.backward_error;
        status = factor_call_run(r, &checked);
    }
    if (s->is_narrow || account->fell_back) {
        account_conclude(account, &s->found, status);
        report_keep_account(context, &s->found);
    }
    return status;
}

static axeb_status run_and_report(checked_call s, factor_request r, axeb_report *report) {
    const axeb_distributed *a = r.matrices[MATRIX_A];
    if (!a || !a->grid)
        return report_deliver(AXEB_BAD_ARGUMENT, report_blank(), report);
    double start = clock_seconds();
    s.found = report_blank(), s.delivered = (delivery){0, NAN, NAN};
    r.routine = AXEB_DENSE_SOLVE, r.rest = &s;
    if (r.fault == AXEB_OK)
        r.fault = report_check(a->grid->context, report);
    axeb_status status = run(a->grid->context, &r);
    s.found.setup_seconds = clock_seconds() - start - s.found.solve_seconds;
    return report_deliver(status, s.found, report);
}

axeb_status axeb_mpi_solve(axeb_op op, const axeb_distributed *a, const axeb_distributed *b,
                           const axeb_distributed *x, axeb_report *report) {
    grid_square lu = {0};
    return run_and_report((checked_call){.lu = &lu}, (factor_request){.op = op, {a, b, x}}, report);
}

/* ---- With the factors kept ---- */

axeb_status axeb_mpi_dense_solver_solve(axeb_grid_dense_solver *s, axeb_op op,
                                        const axeb_distributed *b, const axeb_distributed *x,
                                        axeb_report *report) {
    if (!s)
        return report_deliver(AXEB_BAD_ARGUMENT, report_blank(), report);
    options o = s->a.grid->context->options;
    o.method = s->options.method, o.block = s->options.block, o.no_pivot = s->options.no_pivot;
    return run_and_report(
        (checked_call){s, .lu = &s->square},
        (factor_request){.op = op, {&s->a, b, x}, .options = &o, .kept = &s->factors}, report);
}

static axeb_status new_solver(const axeb_distributed *a, axeb_grid_dense_solver **solver) {
    axeb_context *context = a->grid->context;
    if (!solver)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "solver is NULL");
    TRY(NEW_OWNER(&context->host, *solver));
    (*solver)->a = *a, (*solver)->number = a->grid->handles + 1;
    (*solver)->options = context->options;
    return AXEB_OK;
}

/* A solve for no columns factors A, and finds out whether the factors will serve. */
axeb_status axeb_mpi_dense_solver_create(const axeb_distributed *a,
                                         axeb_grid_dense_solver **solver) {
    if (solver)
        *solver = NULL;
    if (!a || !a->grid)
        return AXEB_BAD_ARGUMENT;
    axeb_distributed none = axeb_distributed_submatrix(*a, 0, 0, a->rows.length, 0);
    factor_request r = {.matrices = {a, &none, &none}, .fault = new_solver(a, solver)};
    axeb_grid_dense_solver *s = solver ? *solver : NULL;
    r.kept = s ? &s->factors : NULL;
    axeb_status status =
        run_and_report((checked_call){s, true, .lu = s ? &s->square : NULL}, r, NULL);
    if (status == AXEB_OK)
        a->grid->handles++;
    else if (s)
        axeb_grid_dense_solver_destroy(s), *solver = NULL;
    return status == AXEB_OK ? r.fault : status; /* a spare rank has not looked at that */
}

static void release(void *handle) {
    axeb_grid_dense_solver *s = handle;
    workspace_free(&s->factors.room);
    axeb_dense_solver_destroy(s->alone);
}

void axeb_grid_dense_solver_destroy(axeb_grid_dense_solver *s) {
    if (s)
        destroy_on(s, s->a.grid->context, s->factors.room.queue, release);
}
