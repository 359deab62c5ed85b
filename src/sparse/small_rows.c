#include "small_rows.h"

/* A rank that lacks a diagonal entry gives its rows no weight. */
static axeb_status find_weights(const matrix *a, void *weights) {
    queue *q = a->queue;
    value_faults unheeded;
    return a->gap == NOWHERE ? q->backend->invert_diagonal(q, &a->csr, weights, &unheeded)
                             : q->backend->zero(q, weights, vector_bytes(a));
}

/* The weights are in the candidate. */
static axeb_status weighted_norm(const attempt *t, void *x, double *norm) {
    queue *q = t->a->queue;
    const csr *a = &t->a->csr;
    TRY(q->backend->scale(q, a->type, a->rows, t->candidate, NULL, x, x, NULL));
    return whole_norm(t->a, t->partners, a->rows, x, norm);
}

/* Of the residual, and of what the tolerance is relative to: b, or the residual of the guess. */
static axeb_status weigh(const attempt *t, const void *guess, double *residual, double *reference) {
    TRY(find_weights(t->a, t->candidate));
    TRY(weighted_norm(t, t->residual, residual));
    if (t->history->reference == t->b_norm)
        return weighted_norm(t, t->b, reference);
    TRY(attempt_recall_guess(t, guess));
    TRY(find_weights(t->a, t->candidate));
    return weighted_norm(t, t->residual, reference);
}

static axeb_status count_weak_rows(const attempt *t, double *count) {
    queue *q = t->a->queue;
    traits found = {0};
    TRY(partners_agree(t->partners, q->backend->survey(q, &t->a->csr, &found)));
    *count = (double)found.weak;
    return partners_add_up(t->partners, count, 1);
}

/* For the weighted residual. One that is near the plain residual is not the fault of rows' sizes.
 */
static double harmless_ratio(const attempt *t) {
    double rtol = fmax(t->target / t->history->reference, options_default_rtol(t->a->csr.type));
    return fmax(10 * rtol, 100 * attempt_relative_residual(t));
}

/* The diagonal stands for the sizes of the rows. Whether it may takes a pass over the matrix, so
 * that is asked last. */
axeb_status warn_of_small_rows(const attempt *t, const void *guess, axeb_report *report) {
    double residual = 0, reference = 0, weak = 0;
    if (t->norm == 0 || t->history->reference == 0)
        return AXEB_OK;
    TRY(weigh(t, guess, &residual, &reference));
    if (!(residual > harmless_ratio(t) * reference))
        return AXEB_OK;
    TRY(count_weak_rows(t, &weak));
    if (weak == 0)
        report->warning = "the rows differ so much in size that the small ones are not solved; "
                          "divide each row of A and b by its diagonal entry";
    return AXEB_OK;
}
