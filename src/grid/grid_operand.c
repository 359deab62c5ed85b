#include "grid_operand.h"

#include <string.h>

enum { MODULI, TINY, ORDINARY, HUGE_SQUARES, SUMS };

static grid_operand *on_grid(operand *a) {
    return (grid_operand *)a;
}

spread grid_operand_vectors(const grid_operand *o, view whole) {
    return spread_whole(o->a, whole, (grid_place){EVERYWHERE, EVERYWHERE});
}

/* ---- Factors ---- */

static axeb_status list_on_device(const grid_operand *o, cyclic axis, int process, int32_t *list) {
    queue *q = o->a.queue;
    int32_t *numbers = o->tools->factors.numbers;
    int64_t count = cyclic_list(axis, process, numbers);
    return q->backend->copy(q, list, numbers, (size_t)count * sizeof *list);
}

static axeb_status admit(operand *a, scaling by) {
    (void)by;
    grid_operand *o = on_grid(a);
    const grid_factors *f = &o->tools->factors;
    TRY(list_on_device(o, o->a.rows, o->a.place.row, o->rows));
    TRY(list_on_device(o, o->a.cols, o->a.place.col, o->cols));
    TRY(mover_copy(f->mover, &f->a, &o->a));
    return grid_guard_input(&o->tools->guard, &o->b);
}

static axeb_status factor(operand *a, stopwatch *profile) {
    grid_tools *t = on_grid(a)->tools;
    if (profile)
        profile->elsewhere = &t->factors.comm->seconds;
    t->lu.profile = profile;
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

static axeb_status sum_lines(const grid_operand *o, bool by_rows) {
    const spread *a = &o->a;
    int64_t count = SUMS * a->rows.length;
    int64_t lines = view_is_empty(a->local) ? 0 : by_rows ? a->local.rows : a->local.cols;
    memset(o->sums, 0, (size_t)count * sizeof *o->sums);
    for (int64_t k = 0; k < lines; k++) {
        double *own = o->sums + SUMS * (by_rows ? cyclic_global(a->rows, a->place.row, k)
                                                : cyclic_global(a->cols, a->place.col, k));
        line_measure line;
        TRY(gauge_line(&o->gauge, a->local, by_rows, k, &line));
        own[MODULI] = line.sum, own[TINY] = line.squares.tiny;
        own[ORDINARY] = line.squares.ordinary, own[HUGE_SQUARES] = line.squares.huge;
    }
    return comm_sum(o->tools->factors.comm, AXEB_DOUBLE, o->sums, count);
}

static double length_of_line(const grid_operand *o, int64_t k) {
    const double *own = o->sums + SUMS * k;
    return squares_norm((squares){own[TINY], own[ORDINARY], own[HUGE_SQUARES]});
}

static axeb_status norm(operand *a, axeb_norm which, double *result) {
    const grid_operand *o = on_grid(a);
    squares all = {0};
    double most = 0;
    TRY(sum_lines(o, which == AXEB_NORM_INFINITY));
    for (int64_t k = 0; k < a->shape.rows; k++) {
        most = fmax(most, o->sums[SUMS * k + MODULI]);
        squares_add(&all, length_of_line(o, k));
    }
    *result = which == AXEB_NORM_FROBENIUS ? squares_norm(all) : most;
    return AXEB_OK;
}

static axeb_status lengths(operand *a, bool by_rows, double *results) {
    TRY(sum_lines(on_grid(a), by_rows));
    for (int64_t k = 0; k < a->shape.rows; k++)
        results[k] = length_of_line(on_grid(a), k);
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

double grid_operand_bytes(const spread *a, int64_t columns) {
    int64_t n = a->rows.length, side = longer_side(a);
    return gauge_bytes(side) + 2 * (double)(side + 1) * sizeof(int32_t) +
           2 * packed_bytes(vectors_like(a, side, columns)) +
           2 * packed_bytes(vectors_like(a, n, columns)) + (double)(SUMS * n + 1) * sizeof(double);
}

axeb_status grid_operand_init(grid_operand *o, workspace *w, grid_tools *tools, const spread *a,
                              const spread *b, int64_t columns) {
    static const operand_entries entries = {
        admit, factor, solve, subtract_product, norm, lengths, .largest = largest};
    *o = (grid_operand){
        {&entries, spread_shape(a), .ruling = &tools->guard.ruling}, tools, *a, .b = *b};
    TRY(gauge_init(&o->gauge, w, longer_side(a)));
    TRY(TAKE(&w->device, o->rows, a->local.rows));
    TRY(TAKE(&w->device, o->cols, a->local.cols));
    TRY(workspace_take_packed(w, vectors_like(a, longer_side(a), columns), &o->in));
    TRY(workspace_take_packed(w, o->in, &o->out));
    TRY(workspace_take_packed(w, vectors_like(a, a->rows.length, columns), &o->product));
    TRY(arena_take(&w->host, &o->host_product, view_bytes(o->product), 1));
    return TAKE(&w->host, o->sums, SUMS * a->rows.length);
}
