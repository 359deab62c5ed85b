#include "sweep_step.h"

static view panel_rows(const solve_step *t, span rows) {
    const spread *a = &t->sweep->factors->a;
    int64_t first = spread_local_rows(a, sweep_rows_of_panel(t->sweep, t->block)).begin;
    return view_rows(t->panel, span_shifted(spread_local_rows(a, rows), -first));
}

axeb_status step_subtract(const solve_step *t, span rows) {
    axeb_op op = t->sweep->kind.op;
    view x = sweep_rows_of_x(t->sweep, rows);
    return dense_of(t->queue)->multiply(t->queue, op == AXEB_PLAIN ? x : t->x_block, LOSES,
                                        (multiplicand){panel_rows(t, rows), op},
                                        as_it_is(op == AXEB_PLAIN ? t->x_block : x));
}

static axeb_status solve_block(const solve_step *t) {
    const sweep *s = t->sweep;
    const dense_backend *dense = dense_of(t->queue);
    TRY(dense->solve_triangle(t->queue, panel_rows(t, t->block), s->kind.triangle, s->kind.op,
                              t->x_block));
    return dense->copy(t->queue, sweep_rows_of_x(s, t->block), t->x_block);
}

axeb_status step_solve_for_all(const solve_step *t) {
    const grid_factors *f = t->sweep->factors;
    queue *q = t->queue;
    if (f->a.place.row != t->top)
        return receive_parcel(f, q, parcel_in_column(f, t->top, t->x_block));
    parcel *copies = t->sweep->room->parcels;
    int count = 0;
    for (int row = 0; row < f->a.shape.rows; row++)
        if (row != t->top)
            copies[count++] = parcel_in_column(f, row, t->x_block);
    TRY(dense_of(q)->copy(q, t->x_block, sweep_rows_of_x(t->sweep, t->block)));
    TRY(solve_block(t));
    return comm_exchange(f->comm, q, (parcels){copies, count}, (parcels){0});
}

axeb_status step_sum_and_solve(const solve_step *t) {
    const grid_factors *f = t->sweep->factors;
    queue *q = t->queue;
    if (f->a.place.row != t->top)
        return send_parcel(f, q, parcel_in_column(f, t->top, t->x_block));
    for (int row = 0; row < f->a.shape.rows; row++) {
        TRY(row == t->top ? dense_of(q)->copy(q, t->partial, sweep_rows_of_x(t->sweep, t->block))
                          : receive_parcel(f, q, parcel_in_column(f, row, t->partial)));
        TRY(add_packed(q, t->x_block, t->partial));
    }
    return solve_block(t);
}

solve_step solve_step_of(const sweep *s, span block, view panel) {
    return (solve_step){s,
                        s->factors->a.queue,
                        block,
                        place_of_step(s->factors, block).row,
                        panel,
                        view_packed(s->x.type, span_length(block), s->x.cols, s->room->block),
                        view_packed(s->x.type, span_length(block), s->x.cols, s->room->partial)};
}
