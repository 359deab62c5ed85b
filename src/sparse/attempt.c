#include "attempt.h"

#include <inttypes.h>

#include "norm.h"

axeb_status whole_norm(const matrix *a, partners *p, int64_t length, const void *x, double *norm) {
    TRY(a->queue->backend->norm(a->queue, a->csr.type, length, x, norm));
    if (!p)
        return AXEB_OK;
    squares own = {0};
    squares_add(&own, *norm);
    double all[] = {own.tiny, own.ordinary, own.huge};
    TRY(partners_add_up(p, all, 3));
    *norm = squares_norm((squares){all[0], all[1], all[2]});
    return AXEB_OK;
}

static axeb_status copy(const attempt *t, void *to, const void *from) {
    queue *q = t->a->queue;
    return q->backend->copy(q, to, from, vector_bytes(t->a));
}

static axeb_status clear(const attempt *t, void *x) {
    queue *q = t->a->queue;
    return q->backend->zero(q, x, vector_bytes(t->a));
}

static axeb_status norm_of(const attempt *t, const void *x, double *norm) {
    return whole_norm(t->a, t->partners, t->a->csr.rows, x, norm);
}

/* residual = b - A x */
static axeb_status measure(const attempt *t, void *x, double *norm) {
    queue *q = t->a->queue;
    if (t->partners)
        TRY(t->partners->fetch(t->partners, x, false, NOTHING_MEANWHILE));
    TRY(q->backend->residual(q, &t->a->csr, t->b, with_ghosts(t->a, x), t->residual));
    return norm_of(t, t->residual, norm);
}

static axeb_status require_finite_rows(const attempt *t, const void *x, const char *name) {
    queue *q = t->a->queue;
    const csr *a = &t->a->csr;
    if (!t->partners)
        return require_finite(q, a->type, a->rows, x, name);
    int64_t row = NOWHERE;
    axeb_status status = q->backend->find_non_finite(q, a->type, a->rows, x, &row);
    if (status == AXEB_OK && row != NOWHERE)
        status = FAIL(q->message, AXEB_NON_FINITE, "%s is NaN or infinite in row %" PRId64, name,
                      row_name(t->a, row));
    return partners_agree(t->partners, status);
}

/* NULL stands for zero. */
static axeb_status take_input(const attempt *t, void *to, const void *from, const char *name,
                              double *norm) {
    TRY(from ? copy(t, to, from) : clear(t, to));
    TRY(norm_of(t, to, norm));
    if (isfinite(*norm))
        return AXEB_OK;
    TRY(require_finite_rows(t, to, name));
    return FAIL(t->a->queue->message, AXEB_NON_FINITE, "the norm of %s overflows", name);
}

axeb_status attempt_begin(attempt *t, const options *o, const void *b, const void *guess) {
    TRY(take_input(t, t->b, b, "b", &t->b_norm));
    if (guess || t->partners)
        TRY(take_input(t, t->best, guess, "guess", &t->x_norm));

    /* Only x = 0 can meet a tolerance that is relative to b = 0. */
    bool to_rhs = o->relative_to == RELATIVE_TO_RHS;
    if (t->x_norm > 0 && (t->b_norm > 0 || !to_rhs)) {
        TRY(measure(t, t->best, &t->norm));
    } else {
        TRY(clear(t, t->best));
        TRY(copy(t, t->residual, t->b));
        t->norm = t->b_norm, t->x_norm = 0;
    }
    if (!isfinite(t->norm))
        return FAIL(t->a->queue->message, AXEB_NON_FINITE, "the residual of the guess overflows");

    t->history->reference = to_rhs ? t->b_norm : t->norm;
    t->limit = o->max_iter;
    t->target = options_tolerance(o, t->a->csr.type, t->history->reference);
    t->history->progress.tolerance = t->target / t->history->reference;
    return history_add(t->history, t->norm);
}

axeb_status attempt_recall_guess(const attempt *t, const void *guess) {
    double norm = 0;
    TRY(guess ? copy(t, t->candidate, guess) : clear(t, t->candidate));
    return measure(t, t->candidate, &norm);
}

axeb_status attempt_correct(attempt *t, const int32_t *order, const void *correction) {
    queue *q = t->a->queue;
    const csr *a = &t->a->csr;
    double norm = 0, x_norm = 0;
    TRY(copy(t, t->candidate, t->best));
    TRY(q->backend->scatter_add(q, a->type, a->rows, order, correction, t->candidate));
    TRY(measure(t, t->candidate, &norm));
    TRY(norm_of(t, t->candidate, &x_norm));
    if (!isfinite(x_norm)) /* which an empty column of A hides from the residual */
        norm = INFINITY;
    t->cycles++;
    t->fruitless = norm < 0.9 * t->norm ? 0 : t->fruitless + 1;
    if (!(norm < t->norm))
        return measure(t, t->best, &norm);
    t->norm = norm, t->x_norm = x_norm;
    return copy(t, t->best, t->candidate);
}

/* Elements of x times random weights show the size of the terms of A x, which no norm of A does if
 * the scales differ. */
axeb_status attempt_noise(const attempt *t, double *noise) {
    queue *q = t->a->queue;
    const csr *a = &t->a->csr;
    double terms = 0, norm = 0;
    TRY(q->backend->randomize(q, a->type, a->rows, 1, t->residual));
    TRY(q->backend->scale(q, a->type, a->rows, t->residual, NULL, t->best, t->candidate, NULL));
    TRY(measure(t, t->candidate, &terms));
    *noise = type_epsilon(a->type) * terms;
    return measure(t, t->best, &norm);
}

/* A target of zero asks for all that the compensated residual can show. */
axeb_status attempt_require_range(const attempt *t) {
    axeb_type type = t->a->csr.type;
    double size = fmax(t->b_norm, t->history->reference), epsilon = type_epsilon(type);
    if (size == 0 || fmax(t->target, size * epsilon * epsilon) >= type_least_normal(type))
        return AXEB_OK;
    return FAIL(t->a->queue->message, AXEB_INACCURATE,
                "b has a norm of only %.1e, so its residual underflows and x cannot be checked; "
                "scale b up",
                t->b_norm);
}

axeb_status attempt_give_up(const attempt *t, axeb_status status, const char *who, const char *what,
                            const char *advice) {
    return FAIL(t->a->queue->message, status,
                "%s %s after %" PRId64 " iterations, at a relative residual of %.2e where %.2e was "
                "asked; %s",
                who, what, t->iterations, attempt_relative_residual(t),
                t->target / t->history->reference, advice);
}
