/* Public calls that solve a sparse system and check the answer. */
#include "dense_arguments.h"
#include "devices.h"
#include "report.h"
#include "sides.h"
#include "sparse_arguments.h"

struct axeb_solver {
    arena self;
    const axeb_sparse *a;
    solver_set solvers;
};

axeb_status axeb_solver_create(const axeb_sparse *a, axeb_solver **s) {
    if (s)
        *s = NULL;
    if (!a)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(a->context, s);
    TRY(matrix_require_square(&a->matrix, "a sparse solve"));
    TRY(require_sparse_method(a->context, "axeb_dense_solve"));
    queue *cpu = NULL;
    TRY(open_cpu(a->context, &cpu));
    TRY(NEW_OWNER(&a->context->host, *s));
    (*s)->a = a;
    solver_set_init(&(*s)->solvers, &a->matrix, cpu, &a->context->options);
    return AXEB_OK;
}

static void release(void *handle) {
    solver_set_free(&((axeb_solver *)handle)->solvers);
}

void axeb_solver_destroy(axeb_solver *s) {
    if (s)
        destroy_handle(s, s->a, release);
}

axeb_status axeb_solver_set_preconditioner(axeb_solver *s, axeb_preconditioner apply, void *user) {
    if (!s)
        return AXEB_BAD_ARGUMENT;
    if (apply && s->solvers.plain.strategy.wishes.method == METHOD_DIRECT)
        return FAIL(&s->a->context->message, AXEB_BAD_ARGUMENT,
                    "the method direct takes no preconditioner");
    solver_set_preconditioner(&s->solvers.plain, apply, user);
    return AXEB_OK;
}

axeb_status axeb_solver_set_monitor(axeb_solver *s, axeb_monitor monitor, void *user) {
    if (!s)
        return AXEB_BAD_ARGUMENT;
    s->solvers.plain.history.monitor = monitor;
    s->solvers.plain.history.user = user;
    return AXEB_OK;
}

axeb_status axeb_solver_set_observer(axeb_solver *s, axeb_observer see, void *user) {
    if (!s)
        return AXEB_BAD_ARGUMENT;
    s->solvers.plain.history.observer = (observer){see, user};
    return AXEB_OK;
}

typedef struct sides {
    axeb_op op;
    view b, guess, x;
    const char *names[3];
} sides;

static axeb_status solve(call *c, axeb_solver *s, const sides *v, axeb_report *found) {
    const view arrays[] = {v->b, v->guess, v->x};
    for (int k = 0; k < 3; k++)
        TRY(call_check(
            c, scalars(s->a, v->names[k], arrays[k].values, arrays[k].rows * arrays[k].cols)));
    found->device = c->queue->name, found->device_reason = s->a->device_reason.text;
    axeb_status status =
        solver_set_solve(&s->solvers, &c->context->options, v->op, v->b, v->guess, v->x, found);
    report_keep_account(c->context, found);
    return status;
}

/* `checked` is how the checks of the arguments went. */
static axeb_status solve_and_report(axeb_solver *s, axeb_status checked, const sides *v,
                                    axeb_report *report) {
    axeb_report found = report_blank();
    call c;
    TRY(report_check(s->a->context, report));
    axeb_status status = checked == AXEB_OK ? call_on(&c, s->a) : checked;
    if (status == AXEB_OK)
        status = call_end(&c, solve(&c, s, v, &found));
    return report_deliver(status, found, report);
}

static view one_column(const axeb_solver *s, const void *values) {
    return view_packed(s->a->matrix.csr.type, s->a->matrix.csr.rows, 1, (void *)values);
}

axeb_status axeb_solver_solve(axeb_solver *s, const void *b, const void *guess, void *x,
                              axeb_report *report) {
    if (!s)
        return report_deliver(AXEB_BAD_ARGUMENT, report_blank(), report);
    sides v = {AXEB_PLAIN,
               one_column(s, b),
               guess ? one_column(s, guess) : (view){0},
               one_column(s, x),
               {"b", "guess", "x"}};
    return solve_and_report(s, AXEB_OK, &v, report);
}

/* X overwrites a column of B or of the guess only once that has been read. */
static axeb_status check_in_step(message *m, const char *names, view input, view x) {
    return starts_as(x, input) ? AXEB_OK : check_apart(m, names, input, x);
}

static axeb_status check_sides(const axeb_solver *s, const axeb_dense *b, const axeb_dense *guess,
                               const axeb_dense *x, sides *v) {
    message *m = &s->a->context->message;
    const csr *own = &s->a->matrix.csr;
    view a = view_packed(own->type, own->rows, own->cols, NULL);
    TRY(check_dense(m, "B", b));
    TRY(check_dense(m, "X", x));
    TRY(check_solution(m, v->op, a, *b, *x));
    TRY(check_in_step(m, "B and X, unless they are the same,", *b, *x));
    v->b = *b, v->x = *x;
    if (!guess)
        return AXEB_OK;
    TRY(check_dense(m, "the guess", guess));
    if (guess->type != x->type || guess->rows != x->rows || guess->cols != x->cols)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the guess must have the type and the sizes of X");
    v->guess = *guess;
    return check_in_step(m, "the guess and X, unless they are the same,", *guess, *x);
}

axeb_status axeb_solver_solve_many(axeb_solver *s, axeb_op op, const axeb_dense *b,
                                   const axeb_dense *guess, const axeb_dense *x,
                                   axeb_report *report) {
    if (!s)
        return report_deliver(AXEB_BAD_ARGUMENT, report_blank(), report);
    sides v = {op, .names = {"B", "the guess", "X"}};
    return solve_and_report(s, check_sides(s, b, guess, x, &v), &v, report);
}

const double *axeb_solver_history(const axeb_solver *s, int64_t *count) {
    if (count)
        *count = s ? s->solvers.latest->history.count : 0;
    return s ? s->solvers.latest->history.residuals : NULL;
}

axeb_status axeb_sparse_solve(const axeb_sparse *a, const void *b, const void *guess, void *x,
                              axeb_report *report) {
    axeb_solver *s = NULL;
    axeb_status status = axeb_solver_create(a, &s);
    if (status != AXEB_OK)
        return report_deliver(status, report_blank(), report);
    status = axeb_solver_solve(s, b, guess, x, report);
    axeb_solver_destroy(s);
    return status;
}
