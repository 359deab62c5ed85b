/* The corrections of checked_qr.h, and their backward errors. G = F D^-1 = Q R. */
#include "checked_qr.h"
#include "vectors.h"
#include "verdict.h"

/* ---- Scales ---- */

axeb_status least_squares_take_scales(checked_qr *c) {
    TRY(upload_reals(c->queue, c->scales, c->rank.scales, c->host_scales));
    return upload_reals(c->queue, c->inverse_scales, c->rank.inverse_scales, c->host_scales);
}

/* to = diag(scales) from, for short vectors. */
static axeb_status weigh(const checked_qr *c, view to, view scales, view from) {
    for (int64_t k = 0; k * scales.cols < to.cols; k++) {
        span part = nth_span(k, scales.cols, to.cols);
        TRY(c->queue->backend->scale(c->queue, to.type, to.rows * span_length(part), scales.values,
                                     NULL, view_columns(from, part).values,
                                     view_columns(to, part).values, NULL));
    }
    return AXEB_OK;
}

static axeb_status short_lengths(const checked_qr *c, view y, double *lengths) {
    return gauge_lengths(&c->gauge, y, false, lengths);
}

/* Of D y. One that overflows is only known to be beyond the type's range. It uses c->y. */
static axeb_status weighed_lengths(const checked_qr *c, view y, double *lengths) {
    TRY(weigh(c, c->y, c->scales, y));
    TRY(short_lengths(c, c->y, lengths));
    for (int64_t j = 0; j < y.cols; j++)
        if (isinf(lengths[j]))
            lengths[j] = 1 / type_least_normal(y.type);
    return AXEB_OK;
}

/* ---- Products that stay in range ---- */

/* What a vector of that length is divided by, so that F^H times it is clear of both ends of the
 * range. That is 1 for all but extreme scales. */
static double unit_for(const checked_qr *c, double length) {
    axeb_type type = c->a->shape.type;
    double low = type_least_normal(type) / (type_epsilon(type) * type_epsilon(type));
    bool is_clear = length * c->rank.least_scale > low && length * c->rank.largest_scale < 1 / low;
    return is_clear || length == 0 ? 1 : power_of_two_near(type, length);
}

static axeb_status change_units(const checked_qr *c, view a, const double *lengths, bool back) {
    for (int64_t j = 0; j < a.cols; j++) {
        double unit = unit_for(c, lengths[j]);
        TRY(scale_packed(c->queue, view_column(a, j), back ? unit : 1 / unit));
    }
    return AXEB_OK;
}

/* y = -G^H t, and the lengths of t's columns. */
static axeb_status project(const checked_qr *c, view t, double *lengths, view y) {
    TRY(c->a->entries->lengths(c->a, t, lengths));
    TRY(change_units(c, t, lengths, false));
    TRY(c->a->entries->negated_projection(c->a, t, y));
    TRY(weigh(c, y, c->inverse_scales, y));
    TRY(change_units(c, y, lengths, true));
    return change_units(c, t, lengths, true);
}

/* ---- The least residual ---- */

/* With Q^H r = [u; v]: x += D^-1 R^-1 u, and t becomes the witness Q [0; v]. */
static axeb_status fit_residual(const checked_qr *c) {
    const tall_entries *f = c->a->entries;
    TRY(c->queue->backend->dense->copy(c->queue, c->t, c->residual));
    TRY(f->reflect(c->a, AXEB_CONJUGATE_TRANSPOSE, c->t));
    TRY(f->read_top(c->a, c->t, c->y));
    TRY(f->divide(c->a, AXEB_PLAIN, c->y));
    TRY(weigh(c, c->y, c->inverse_scales, c->y));
    TRY(add_packed(c->queue, c->refinement.latest, c->y));
    TRY(zero_packed(c->queue, c->y));
    TRY(f->write_top(c->a, c->t, c->y));
    return f->reflect(c->a, AXEB_PLAIN, c->t);
}

