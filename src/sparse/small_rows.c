#include "small_rows.h"

/* A rank that lacks a diagonal entry gives its rows no weight. */
static axeb_status find_weights(const matrix *a, void *weights) {
    queue *q = a->queue;
    value_faults unheeded;
    return a->gap == NOWHERE ? q->backend->invert_diagonal(q, &a->csr, weights, &unheeded)
                             : q->backend->zero(q, weights, vector_bytes(a));
}

static axeb_status weighted_norm(const attempt *t, const void *weights, void *x, double *norm) {
    queue *q = t->a->queue;
    const csr *a = &t->a->csr;
    TRY(q->backend->scale(q, a->type, a->rows, weights, NULL, x, x, NULL));
    return whole_norm(t->a, t->partners, a->rows, x, norm);
}

static axeb_status count_weak_rows(const attempt *t, double *count) {
    queue *q = t->a->queue;
    traits found = {0};
    TRY(partners_agree(t->partners, q->backend->survey(q, &t->a->csr, &found)));
    *count = (double)found.weak;
    return partners_add_up(t->partners, count, 1);
}

/* The diagonal stands for the sizes of the rows. Whether it may takes a pass over the matrix, so
 * that is asked last. */
axeb_status warn_of_small_rows(const attempt *t, axeb_report *report) {
    double residual = 0, b = 0, weak = 0;
    if (t->norm == 0 || t->b_norm == 0)
        return AXEB_OK;
    TRY(find_weights(t->a, t->candidate));
    TRY(weighted_norm(t, t->candidate, t->residual, &residual));
    TRY(weighted_norm(t, t->candidate, t->b, &b));
    if (!(residual > fmax(1e-3, 100 * (t->target / t->b_norm)) * b))
        return AXEB_OK;
    TRY(count_weak_rows(t, &weak));
    if (weak == 0)
        report->warning = "the rows differ so much in size that the small ones are not solved; "
                          "divide each row of A and b by its diagonal entry";
    return AXEB_OK;
}
