#include "operand.h"

#include "lu.h"

static whole_operand *whole(operand *a) {
    return (whole_operand *)a;
}

static axeb_status admit(operand *a, scaling by) {
    whole_operand *o = whole(a);
    const dense_backend *dense = o->queue->backend->dense;
    bool is_narrow = o->lu.type != o->a.type;
    TRY(is_narrow ? dense->rescale(o->queue, o->lu, o->a, by) : dense->copy(o->queue, o->lu, o->a));
    return guard_input(&o->guard, is_narrow ? (view){.type = o->a.type} : o->a, o->b);
}

static axeb_status factor(operand *a, stopwatch *profile) {
    whole_operand *o = whole(a);
    TRY(lu_factor(o->queue, o->lu, o->guard.pivots.with,
                  (lu_settings){o->block, profile, a->room, o->queue->host->watch}));
    return guard_factors(&o->guard, o->lu);
}

static axeb_status solve(operand *a, axeb_op op, bool swapping, view b) {
    const whole_operand *o = whole(a);
    return lu_solve(o->queue, op, o->lu, swapping ? o->guard.pivots.with : NULL, b);
}

static axeb_status subtract_product(operand *a, axeb_op op, view x, view r) {
    const whole_operand *o = whole(a);
    return o->queue->backend->dense->multiply(o->queue, r, LOSES, (multiplicand){o->a, op},
                                              as_it_is(x));
}

static axeb_status norm(operand *a, axeb_norm which, double *result) {
    return gauge_norm(&whole(a)->gauge, whole(a)->a, which, result);
}

static axeb_status lengths(operand *a, bool by_rows, double *results) {
    return gauge_lengths(&whole(a)->gauge, whole(a)->a, by_rows, results);
}

static axeb_status measure(operand *a, bool by_rows, const double *weights, line_measure *lines) {
    gauge weighted = gauge_weighted(whole(a)->gauge, weights);
    return gauge_lines(&weighted, whole(a)->a, by_rows, lines);
}

static axeb_status largest(operand *a, bool of_factors, int64_t j, double *result) {
    const whole_operand *o = whole(a);
    line_measure column;
    TRY(gauge_column(&o->gauge, view_column(of_factors ? o->lu : o->a, j), &column));
    *result = column.largest;
    return AXEB_OK;
}

whole_operand whole_operand_of_factors(queue *q, view lu) {
    static const operand_entries entries = {admit, factor,  solve,   subtract_product,
                                            norm,  lengths, measure, largest};
    return (whole_operand){
        {&entries, .shape = view_packed(lu.type, lu.rows, lu.cols, NULL)}, q, .lu = lu};
}

static view factors_for(whole_task t) {
    return t.narrow ? view_narrowed(t.a) : t.a;
}

double whole_operand_bytes(whole_task t) {
    return padded_bytes(factors_for(t)) + guard_bytes(t.a.rows) + gauge_bytes(t.a.rows);
}

axeb_status whole_operand_init(whole_operand *o, workspace *w, whole_task t) {
    view lu;
    TRY(workspace_take_padded(w, factors_for(t), &lu));
    *o = whole_operand_of_factors(w->queue, lu);
    o->a = t.a, o->b = t.b, o->block = t.block;
    o->operand.shape.type = t.a.type, o->operand.ruling = &o->guard.ruling;
    o->operand.wide_columns =
        w->queue->backend->dense->plan(w->queue, lu.type, lu.rows, lu.cols).wide_columns;
    TRY(guard_init(&o->guard, w, t.a.rows, t.pivoting));
    return gauge_init(&o->gauge, w, t.a.rows);
}
