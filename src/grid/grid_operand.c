#include "grid_operand.h"

#include <string.h>

enum { MODULI, TINY, ORDINARY, HUGE_SQUARES, SUMS };

static grid_operand *on_grid(operand *a) {
    return (grid_operand *)a;
}

spread grid_operand_vectors(const grid_operand *o, view whole) {
    return spread_whole(o->a, whole, (grid_place){EVERYWHERE, EVERYWHERE});
}

/* This rank's share of a number for each row, or for each column. NULL stays NULL. */
static axeb_status own_scales(const grid_operand *o, bool of_rows, const double **scales) {
    queue *q = o->a.queue;
    const double *all = *scales;
    double *own = of_rows ? o->row_scales : o->col_scales;
    if (!all || view_is_empty(o->a.local))
        return AXEB_OK;
    *scales = own;
    return q->backend->gather(q, AXEB_DOUBLE, of_rows ? o->a.local.rows : o->a.local.cols,
                              of_rows ? o->rows : o->cols, 1, all, own);
}

/* ---- Factors ---- */

static bool is_narrow(const spread *a, const grid_factors *f) {
    return f->a.local.type != a->local.type;
}

/* Those columns are rounded where they lie, so only half their bytes travel. */
static axeb_status send_narrowed(const grid_operand *o, span columns, scaling own) {
    const grid_factors *f = &o->tools->factors;
    spread from = spread_columns(o->a, columns), piece = from, to = spread_columns(f->a, columns);
    piece.local = view_packed(o->piece.type, from.local.rows, from.local.cols, o->piece.values);
    own.cols += spread_local_columns(&o->a, columns).begin;
    TRY(dense_of(from.queue)->rescale(from.queue, piece.local, from.local, own));
    return mover_copy(f->mover, &to, &piece);
}

static axeb_status copy_narrowed(const grid_operand *o, scaling by) {
    const grid_factors *f = &o->tools->factors;
    TRY(own_scales(o, true, &by.rows));
    TRY(own_scales(o, false, &by.cols));
    if (spread_is_alike(&o->a, &f->a))
        return dense_of(o->a.queue)->rescale(o->a.queue, f->a.local, o->a.local, by);
    for (int64_t k = 0; span_length(step_at(f, k)) > 0; k++)
        TRY(send_narrowed(o, step_at(f, k), by));
    return AXEB_OK;
}

static axeb_status admit(operand *a, scaling by) {
    grid_operand *o = on_grid(a);
    const grid_factors *f = &o->tools->factors;
    TRY(is_narrow(&o->a, f) ? copy_narrowed(o, by) : mover_copy(f->mover, &f->a, &o->a));
    return grid_guard_input(&o->tools->guard, &o->b);
}

static axeb_status factor(operand *a, stopwatch *profile) {
    grid_tools *t = on_grid(a)->tools;
    if (profile)
        profile->elsewhere = &t->factors.comm->seconds;
    t->lu.profile = profile, t->lu.room = a->room;
    TRY(grid_lu_factor(&t->lu));
    return grid_guard_factors(&t->guard);
}

static axeb_status solve(operand *a, axeb_op op, bool swapping, view b) {
    spread vectors = grid_operand_vectors(on_grid(a), b);
    return grid_solve(&on_grid(a)->tools->solver, op, swapping, &vectors);
}

/* ---- Products ---- */

