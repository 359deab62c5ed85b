#include "condition.h"

#include <string.h>

enum { MOST_ASCENTS = 4 };

/* Seeks the one norm of M = op(A)^-1. Row swaps do not change it, so the solves leave them out. */
typedef struct estimator {
    queue *queue;
    const gauge *gauge;
    operand *a;
    view x, y;
    void *host_x;
    axeb_op op, adjoint;
    /* What a probe has in place of 1. Near the root of |A|, it keeps both x and M x in range. */
    double unit;
    bool overflowed;
} estimator;

static view column_for(view a) {
    return view_packed(a.type, a.cols, 1, NULL);
}

double probes_bytes(view a) {
    return 3 * packed_bytes(column_for(a)) + 1;
}

axeb_status probes_init(probes *p, workspace *w, view a) {
    p->hasty = false;
    TRY(workspace_take_packed(w, column_for(a), &p->x));
    TRY(workspace_take_packed(w, column_for(a), &p->y));
    return arena_take(&w->host, &p->host_x, view_bytes(p->x), 1);
}

static size_t column_bytes(const estimator *e) {
    return (size_t)e->x.rows * type_size(e->x.type);
}

/* Probes are real, so imaginary parts stay as this leaves them. */
static void clear_probe(estimator *e) {
    memset(e->host_x, 0, column_bytes(e));
}

static void set_probe(estimator *e, int64_t i, double value) {
    set_real_part(e->x.type, e->host_x, i, value * e->unit);
}

static axeb_status solve_and_measure(estimator *e, axeb_op op, view x, line_measure *result) {
    TRY(e->a->entries->solve(e->a, op, false, x));
    TRY(gauge_column(e->gauge, x, result));
    e->overflowed |= !isfinite(result->sum);
    return AXEB_OK;
}

/* x = M probe, and *size = |x|_1 */
static axeb_status try_probe(estimator *e, double *size) {
    line_measure result;
    TRY(e->queue->backend->copy(e->queue, e->x.values, e->host_x, column_bytes(e)));
    TRY(solve_and_measure(e, e->op, e->x, &result));
    *size = result.sum;
    return AXEB_OK;
}

/* The gradient of |M probe|_1 is M^H sign(x). Its largest entry names the best column to try. */
static axeb_status find_steepest(estimator *e, int64_t *column) {
    queue *q = e->queue;
    line_measure gradient;
    TRY(q->backend->dense->keep_signs(q, e->x));
    TRY(q->backend->gather(q, e->x.type, e->x.rows, NULL, e->unit, e->x.values, e->y.values));
    TRY(solve_and_measure(e, e->adjoint, e->y, &gradient));
    *column = gradient.place;
    return AXEB_OK;
}

/* From the mean of M's columns, climbs from column to column while their norms grow. */
static axeb_status ascend(estimator *e, int ascents, double *largest) {
    clear_probe(e);
    for (int64_t i = 0; i < e->x.rows; i++)
        set_probe(e, i, 1 / (double)e->x.rows);
    TRY(try_probe(e, largest));
    for (int64_t k = 0, last = -1, column = 0; k < ascents; k++, last = column) {
        double size = 0;
        TRY(find_steepest(e, &column));
        if (e->overflowed || column == last)
            break;
        clear_probe(e);
        set_probe(e, column, 1);
        TRY(try_probe(e, &size));
        if (!(size > *largest))
            break;
        *largest = size;
    }
    return AXEB_OK;
}

/* Higham's probe of alternating signs catches the matrices that are known to mislead the ascent. */
static axeb_status try_alternating(estimator *e, double *size) {
    double n = (double)e->x.rows;
    for (int64_t i = 0; i < e->x.rows; i++)
        set_probe(e, i, (i % 2 ? -1 : 1) * (1 + (double)i / (n - 1)) / (1.5 * n));
    return try_probe(e, size);
}

axeb_status condition_estimate(const probes *p, const gauge *g, operand *a, axeb_norm norm,
                               double a_norm, double *rcond) {
    span order = {0, a->shape.rows};
    if (order.end == 0 || a_norm == 0 || isinf(a_norm)) {
        *rcond = order.end == 0;
        return AXEB_OK;
    }
    estimator e = {.queue = g->queue,
                   .gauge = g,
                   .a = a,
                   .x = view_rows(p->x, order),
                   .y = view_rows(p->y, order),
                   .host_x = p->host_x,
                   .op = norm == AXEB_NORM_ONE ? AXEB_PLAIN : AXEB_CONJUGATE_TRANSPOSE,
                   .adjoint = norm == AXEB_NORM_ONE ? AXEB_CONJUGATE_TRANSPOSE : AXEB_PLAIN,
                   .unit = ldexp(1, ilogb(a_norm) / 2)};

    double climbed = 0, alternating = 0;
    TRY(ascend(&e, p->hasty ? 1 : MOST_ASCENTS, &climbed));
    if (order.end > 1 && !p->hasty)
        TRY(try_alternating(&e, &alternating));
    double condition = fmax(climbed, alternating) * (a_norm / e.unit);
    *rcond = e.overflowed || condition == 0 ? 0 : 1 / condition;
    return AXEB_OK;
}