/* Of r = b - F x, of D x, and with the witness s, of G^H s and r - s. */
static axeb_status measure_fit(const checked_qr *c) {
    const tall_entries *f = c->a->entries;
    TRY(c->queue->backend->dense->copy(c->queue, c->residual, c->b));
    TRY(f->subtract_product(c->a, c->refinement.latest, c->residual));
    TRY(f->lengths(c->a, c->residual, c->refinement.residuals));
    TRY(weighed_lengths(c, c->refinement.latest, c->norms[X_NORM]));
    TRY(project(c, c->t, c->norms[WITNESS_NORM], c->y));
    TRY(short_lengths(c, c->y, c->norms[SLOPE_NORM]));
    TRY(scale_packed(c->queue, c->t, -1));
    TRY(add_packed(c->queue, c->t, c->residual));
    return f->lengths(c->a, c->t, c->norms[RESIDUAL_NORM]);
}

/* Any s bounds the backward error. Changing G by |G^H s| / |s| makes s orthogonal to it, and
 * changing b by |r - s|, and by that times |D x|, makes s the residual. So does s = 0. */
axeb_status correct_least_squares(void *solver) {
    checked_qr *c = solver;
    const refinement *r = &c->refinement;
    double g = c->rank.frobenius_norm, underflow = type_least_normal(c->b.type);
    TRY(fit_residual(c));
    TRY(measure_fit(c));
    for (int64_t j = 0; j < c->b.cols; j++) {
        double x = c->norms[X_NORM][j], b = r->columns[j].b_norm;
        double without = backward_error(r->residuals[j], g, x, b);
        double with =
            backward_error(c->norms[SLOPE_NORM][j], g, c->norms[WITNESS_NORM][j] + underflow, 0) +
            backward_error(c->norms[RESIDUAL_NORM][j], g, x, b);
        r->errors[j] = with < without ? with : without;
        if (x > 0)
            c->residual_over_x = fmax(c->residual_over_x, r->residuals[j] / x);
    }
    return AXEB_OK;
}

/* ---- The least norm ---- */

/* x += Q [R^-H r; 0], which keeps it among the combinations of F's columns. */
static axeb_status meet_residual(const checked_qr *c) {
    const tall_entries *f = c->a->entries;
    TRY(f->divide(c->a, AXEB_CONJUGATE_TRANSPOSE, c->residual));
    TRY(zero_packed(c->queue, c->t));
    TRY(f->write_top(c->a, c->t, c->residual));
    TRY(f->reflect(c->a, AXEB_PLAIN, c->t));
    return add_packed(c->queue, c->refinement.latest, c->t);
}

axeb_status correct_least_norm(void *solver) {
    const checked_qr *c = solver;
    const refinement *r = &c->refinement;
    TRY(meet_residual(c));
    TRY(project(c, r->latest, c->norms[X_NORM], c->residual));
    TRY(add_packed(c->queue, c->residual, c->b));
    TRY(short_lengths(c, c->residual, c->norms[RESIDUAL_NORM]));
    TRY(weighed_lengths(c, c->residual, r->residuals));
    for (int64_t j = 0; j < c->b.cols; j++) {
        double b = c->norms[B_NORM][j];
        r->errors[j] = !is_checkable(c->b.type, b) && isfinite(b)
                           ? 1
                           : backward_error(c->norms[RESIDUAL_NORM][j], c->rank.frobenius_norm,
                                            c->norms[X_NORM][j], b);
    }
    return AXEB_OK;
}

axeb_status least_squares_start(checked_qr *c) {
    if (c->is_least_squares) {
        TRY(c->a->entries->lengths(c->a, c->b, c->refinement.residuals));
    } else {
        TRY(short_lengths(c, c->b, c->refinement.residuals));
        TRY(weigh(c, c->b, c->inverse_scales, c->b));
        TRY(short_lengths(c, c->b, c->norms[B_NORM]));
    }
    return c->queue->backend->dense->copy(c->queue, c->residual, c->b);
}
