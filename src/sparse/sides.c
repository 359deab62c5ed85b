#include "sides.h"

#include <inttypes.h>

typedef struct transposed {
    arena self;
    matrix a;
    solver solver;
} transposed;

void solver_set_init(solver_set *s, const matrix *a, queue *cpu, const options *o) {
    *s = (solver_set){.whole = {.a = a, .cpu = cpu}, .latest = &s->plain};
    solver_init(&s->plain, a, NULL, &s->whole, o);
}

void solver_set_free(solver_set *s) {
    for (int k = 0; k < 2; k++) {
        transposed *t = s->transposed[k];
        if (t) {
            solver_free(&t->solver);
            matrix_free(&t->a);
            arena_clear(&t->self);
        }
    }
    solver_free(&s->plain);
    whole_free(&s->whole);
}

static axeb_status transpose(solver_set *s, axeb_op op, transposed **made) {
    const matrix *a = s->whole.a;
    transposed *t = NULL;
    TRY(NEW_OWNER(a->queue->host, t));
    axeb_status status = matrix_init_rearranged(&t->a, a, NULL, op);
    if (status != AXEB_OK) {
        matrix_free(&t->a);
        arena_clear(&t->self);
        return status;
    }
    solver_init(&t->solver, &t->a, NULL, &s->whole, &s->plain.strategy.wishes);
    t->solver.op = op;
    *made = t;
    return AXEB_OK;
}

static axeb_status solver_for(solver_set *s, axeb_op op, solver **found) {
    const matrix *a = s->whole.a;
    *found = &s->plain;
    if (op == AXEB_PLAIN)
        return AXEB_OK;
    if (s->plain.strategy.has_custom)
        return FAIL(a->queue->message, AXEB_BAD_ARGUMENT,
                    "the caller's preconditioner is for A, and not for its transpose");
    transposed **t = &s->transposed[op == AXEB_CONJUGATE_TRANSPOSE && type_is_complex(a->csr.type)];
    TRY(*t ? matrix_refresh(&(*t)->a) : transpose(s, op, t));
    *found = &(*t)->solver;
    (*found)->history.monitor = s->plain.history.monitor;
    (*found)->history.user = s->plain.history.user;
    (*found)->history.observer = s->plain.history.observer;
    return AXEB_OK;
}

/* A column without an answer has NaN, which is the worst. */
static double worse(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

static void add_earlier(axeb_report *r, const axeb_report *earlier) {
    r->iterations += earlier->iterations, r->restarts += earlier->restarts;
    r->relative_residual = worse(earlier->relative_residual, r->relative_residual);
    r->backward_error = worse(earlier->backward_error, r->backward_error);
    r->setup_seconds += earlier->setup_seconds, r->solve_seconds += earlier->solve_seconds;
    r->spmv_seconds += earlier->spmv_seconds, r->apply_seconds += earlier->apply_seconds;
    r->vector_seconds += earlier->vector_seconds;
    r->warning = r->warning[0] ? r->warning : earlier->warning;
}

/* Whether it would befall the other columns too. */
static bool ends_all(axeb_status status, const axeb_report *r) {
    bool did_not_start = status != AXEB_NON_FINITE && isnan(r->relative_residual);
    return is_cut_short(status) || did_not_start;
}

static axeb_status solve_columns(solver *s, const options *o, view b, view guess, view x,
                                 axeb_report *report) {
    message *m = s->krylov.a->queue->message, cause = {""};
    const axeb_report blank = *report;
    axeb_status first_failure = AXEB_OK;
    for (int64_t j = 0; j < b.cols; j++) {
        axeb_report column = blank;
        if (j > 0 && s->history.stop_asked) /* just as the column before was solved */
            return AXEB_STOPPED;
        s->strategy.sides = (double)(b.cols - j);
        s->history.progress.column = j, s->history.progress.columns = b.cols;
        axeb_status status = solver_solve(s, o, view_column(b, j).values,
                                          guess.values ? view_column(guess, j).values : NULL,
                                          view_column(x, j).values, &column);
        if (j > 0 && status == AXEB_STOPPED && isnan(column.relative_residual))
            return status; /* in a new set-up, and the columns before have answers to report */
        bool is_last = ends_all(status, &column);
        if (j > 0)
            add_earlier(&column, report);
        *report = column;
        if (is_last)
            return status;
        if (status != AXEB_OK && first_failure == AXEB_OK) {
            first_failure = status, cause = *m;
            if (b.cols > 1)
                message_set(&cause, "right-hand side %" PRId64 " of %" PRId64 ": %s", j + 1, b.cols,
                            m->text);
        }
    }
    if (first_failure != AXEB_OK)
        *m = cause;
    return first_failure;
}

axeb_status solver_set_solve(solver_set *s, const options *o, axeb_op op, view b, view guess,
                             view x, axeb_report *report) {
    solver *one = NULL;
    TRY(solver_for(s, op, &one));
    s->latest = one;
    if (b.cols == 0)
        report->relative_residual = report->backward_error = 0;
    return solve_columns(one, o, b, guess, x, report);
}
