#include "wide_gram.h"

#include "random.h"
#include "vectors.h"

/* Errors that are all alike need a large eigenvalue of the scaled Gram matrix to add up. A random
 * matrix that is good enough has none above 2. */
enum { LARGEST_EIGENVALUE = 3, POWER_STEPS = 4 };

/* The products between strips round more than a Gram matrix does, so this asks more than gram.h. */
static bool is_good_enough(int64_t cols, double growth) {
    return gram_magnification(cols, growth) <= 0.6 * (double)cols;
}

/* A shape that a random matrix would fail in is not worth the try, or the room. */
static bool suits(view shape) {
    double m = (double)shape.rows, n = (double)shape.cols;
    return shape.cols > widest_gram(shape.type) && m > n &&
           is_good_enough(shape.cols, n * m / (m - n));
}

static view all_matrices(view shape) {
    return view_packed(shape.type, shape.cols, 2 * shape.cols + widest_gram(shape.type), NULL);
}

double wide_gram_bytes(view shape) {
    if (!suits(shape))
        return 0;
    return padded_bytes(all_matrices(shape)) + gauge_bytes(shape.cols) +
           2 * (double)shape.cols * sizeof(double) +
           (double)shape.cols * (double)type_size(shape.type);
}

axeb_status wide_gram_init(wide_gram *g, workspace *w, view shape) {
    int64_t n = shape.cols;
    view all;
    *g = (wide_gram){0};
    if (!suits(shape))
        return AXEB_OK;
    TRY(workspace_take_padded(w, all_matrices(shape), &all));
    g->r = view_columns(all, (span){0, n});
    g->inverse = view_columns(all, (span){n, 2 * n});
    g->spare = view_columns(all, (span){2 * n, all.cols});
    TRY(gauge_init(&g->gauge, w, n));
    TRY(arena_take(&w->host, &g->column, n, type_size(shape.type)));
    return TAKE(&w->host, g->lengths, 2 * n);
}

/* Those columns of R and of X = R^-1, from the earlier ones:
 *   R12 = X11^H A1^H A2,   R22^H R22 = A2^H A2 - R12^H R12,   X12 = -X11 R12 X22 */
static axeb_status add_strip(const wide_gram *g, view a, span strip, gram_verdict *found) {
    queue *q = g->gauge.queue;
    const dense_backend *dense = q->backend->dense;
    span earlier = {0, strip.begin};
    view a2 = view_columns(a, strip), x2 = view_columns(g->inverse, strip);
    view r12 = view_rows(view_columns(g->r, strip), earlier), r22 = view_square(g->r, strip);
    view x11 = view_square(g->inverse, earlier);
    view g12 = view_part(g->spare, 0, 0, r12.rows, r12.cols);

    TRY(dense->multiply(q, g12, BECOMES, adjoint_of(view_columns(a, earlier)), as_it_is(a2)));
    TRY(dense->multiply(q, r12, BECOMES, adjoint_of(x11), as_it_is(g12)));
    TRY(dense->multiply(q, view_rows(x2, earlier), BECOMES_MINUS, as_it_is(x11), as_it_is(r12)));
    TRY(dense->gram(q, a2, r22));
    TRY(dense->multiply(q, r22, LOSES, adjoint_of(r12), as_it_is(r12)));
    TRY(dense->factor_gram(q, r22, found));
    if (*found != GOOD_ENOUGH)
        return AXEB_OK;
    return dense->divide_by_upper(q, view_rows(x2, (span){0, strip.end}), r22);
}

/* The power method on R D^-2 R^H, for the lengths D of R's columns. It uses up g->lengths. */
static axeb_status estimate_largest_eigenvalue(const wide_gram *g, double *eigenvalue) {
    queue *q = g->gauge.queue;
    const dense_backend *dense = q->backend->dense;
    int64_t n = g->r.cols;
    view both = view_columns(g->spare, (span){0, 2});
    view weights = view_column(g->spare, 2), x = view_column(g->spare, 3);
    for (int64_t k = 0; k < n; k++) {
        g->lengths[k] = pow(g->lengths[k], -2);
        g->lengths[n + k] = random_unit(0, (uint64_t)k) - 0.5;
    }
    TRY(upload_reals(q, weights, g->lengths, g->column));
    TRY(upload_reals(q, view_column(both, 0), g->lengths + n, g->column));
    for (int k = 0; k < POWER_STEPS; k++) {
        TRY(dense->multiply(q, x, BECOMES, adjoint_of(g->r), as_it_is(view_column(both, k % 2))));
        TRY(q->backend->scale(q, x.type, n, weights.values, NULL, x.values, x.values, NULL));
        TRY(dense->multiply(q, view_column(both, (k + 1) % 2), BECOMES, as_it_is(g->r),
                            as_it_is(x)));
    }
    TRY(gauge_lengths(&g->gauge, both, false, g->lengths));
    *eigenvalue = g->lengths[POWER_STEPS % 2] / g->lengths[(POWER_STEPS + 1) % 2];
    return AXEB_OK;
}

/* Each strip's verdict covers that strip alone. */
static axeb_status judge_whole(const wide_gram *g, bool *is_good) {
    int64_t n = g->r.cols;
    double growth = 0, *of_r = g->lengths, *of_inverse = of_r + n;
    TRY(gauge_lengths(&g->gauge, g->r, false, of_r));
    TRY(gauge_lengths(&g->gauge, g->inverse, true, of_inverse));
    for (int64_t k = 0; k < n; k++)
        growth += pow(of_r[k] * of_inverse[k], 2);
    double eigenvalue = INFINITY;
    if (is_good_enough(n, growth))
        TRY(estimate_largest_eigenvalue(g, &eigenvalue));
    *is_good = eigenvalue <= LARGEST_EIGENVALUE;
    return AXEB_OK;
}

/* So good an R may be inverted. */
axeb_status wide_gram_try(const wide_gram *g, view a, view r, int64_t strip_width, bool *is_done) {
    *is_done = false;
    if (g->r.cols != a.cols || view_is_empty(g->r) || strip_width == 0)
        return AXEB_OK;
    queue *q = g->gauge.queue;
    const dense_backend *dense = q->backend->dense;
    gram_verdict found = GOOD_ENOUGH;
    TRY(dense->compose(q, g->r, ALL_ZEROS, NO_SOURCE));
    TRY(dense->compose(q, g->inverse, (origins){ZEROS, ONES, ZEROS}, NO_SOURCE));
    for (int64_t k = 0; k * strip_width < a.cols && found == GOOD_ENOUGH; k++)
        TRY(add_strip(g, a, nth_span(k, strip_width, a.cols), &found));
    if (found == GOOD_ENOUGH)
        TRY(judge_whole(g, is_done));
    if (!*is_done)
        return AXEB_OK;
    TRY(dense->compose(q, r, ALL_COPIED, as_it_is(g->r)));
    return dense->multiply_by_upper(q, a, g->inverse);
}
