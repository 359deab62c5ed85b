#include "equilibration.h"

#include <inttypes.h>

#include "lines.h"

enum { MOST_ROUNDS = 3 };

static const double even_within = 16, farthest_size = 0x1p1010;

double equilibration_bytes(int64_t order) {
    return 2 * (double)larger(order, 1) * (4 * sizeof(double) + sizeof(line_measure));
}

static axeb_status take_lines(line_scales *s, workspace *w, int64_t order) {
    TRY(TAKE(&w->device, s->scales, 2 * order));
    s->inverses = s->scales + order;
    TRY(TAKE(&w->host, s->host, 2 * order));
    return TAKE(&w->host, s->lines, order);
}

axeb_status equilibration_init(equilibration *e, workspace *w, int64_t order) {
    *e = (equilibration){.queue = w->queue};
    TRY(take_lines(&e->rows, w, order));
    return take_lines(&e->cols, w, order);
}

/* The size of a row is the sum of its moduli, which a single large column does not decide for
 * long. That of a column is its largest. */
typedef struct axis {
    line_scales *of;
    operand *a;
    bool by_rows;
} axis;

static double size_of(axis x, int64_t k) {
    return x.by_rows ? x.of->lines[k].sum : x.of->lines[k].largest;
}

static axeb_status measure(const equilibration *e, axis x, const double *weights) {
    TRY(x.a->entries->measure(x.a, x.by_rows, weights, x.of->lines));
    for (int64_t k = 0; k < x.a->shape.rows; k++)
        if (!(size_of(x, k) > 1 / farthest_size && x.of->lines[k].sum < farthest_size))
            return FAIL(e->queue->message, AXEB_OVERFLOW,
                        "%s %" PRId64 ", of size %.1e, cannot be scaled into range",
                        x.by_rows ? "row" : "column", k + 1, x.of->lines[k].sum);
    return AXEB_OK;
}

/* Of the lines as they were last measured, times these scales. */
typedef struct sizes {
    double least, most, norm;
} sizes;

static sizes sizes_of(axis x, const double *scales) {
    sizes s = {INFINITY, 0, 0};
    for (int64_t k = 0; k < x.a->shape.rows; k++) {
        double size = size_of(x, k) * weight_at(scales, k);
        double sum = x.of->lines[k].sum * weight_at(scales, k);
        s = (sizes){size < s.least ? size : s.least, size > s.most ? size : s.most,
                    sum > s.norm ? sum : s.norm};
    }
    return s;
}

static bool are_even(sizes s) {
    return s.most <= even_within * s.least;
}

/* All lines get the common scale, or their own if that is 0. */
static axeb_status set_scales(const equilibration *e, axis x, double common) {
    int64_t order = x.a->shape.rows;
    for (int64_t k = 0; k < order; k++) {
        x.of->host[k] = common > 0 ? common : scale_for(size_of(x, k));
        x.of->host[order + k] = 1 / x.of->host[k];
    }
    return e->queue->backend->copy(e->queue, x.of->scales, x.of->host,
                                   2 * (size_t)order * sizeof(double));
}

static axeb_status scale_alike(equilibration *e, axis rows, axis cols, double scale) {
    e->rows.scaled_norm = e->rows.norm * scale, e->cols.scaled_norm = e->cols.norm * scale;
    TRY(set_scales(e, rows, scale));
    return set_scales(e, cols, 1);
}

static axeb_status scale_in_turns(equilibration *e, axis rows, axis cols) {
    for (int round = 1;; round++) {
        TRY(set_scales(e, rows, 0));
        TRY(measure(e, cols, e->rows.scales));
        TRY(set_scales(e, cols, 0));
        TRY(measure(e, rows, e->cols.scales));
        sizes scaled = sizes_of(rows, e->rows.host);
        e->rows.scaled_norm = scaled.norm, e->cols.scaled_norm = sizes_of(cols, e->cols.host).norm;
        if (are_even(scaled) || round == MOST_ROUNDS)
            return AXEB_OK;
    }
}

static double frobenius_norm(const line_measure *lines, int64_t count) {
    line_measure all = {0};
    for (int64_t k = 0; k < count; k++)
        measure_merge(&all, lines[k]);
    return squares_norm(all.squares);
}

axeb_status equilibration_find(equilibration *e, operand *a) {
    axis rows = {&e->rows, a, true}, cols = {&e->cols, a, false};
    TRY(measure(e, rows, NULL));
    TRY(measure(e, cols, NULL));
    sizes down = sizes_of(rows, NULL), across = sizes_of(cols, NULL);
    e->rows.norm = down.norm, e->cols.norm = across.norm;
    e->frobenius_norm = frobenius_norm(e->cols.lines, a->shape.cols);
    e->is_even = are_even(down) && are_even(across);
    return e->is_even ? scale_alike(e, rows, cols, scale_for(across.most))
                      : scale_in_turns(e, rows, cols);
}
