/* The public calls that solve a dense system and check the answer. */
#include <inttypes.h>

#include "checked_qr.h"
#include "clock.h"
#include "dense_costs.h"
#include "report.h"
#include "square.h"

struct axeb_dense_solver {
    arena self;
    axeb_context *context;
    message device_reason;
    view given;
    workspace copy; /* of A, if a GPU needs one */
    square square;
};

/* What a request holds besides its arrays. */
typedef struct solving {
    axeb_report found;
    axeb_dense_solver *kept; /* NULL for a solve on its own */
} solving;

static axeb_status deliver(dense_call *d, const dense_request *r, view x, axeb_status status) {
    solving *s = r->rest;
    report_keep_account(d->call.context, &s->found);
    if (x.values && !is_machine_fault(status))
        TRY(dense_deliver(d, r->x, x));
    s->found.transfer_seconds = d->transfer_seconds;
    return status;
}

static axeb_status solve_by_lu(dense_call *d, const dense_request *r, square *factors) {
    solving *s = r->rest;
    view b, x = {0};
    TRY(dense_input(d, r->b, &b));
    axeb_status status = square_solve(factors, &d->call.context->options, r->op, b, &s->found, &x);
    status = deliver(d, r, x, status);
    workspace_free(&factors->vectors);
    return status;
}

static axeb_status solve_by_qr(dense_call *d, const dense_request *r, view a) {
    const options *o = &d->call.context->options;
    solving *s = r->rest;
    dense_request resident = *r;
    whole_tall whole;
    checked_qr c;
    view x = {0};
    resident.a = a;
    TRY(dense_input(d, r->b, &resident.b));
    TRY(whole_tall_init(&whole, &d->work, tall_task_of(&resident, o)));
    TRY(checked_qr_init(&c, &d->work, o, (tall_system){r->op, &whole.operand, r->b.cols},
                        &s->found));
    TRY(checked_qr_factor(&c));
    axeb_status status = checked_qr_solve(&c, resident.b, 0, &x);
    return deliver(d, r, x, status);
}

static axeb_status solve_once(dense_call *d, const dense_request *r) {
    axeb_context *context = d->call.context;
    solving *s = r->rest;
    bool by_qr = solves_by_qr(r->a, &context->options);
    view a;
    s->found = report_of_dense(context, by_qr ? "qr" : "lu");
    TRY(dense_input(d, r->a, &a));
    if (by_qr)
        return solve_by_qr(d, r, a);
    square factors = square_on(d->call.queue, a, r->b.cols, &context->options);
    axeb_status status = solve_by_lu(d, r, &factors);
    square_free(&factors);
    return status;
}

static axeb_status solve_again(dense_call *d, const dense_request *r) {
    solving *s = r->rest;
    d->call.context->device_reason = s->kept->device_reason;
    s->found = report_of_dense(d->call.context, "lu");
    return solve_by_lu(d, r, &s->kept->square);
}

static axeb_status solve(axeb_context *context, axeb_op op, const axeb_dense *a,
                         const axeb_dense *b, const axeb_dense *x, solving *s) {
    double start = clock_seconds();
    message *m = &context->message;
    TRY(check_dense(m, "A", a));
    TRY(check_dense(m, "B", b));
    TRY(check_dense(m, "X", x));
    if (!s->kept)
        TRY(check_method(m, &context->options, *a));
    TRY(check_solution(m, op, *a, *b, *x));
    TRY(check_solution_apart(m, *a, *b, *x, a->rows == a->cols));
    dense_request r = {s->kept ? AXEB_GETRS : AXEB_DENSE_SOLVE, op, *a, *b, *x, .rest = s};
    axeb_status status = s->kept ? dense_run_on(context, s->kept->copy.queue, &r, solve_again)
                                 : dense_run(context, &r, solve_once);
    s->found.setup_seconds = clock_seconds() - start - s->found.solve_seconds;
    return status;
}

static axeb_status solve_and_report(axeb_context *context, axeb_dense_solver *kept, axeb_op op,
                                    const axeb_dense *const matrices[3], axeb_report *report) {
    solving s = {report_blank(), kept};
    axeb_status status = context ? report_check(context, report) : AXEB_BAD_ARGUMENT;
    if (status == AXEB_OK)
        status = solve(context, op, matrices[0], matrices[1], matrices[2], &s);
    return report_deliver(status, s.found, report);
}

axeb_status axeb_dense_solve(axeb_context *context, axeb_op op, const axeb_dense *a,
                             const axeb_dense *b, const axeb_dense *x, axeb_report *report) {
    return solve_and_report(context, NULL, op, (const axeb_dense *[]){a, b, x}, report);
}

/* ---- With the factors kept ---- */

axeb_status axeb_dense_solver_solve(axeb_dense_solver *s, axeb_op op, const axeb_dense *b,
                                    const axeb_dense *x, axeb_report *report) {
    return solve_and_report(s ? s->context : NULL, s, op,
                            (const axeb_dense *[]){s ? &s->given : NULL, b, x}, report);
}

/* A solve for no columns factors A, and finds out whether the factors will serve. */
static axeb_status keep_factors(dense_call *d, const dense_request *r) {
    axeb_context *context = d->call.context;
    solving *s = r->rest;
    axeb_dense_solver *kept = s->kept;
    view a;
    TRY(dense_input(d, r->a, &a));
    kept->square = square_on(d->call.queue, a, INT32_MAX, &context->options);
    axeb_status status = solve_by_lu(d, r, &kept->square);
    if (status != AXEB_OK) {
        square_free(&kept->square);
        return status;
    }
    kept->device_reason = context->device_reason;
    kept->copy = d->work, d->work = workspace_on(d->call.queue);
    return AXEB_OK;
}

static axeb_status check_kept(axeb_context *context, const axeb_dense *a) {
    message *m = &context->message;
    TRY(check_dense(m, "A", a));
    if (solves_by_qr(*a, &context->options))
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "a dense solver keeps the LU of a square matrix, and this %" PRId64
                    " x %" PRId64 " one would go to QR; call axeb_dense_solve()",
                    a->rows, a->cols);
    return check_method(m, &context->options, *a);
}

axeb_status axeb_dense_solver_create(axeb_context *context, const axeb_dense *a,
                                     axeb_dense_solver **solver) {
    if (solver)
        *solver = NULL;
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, solver);
    TRY(check_kept(context, a));
    solving s = {.found = report_blank()};
    TRY(NEW_OWNER(&context->host, s.kept));
    s.kept->context = context, s.kept->given = *a;
    view none = view_packed(a->type, a->rows, 0, NULL);
    axeb_status status = dense_run(
        context, &(dense_request){AXEB_DENSE_SOLVE, AXEB_PLAIN, *a, none, none, .rest = &s},
        keep_factors);
    if (status == AXEB_OK)
        *solver = s.kept;
    else
        arena_clear(&s.kept->self);
    return status;
}

static void release(void *handle) {
    axeb_dense_solver *s = handle;
    square_free(&s->square);
    workspace_free(&s->copy);
}

void axeb_dense_solver_destroy(axeb_dense_solver *s) {
    if (s)
        destroy_on(s, s->context, s->copy.queue, release);
}
