#include "rank.h"

#include <inttypes.h>

double rank_test_bytes(view shape) {
    return gauge_bytes(1) + probes_bytes(shape) + (double)(shape.cols + 1) * 4 * sizeof(double);
}

axeb_status rank_test_init(rank_test *t, workspace *w, tall_operand *a) {
    *t = (rank_test){.queue = w->queue, .a = a, .least_scale = INFINITY};
    TRY(gauge_init(&t->gauge, w, 1));
    TRY(probes_init(&t->probes, w, a->shape));
    TRY(TAKE(&w->host, t->one_norms, a->shape.cols));
    TRY(TAKE(&w->host, t->lengths, a->shape.cols));
    TRY(TAKE(&w->host, t->scales, a->shape.cols));
    return TAKE(&w->host, t->inverse_scales, a->shape.cols);
}

/* ---- Scales ---- */

double power_of_two_near(axeb_type type, double x) {
    double least = type_least_normal(type);
    return ldexp(1, ilogb(sqrt(2) * fmin(fmax(x, least), 1 / least)));
}

/* Q keeps lengths, so those of F's columns are read from R. */
static axeb_status scale_columns(rank_test *t, double *one_norm) {
    squares all = {0};
    TRY(t->a->entries->measure_r(t->a, t->one_norms, t->lengths));
    for (int64_t j = 0; j < t->a->shape.cols; j++) {
        double length = fmin(t->lengths[j], DBL_MAX);
        t->scales[j] = power_of_two_near(t->a->shape.type, length);
        t->inverse_scales[j] = 1 / t->scales[j];
        t->least_scale = fmin(t->least_scale, t->scales[j]);
        t->largest_scale = fmax(t->largest_scale, t->scales[j]);
        squares_add(&all, length / t->scales[j]);
        *one_norm = fmax(*one_norm, fmin(t->one_norms[j], DBL_MAX) / t->scales[j]);
    }
    t->frobenius_norm = squares_norm(all);
    return t->a->entries->scale_r(t->a, t->inverse_scales);
}

/* ---- Estimates ---- */

/* A leading block of R, for the condition estimator. */
typedef struct leading_block {
    operand operand;
    tall_operand *whole;
} leading_block;

static axeb_status divide_by_block(operand *block, axeb_op op, bool swapping, view y) {
    (void)swapping;
    tall_operand *a = ((leading_block *)block)->whole;
    return a->entries->divide(a, op, y);
}

static axeb_status estimate_inverse_norm(const rank_test *t, int64_t order, double *norm) {
    static const operand_entries entries = {.solve = divide_by_block};
    leading_block block = {
        {&entries, view_packed(t->a->shape.type, order, order, NULL), .ruling = NULL}, t->a};
    double reciprocal = 0;
    TRY(condition_estimate(&t->probes, &t->gauge, &block.operand, AXEB_NORM_ONE, 1, &reciprocal));
    *norm = 1 / reciprocal;
    return AXEB_OK;
}

/* Changing each column by 1 / |R^-1|_1 makes them dependent. The factorization's own changes grow
 * slowly with the height, so those that are a few times larger prove nothing. */
static bool is_deficient(const rank_test *t, double inverse_norm) {
    view f = t->a->shape;
    return !(inverse_norm * 4 * sqrt(sqrt((double)f.rows)) * type_epsilon(f.type) < 1);
}

/* ---- Naming a column ---- */

/* The fewest leading columns that are dependent, given that all are. */
static axeb_status find_dependent_order(const rank_test *t, int64_t *order) {
    *order = t->a->shape.cols;
    for (int64_t sound = 0; *order - sound > 1;) {
        int64_t middle = sound + (*order - sound) / 2;
        double norm = 0;
        TRY(estimate_inverse_norm(t, middle, &norm));
        *(is_deficient(t, norm) ? order : &sound) = middle;
    }
    return AXEB_OK;
}

/* The last column of that block's inverse is the combination that nearly vanishes. Its last term
 * is named, unless that is slight beside another, as in Kahan's matrix. */
static axeb_status find_dependent_column(const rank_test *t, int64_t order, int64_t *column) {
    const dense_backend *dense = t->queue->backend->dense;
    view z = view_rows(t->probes.x, (span){0, order}), end = view_rows(z, (span){order - 1, order});
    line_measure all, last;
    TRY(dense->compose(t->queue, z, ALL_ZEROS, NO_SOURCE));
    TRY(dense->compose(t->queue, end, (origins){KEPT, ONES, KEPT}, NO_SOURCE));
    TRY(t->a->entries->divide(t->a, AXEB_PLAIN, z));
    TRY(gauge_column(&t->gauge, z, &all));
    TRY(gauge_column(&t->gauge, end, &last));
    *column = isfinite(all.sum) && last.largest < 1e-3 * all.largest ? all.place : order - 1;
    return AXEB_OK;
}

static axeb_status refuse(const rank_test *t) {
    const char *line = t->a->is_turned ? "row" : "column";
    int64_t order = 0, column = 0;
    TRY(find_dependent_order(t, &order));
    TRY(find_dependent_column(t, order, &column));
    if (t->lengths[column] == 0)
        return FAIL(t->queue->message, AXEB_RANK_DEFICIENT,
                    "the matrix is rank deficient: %s %" PRId64 " of A is zero", line, column + 1);
    return FAIL(t->queue->message, AXEB_RANK_DEFICIENT,
                "the matrix is rank deficient: %s %" PRId64 " of A is a combination of %s, to "
                "working precision",
                line, column + 1, column == order - 1 ? "those before it" : "others");
}

axeb_status rank_test_run(rank_test *t) {
    double one_norm = 0;
    TRY(scale_columns(t, &one_norm));
    TRY(estimate_inverse_norm(t, t->a->shape.cols, &t->inverse_norm));
    t->condition = isinf(t->inverse_norm) ? INFINITY : fmax(one_norm * t->inverse_norm, 1);
    return is_deficient(t, t->inverse_norm) ? refuse(t) : AXEB_OK;
}
