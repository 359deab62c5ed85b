/* Forming Q from its reflectors, and multiplying by it. */
#include "flops.h"
#include "pacer.h"
#include "qr.h"

static const origins unit_lower = {COPIED, ONES, ZEROS};

/* The reflectors in those columns, whose top is copied to the room. */
static axeb_status take_panel(const qr_room *room, view qr, const void *tau, span columns,
                              reflectors *h) {
    queue *q = room->queue;
    span own = {0, span_length(columns)};
    *h = (reflectors){view_square(room->r[0], own), view_below(qr, columns.end, columns),
                      view_square(room->t[0], own)};
    TRY(q->backend->dense->compose(q, h->head, unit_lower, as_it_is(view_square(qr, columns))));
    return reflectors_find_t(q, *h, tau_from(qr.type, tau, columns.begin), room->spare);
}

/* V becomes the first columns of H, which are I + V M for the upper triangular M = -T V1^H. */
static axeb_status form_own_columns(const qr_room *room, reflectors h, view top) {
    queue *q = room->queue;
    const dense_backend *dense = q->backend->dense;
    view m = view_square(room->spare, (span){0, h.t.cols});
    TRY(dense->multiply(q, m, BECOMES_MINUS, as_it_is(h.t), adjoint_of(h.head)));
    TRY(dense->multiply(q, top, GAINS, as_it_is(h.head), as_it_is(m)));
    return dense->multiply_by_upper(q, h.body, m);
}

/* From the last panel to the first, since each leaves the identity's earlier columns alone. */
axeb_status qr_form_q(const qr_room *room, view a, int64_t count, const void *tau) {
    queue *q = room->queue;
    const dense_backend *dense = q->backend->dense;
    int64_t width = larger(qr_room_plan(room, a).panel_width, 1);
    TRY(dense->compose(q, a, (origins){KEPT, ONES, ZEROS}, NO_SOURCE));
    TRY(dense->compose(q, view_below(a, count, (span){count, a.cols}), (origins){ZEROS, KEPT, KEPT},
                       NO_SOURCE));
    pacer pace = {room->watch, .flops = qr_flops(a)};
    for (int64_t k = divide_up(count, width) - 1; k >= 0; k--) {
        span columns = nth_span(k, width, count);
        view top = view_square(a, columns);
        reflectors h;
        TRY(pacer_step(&pace, q, pace.flops - qr_flops(view_from_diagonal(a, columns.end))));
        TRY(take_panel(room, a, tau, columns, &h));
        TRY(reflectors_apply(q, h, AXEB_LEFT, AXEB_PLAIN,
                             view_below(a, columns.begin, (span){columns.end, a.cols}),
                             room->products));
        TRY(dense->compose(q, top, (origins){ZEROS, KEPT, KEPT}, NO_SOURCE));
        TRY(form_own_columns(room, h, top));
    }
    return AXEB_OK;
}

/* The same room, for products with a row for each of its columns. */
static products turned(products w) {
    w.plain.stride = w.scaled.stride = w.plain.cols;
    return w;
}

axeb_status qr_apply(const qr_room *room, axeb_side side, axeb_op op, view qr, const void *tau,
                     view c) {
    bool left = side == AXEB_LEFT, forward = left == (op != AXEB_PLAIN);
    int64_t count = smaller(qr.rows, qr.cols), lines = left ? c.cols : c.rows;
    if (count == 0 || lines == 0)
        return AXEB_OK;
    qr_plan plan = qr_room_plan(room, view_packed(c.type, qr.rows, lines, NULL));
    if (left && plan.reflects_singly)
        return room->queue->backend->dense->reflect_singly(
            room->queue, (multiplicand){view_columns(qr, (span){0, count}), op}, tau, c);
    int64_t width = plan.panel_width;
    for (int64_t k = 0, panels = divide_up(count, width); k < panels; k++) {
        span columns = nth_span(forward ? k : panels - 1 - k, width, count);
        span touched = {columns.begin, qr.rows};
        reflectors h;
        TRY(take_panel(room, qr, tau, columns, &h));
        TRY(reflectors_apply(room->queue, h, side, op,
                             left ? view_rows(c, touched) : view_columns(c, touched),
                             left ? room->products : turned(room->products)));
    }
    return AXEB_OK;
}
