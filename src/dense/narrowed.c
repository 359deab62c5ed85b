#include "narrowed.h"

#include "lines.h"

/* Factors, refinement's vectors and the room for split products stay under 70% of A. */
enum { ORDER_FOR_A_COLUMN = 256, SPLITTING_SHARE = 7 };

static narrowed *narrow(operand *a) {
    return (narrowed *)a;
}

static axeb_status admit(operand *a, scaling none) {
    (void)none;
    narrowed *n = narrow(a);
    equilibration *e = &n->equilibration;
    TRY(equilibration_find(e, n->inner));
    a->frobenius_norm = e->frobenius_norm;
    return n->inner->entries->admit(n->inner, (scaling){e->rows.scales, e->cols.scales});
}

static axeb_status factor(operand *a, stopwatch *profile) {
    operand *inner = narrow(a)->inner;
    message *m = inner->ruling->message;
    axeb_status status = inner->entries->factor(inner, profile);
    if (status == AXEB_SINGULAR || status == AXEB_ZERO_PIVOT)
        return FAIL(m, AXEB_ZERO_PIVOT, "pivot %d vanished in single precision", a->ruling->info);
    if (status == AXEB_OVERFLOW)
        return FAIL(m, status, "the factors grew beyond the range of their precision");
    return status;
}

/* ---- Solves ---- */

static axeb_status scale_columns(const narrowed *n, view b, const double *weights) {
    queue *q = n->gauge.queue;
    gauge weighted = gauge_weighted(n->gauge, weights);
    for (int64_t j = 0; j < b.cols; j++) {
        line_measure column;
        TRY(gauge_line(&weighted, b, false, j, &column));
        n->host_scales[j] = scale_for(column.largest);
        n->host_scales[b.cols + j] = 1 / n->host_scales[j];
    }
    return q->backend->copy(q, n->scales, n->host_scales, 2 * (size_t)b.cols * sizeof(double));
}

/* A^-1 = C (R A C)^-1 R, where `scaled` holds what lies between. Its columns are those of b times
 * `column_scales`, which their inverses follow. */
static axeb_status solve_scaled(const narrowed *n, axeb_op op, view b, view scaled,
                                const double *column_scales) {
    queue *q = n->gauge.queue;
    scaling before = {equations_of(&n->equilibration, op)->scales, column_scales};
    scaling after = {unknowns_of(&n->equilibration, op)->scales,
                     column_scales ? column_scales + b.cols : NULL};
    TRY(q->backend->dense->rescale(q, scaled, b, before));
    TRY(n->inner->entries->solve(n->inner, op, true, scaled));
    return q->backend->dense->rescale(q, b, scaled, after);
}

static axeb_status solve_batch(const narrowed *n, axeb_op op, view b) {
    TRY(scale_columns(n, b, equations_of(&n->equilibration, op)->scales));
    return solve_scaled(n, op, b, view_columns(n->singles, (span){0, b.cols}), n->scales);
}

/* The swaps cannot be left out, since they lie between the scales. */
static axeb_status solve(operand *a, axeb_op op, bool swapping, view b) {
    (void)swapping;
    const narrowed *n = narrow(a);
    for (int64_t k = 0; k * n->singles.cols < b.cols; k++)
        TRY(solve_batch(n, op, view_columns(b, nth_span(k, n->singles.cols, b.cols))));
    return AXEB_OK;
}

axeb_status narrowed_precondition(narrowed *n, axeb_op op, view b) {
    return b.cols <= n->inner->wide_columns ? solve_scaled(n, op, b, b, NULL)
                                            : solve(&n->operand, op, true, b);
}

/* ---- A itself ---- */

static axeb_status subtract_product(operand *a, axeb_op op, view x, view r) {
    return narrow(a)->inner->entries->subtract_product(narrow(a)->inner, op, x, r);
}

static axeb_status norm(operand *a, axeb_norm which, double *result) {
    const equilibration *e = &narrow(a)->equilibration;
    *result = which == AXEB_NORM_FROBENIUS ? e->frobenius_norm
              : which == AXEB_NORM_ONE     ? e->cols.norm
                                           : e->rows.norm;
    return AXEB_OK;
}

static axeb_status lengths(operand *a, bool by_rows, double *results) {
    return narrow(a)->inner->entries->lengths(narrow(a)->inner, by_rows, results);
}

/* ---- Room ---- */

bool narrowing_is_wanted(const queue *q, view a, int64_t columns, const options *o) {
    if (o->method != METHOD_AUTO)
        return o->method == METHOD_REFINE && a.rows > 0;
    return !type_is_single(a.type) && !o->no_pivot && columns <= a.rows / ORDER_FOR_A_COLUMN &&
           q->backend->dense->plan(q, a.type, a.rows, a.cols).narrowing_pays;
}

/* One is the probe of minimal_residual.h. */
int64_t narrowed_columns(view a, int64_t columns) {
    int64_t given = larger(smaller(columns, a.rows / ORDER_FOR_A_COLUMN), 1);
    return smaller(given + 1, MOST_NARROWED_COLUMNS);
}

static view vectors_for(view a, int64_t columns) {
    return view_packed(a.type, a.rows, narrowed_columns(a, columns), NULL);
}

static double room_for(view a, int64_t vectors, bool splits) {
    return fmax(VECTORS_FOR_A_COLUMN * packed_bytes(view_packed(a.type, a.rows, vectors, NULL)),
                splits ? packed_bytes(a) / SPLITTING_SHARE : 0);
}

double narrowed_bytes(view a, int64_t columns, bool lends) {
    view vectors = vectors_for(a, columns);
    return equilibration_bytes(a.rows) + gauge_bytes(vectors.cols) +
           packed_bytes(view_narrowed(vectors)) + 4 * (double)vectors.cols * sizeof(double) +
           room_for(a, vectors.cols, lends);
}

axeb_status narrowed_init(narrowed *n, workspace *w, operand *inner, int64_t columns) {
    static const operand_entries entries = {
        admit, factor, solve, subtract_product, .norm = norm, .lengths = lengths};
    view a = inner->shape, vectors = vectors_for(a, columns);
    *n = (narrowed){{&entries, a, .ruling = inner->ruling}, .inner = inner};
    TRY(equilibration_init(&n->equilibration, w, a.rows));
    TRY(gauge_init(&n->gauge, w, vectors.cols));
    TRY(workspace_take_packed(w, view_narrowed(vectors), &n->singles));
    TRY(TAKE(&w->device, n->scales, 2 * vectors.cols));
    return TAKE(&w->host, n->host_scales, 2 * vectors.cols);
}

axeb_status narrowed_take_room(narrowed *n, workspace *w, bool lends) {
    queue *q = w->queue;
    view a = n->inner->shape;
    bool splits = lends && q->backend->dense->plan(q, a.type, a.rows, a.cols).splitting_pays;
    n->room.bytes = (int64_t)room_for(a, n->singles.cols, splits);
    TRY(arena_take(&w->device, &n->room.address, n->room.bytes, 1));
    n->inner->room = splits ? n->room : (loan){0};
    return AXEB_OK;
}
