#include "tall_operand.h"

#include "vectors.h"

static whole_tall *whole(tall_operand *a) {
    return (whole_tall *)a;
}

static const dense_backend *entries_of(const whole_tall *o) {
    return o->queue->backend->dense;
}

/* ---- Factors ---- */

/* The factorization checks F at no cost, but would name an entry of a wide A by its mirror image.
 */
static axeb_status admit(tall_operand *a) {
    whole_tall *o = whole(a);
    TRY(guard_input(&o->guard, view_columns(o->b, (span){0}), o->b));
    if (a->is_turned) {
        TRY(guard_input(&o->guard, o->a, view_columns(o->a, (span){0})));
        return entries_of(o)->compose(o->queue, o->factors, ALL_COPIED, adjoint_of(o->a));
    }
    o->room.guard = &o->guard;
    return o->factors.values == o->a.values ? AXEB_OK
                                            : entries_of(o)->copy(o->queue, o->factors, o->a);
}

static view top_of(const tall_operand *a, view t) {
    return view_rows(t, (span){0, a->shape.cols});
}

static axeb_status factor(tall_operand *a, stopwatch *profile) {
    whole_tall *o = whole(a);
    o->room.profile = profile, o->room.watch = o->queue->host->watch;
    TRY(qr_factor(&o->room, o->factors, o->room.tau));
    return guard_result(&o->guard, "R", top_of(a, o->factors),
                        view_packed(a->shape.type, a->shape.cols, 1, o->room.tau));
}

/* ---- R ---- */

static axeb_status add_measures(const whole_tall *o, view part, double *one_norms,
                                double *lengths) {
    for (int64_t j = 0; !view_is_empty(part) && j < part.cols; j++) {
        line_measure line;
        TRY(gauge_line(&o->gauge, part, false, j, &line));
        one_norms[j] += line.sum;
        lengths[j] = hypot(lengths[j], squares_norm(line.squares));
    }
    return AXEB_OK;
}

/* Each block on the diagonal is copied, to leave out the reflectors that share it. */
static axeb_status measure_r(tall_operand *a, double *one_norms, double *lengths) {
    const whole_tall *o = whole(a);
    for (int64_t j = 0; j < a->shape.cols; j++)
        one_norms[j] = lengths[j] = 0;
    for (int64_t k = 0; k * o->room.widest < a->shape.cols; k++) {
        span block = nth_span(k, o->room.widest, a->shape.cols);
        view triangle = view_square(o->room.spare, (span){0, span_length(block)});
        view above = view_rows(view_columns(o->factors, block), (span){0, block.begin});
        TRY(entries_of(o)->compose(o->queue, triangle, (origins){ZEROS, COPIED, COPIED},
                                   as_it_is(view_square(o->factors, block))));
        TRY(add_measures(o, triangle, one_norms + block.begin, lengths + block.begin));
        TRY(add_measures(o, above, one_norms + block.begin, lengths + block.begin));
    }
    return AXEB_OK;
}

static axeb_status scale_r(tall_operand *a, const double *multipliers) {
    const whole_tall *o = whole(a);
    for (int64_t j = 0; j < a->shape.cols; j++)
        TRY(scale_packed(o->queue, view_part(o->factors, 0, j, j + 1, 1), multipliers[j]));
    return AXEB_OK;
}

static axeb_status divide(tall_operand *a, axeb_op op, view y) {
    const whole_tall *o = whole(a);
    return entries_of(o)->solve_triangle(o->queue, view_square(o->factors, (span){0, y.rows}),
                                         AXEB_UPPER, op, y);
}

/* ---- Tall vectors ---- */

static axeb_status reflect(tall_operand *a, axeb_op op, view t) {
    const whole_tall *o = whole(a);
    return qr_apply(&o->room, AXEB_LEFT, op, o->factors, o->room.tau, t);
}

static axeb_status read_top(tall_operand *a, view t, view y) {
    return entries_of(whole(a))->copy(whole(a)->queue, y, top_of(a, t));
}

static axeb_status write_top(tall_operand *a, view t, view y) {
    return entries_of(whole(a))->copy(whole(a)->queue, top_of(a, t), y);
}

static axeb_status subtract_product(tall_operand *a, view y, view t) {
    const whole_tall *o = whole(a);
    multiplicand f = a->is_turned ? adjoint_of(o->a) : as_it_is(o->a);
    return entries_of(o)->multiply(o->queue, t, LOSES, f, as_it_is(y));
}

static axeb_status negated_projection(tall_operand *a, view t, view y) {
    const whole_tall *o = whole(a);
    multiplicand adjoint = a->is_turned ? as_it_is(o->a) : adjoint_of(o->a);
    return entries_of(o)->multiply(o->queue, y, BECOMES_MINUS, adjoint, as_it_is(t));
}

static axeb_status tall_lengths(tall_operand *a, view t, double *results) {
    return gauge_tall_lengths(&whole(a)->gauge, t, results);
}

/* ---- Room ---- */

static bool copies_a(tall_task task) {
    return !task.in_place || task.a.rows < task.a.cols;
}

static qr_size size_for(tall_task task) {
    return (qr_size){tall_shape(task.a), task.b.cols, task.block, false};
}

/* R is measured once, so its columns may come in batches. */
static int64_t most_lines(tall_task task) {
    enum { COLUMNS_OF_R = 256 };
    return larger(smaller(tall_shape(task.a).cols, COLUMNS_OF_R), task.b.cols);
}

double whole_tall_bytes(tall_task task) {
    return (copies_a(task) ? padded_bytes(tall_shape(task.a)) : 0) + qr_room_bytes(size_for(task)) +
           guard_bytes(0) + gauge_bytes(most_lines(task));
}

axeb_status whole_tall_init(whole_tall *o, workspace *w, tall_task task) {
    static const tall_entries entries = {
        admit,     factor,           measure_r,          scale_r,     divide, reflect, read_top,
        write_top, subtract_product, negated_projection, tall_lengths};
    view f = tall_shape(task.a);
    *o = (whole_tall){{&entries, f, f.rows, task.a.rows < task.a.cols},
                      w->queue,
                      task.a,
                      task.b,
                      .factors = task.a};
    if (copies_a(task))
        TRY(workspace_take_padded(w, f, &o->factors));
    TRY(qr_room_init(&o->room, w, size_for(task)));
    TRY(guard_init(&o->guard, w, 0, false));
    return gauge_init(&o->gauge, w, most_lines(task));
}