/* Each rank multiplies its own entries, and the sum is taken on the host. r is packed. */
static axeb_status subtract_product(operand *a, axeb_op op, view x, view r) {
    const grid_operand *o = on_grid(a);
    queue *q = o->a.queue;
    const dense_backend *dense = dense_of(q);
    bool plain = op == AXEB_PLAIN;
    view own = o->a.local, total = view_columns(o->product, (span){0, x.cols});
    view in = view_packed(x.type, plain ? own.cols : own.rows, x.cols, o->in.values);
    view out = view_packed(x.type, plain ? own.rows : own.cols, x.cols, o->out.values);
    size_t bytes = (size_t)view_bytes(total);
    if (view_is_empty(x))
        return AXEB_OK;
    TRY(q->backend->zero(q, total.values, bytes));
    if (!view_is_empty(own)) {
        TRY(dense->copy_selected(q, (selection){.a = in},
                                 (selection){x, plain ? o->cols : o->rows, NULL}, in.rows, x.cols));
        TRY(dense->multiply(q, out, BECOMES_MINUS, (multiplicand){own, op}, as_it_is(in)));
        TRY(dense->copy_selected(q, (selection){total, plain ? o->rows : o->cols, NULL},
                                 (selection){.a = out}, out.rows, x.cols));
    }
    TRY(q->backend->copy(q, o->host_product, total.values, bytes));
    TRY(comm_sum(o->tools->factors.comm, x.type, o->host_product, x.rows * x.cols));
    TRY(q->backend->copy(q, total.values, o->host_product, bytes));
    return add_packed(q, r, total);
}

/* ---- Norms ---- */

/* Moduli have the order of their bits, and the least complement is the greatest's. */
typedef union modulus {
    double value;
    int64_t bits;
} modulus;

/* Leaves the sums over all ranks, and this rank's own maxima. */
static axeb_status sum_lines(const grid_operand *o, bool by_rows, const double *weights) {
    const spread *a = &o->a;
    int64_t count = SUMS * a->rows.length;
    int64_t lines = view_is_empty(a->local) ? 0 : by_rows ? a->local.rows : a->local.cols;
    TRY(own_scales(o, !by_rows, &weights));
    gauge weighted = gauge_weighted(o->gauge, weights);
    memset(o->sums, 0, (size_t)count * sizeof *o->sums);
    memset(o->maxima, ~0, (size_t)a->rows.length * sizeof *o->maxima);
    for (int64_t k = 0; k < lines; k++) {
        int64_t index = by_rows ? cyclic_global(a->rows, a->place.row, k)
                                : cyclic_global(a->cols, a->place.col, k);
        double *own = o->sums + SUMS * index;
        line_measure line;
        TRY(gauge_line(&weighted, a->local, by_rows, k, &line));
        own[MODULI] = line.sum, own[TINY] = line.squares.tiny;
        own[ORDINARY] = line.squares.ordinary, own[HUGE_SQUARES] = line.squares.huge;
        o->maxima[index] = ~(modulus){line.largest}.bits;
    }
    return comm_sum(o->tools->factors.comm, AXEB_DOUBLE, o->sums, count);
}

static squares squares_of_line(const grid_operand *o, int64_t k) {
    const double *own = o->sums + SUMS * k;
    return (squares){own[TINY], own[ORDINARY], own[HUGE_SQUARES]};
}

static axeb_status measure(operand *a, bool by_rows, const double *weights, line_measure *lines) {
    const grid_operand *o = on_grid(a);
    TRY(sum_lines(o, by_rows, weights));
    TRY(comm_minimum(o->tools->factors.comm, o->maxima, a->shape.rows));
    for (int64_t k = 0; k < a->shape.rows; k++)
        lines[k] =
            (line_measure){o->sums[SUMS * k + MODULI], (modulus){.bits = ~o->maxima[k]}.value,
                           .squares = squares_of_line(o, k)};
    return AXEB_OK;
}

static axeb_status norm(operand *a, axeb_norm which, double *result) {
    const grid_operand *o = on_grid(a);
    squares all = {0};
    double most = 0;
    TRY(sum_lines(o, which == AXEB_NORM_INFINITY, NULL));
    for (int64_t k = 0; k < a->shape.rows; k++) {
        most = fmax(most, o->sums[SUMS * k + MODULI]);
        squares_add(&all, squares_norm(squares_of_line(o, k)));
    }
    *result = which == AXEB_NORM_FROBENIUS ? squares_norm(all) : most;
    return AXEB_OK;
}

static axeb_status lengths(operand *a, bool by_rows, double *results) {
    TRY(sum_lines(on_grid(a), by_rows, NULL));
    for (int64_t k = 0; k < a->shape.rows; k++)
        results[k] = squares_norm(squares_of_line(on_grid(a), k));
    return AXEB_OK;
}

static axeb_status largest(operand *a, bool of_factors, int64_t j, double *result) {
    const grid_operand *o = on_grid(a);
    const grid_factors *f = &o->tools->factors;
    spread from = spread_columns(of_factors ? f->a : o->a, (span){j, j + 1});
    spread to = grid_operand_vectors(o, view_column(o->product, 0));
    line_measure column;
    TRY(mover_copy(f->mover, &to, &from));
    TRY(gauge_column(&o->gauge, to.local, &column));
    *result = column.largest;
    return AXEB_OK;
}

/* ---- Room ---- */

static view vectors_like(const spread *a, int64_t rows, int64_t columns) {
    return view_packed(a->local.type, larger(rows, 1), larger(columns, 1), NULL);
}

static int64_t longer_side(const spread *a) {
    return larger(a->local.rows, a->local.cols);
}

/* A GPU needs many lines at once to keep busy. */
static int64_t gauged_lines(const spread *a, const grid_factors *f) {
    enum { BATCHES = 8, SMALLEST_BATCH = 1024 };
    int64_t side = longer_side(a);
    return f->a.all_on_gpu ? side : smaller(side, larger(side / BATCHES, SMALLEST_BATCH));
}

static view piece_for(const spread *a, const grid_factors *f) {
    bool travels = is_narrow(a, f) && !spread_is_alike(a, &f->a);
    return view_packed(f->a.local.type, a->local.rows,
                       travels ? smaller(f->block, a->local.cols) : 0, NULL);
}

double grid_operand_bytes(const spread *a, const grid_factors *f, int64_t columns) {
    int64_t n = a->rows.length, side = longer_side(a);
    return gauge_bytes(gauged_lines(a, f)) +
           2 * (double)(side + 1) * (sizeof(int32_t) + sizeof(double)) +
           2 * packed_bytes(vectors_like(a, side, columns)) +
           2 * packed_bytes(vectors_like(a, n, columns)) + packed_bytes(piece_for(a, f)) +
           (double)(n + 1) * (SUMS * sizeof(double) + sizeof(int64_t));
}

grid_operand grid_operand_of(const spread *a) {
    static const operand_entries entries = {admit, factor,  solve,   subtract_product,
                                            norm,  lengths, measure, largest};
    return (grid_operand){{&entries, .shape = spread_shape(a)}, .a = *a};
}

static axeb_status take_list(const grid_operand *o, workspace *w, cyclic axis, int process,
                             int32_t **list) {
    int32_t *numbers = o->tools->factors.numbers;
    int64_t count = cyclic_list(axis, process, numbers);
    TRY(TAKE(&w->device, *list, count));
    return w->queue->backend->copy(w->queue, *list, numbers, (size_t)count * sizeof *numbers);
}

static axeb_status take_room_to_narrow(grid_operand *o, workspace *w) {
    TRY(TAKE(&w->device, o->row_scales, o->a.local.rows));
    TRY(TAKE(&w->device, o->col_scales, o->a.local.cols));
    return workspace_take_packed(w, piece_for(&o->a, &o->tools->factors), &o->piece);
}

axeb_status grid_operand_equip(grid_operand *o, workspace *w, grid_tools *tools, const spread *b,
                               int64_t columns) {
    const spread *a = &o->a;
    o->tools = tools, o->operand.ruling = &tools->guard.ruling, o->b = *b;
    TRY(gauge_init(&o->gauge, w, gauged_lines(a, &tools->factors)));
    TRY(take_list(o, w, a->rows, a->place.row, &o->rows));
    TRY(take_list(o, w, a->cols, a->place.col, &o->cols));
    TRY(workspace_take_packed(w, vectors_like(a, longer_side(a), columns), &o->in));
    TRY(workspace_take_packed(w, o->in, &o->out));
    TRY(workspace_take_packed(w, vectors_like(a, a->rows.length, columns), &o->product));
    TRY(arena_take(&w->host, &o->host_product, view_bytes(o->product), 1));
    TRY(TAKE(&w->host, o->sums, SUMS * a->rows.length));
    TRY(TAKE(&w->host, o->maxima, a->rows.length));
    return is_narrow(a, &tools->factors) ? take_room_to_narrow(o, w) : AXEB_OK;
}
