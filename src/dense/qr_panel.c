#include "qr_panel.h"

#include "gram_passes.h"

/* Those columns, as a panel of their own. */
static qr_panel part_of(const qr_panel *p, span columns) {
    return (qr_panel){reflectors_part(p->h, columns), view_square(p->r, columns),
                      tau_from(p->r.type, p->tau, columns.begin), products_in(p->products, columns),
                      p->plan};
}

/* V = (A - [R; 0]) U^-1, where U makes its top a unit lower triangle. */
static axeb_status rebuild(const qr_room *room, queue *q, const qr_panel *p) {
    const dense_backend *dense = q->backend->dense;
    span top = {0, p->r.cols}, rest = {top.end, p->h.body.rows};
    view g = view_square(room->gram, top);
    TRY(dense->rebuild_reflectors(q, view_rows(p->h.body, top), g, span_length(rest) == 0, p->tau,
                                  p->r));
    return dense->divide_by_upper(q, view_rows(p->h.body, rest), g);
}

static axeb_status find_t(const qr_room *room, queue *q, const qr_panel *p, bool needs_t) {
    return needs_t ? reflectors_find_t(q, p->h, p->tau, room->spare) : AXEB_OK;
}

static axeb_status factor_by_gram(qr_room *room, queue *q, const qr_panel *p, bool needs_t) {
    gram_outcome outcome;
    TRY(gram_precondition(room, q, p->h.body, &outcome));
    if (outcome.is_good) {
        TRY(rebuild(room, q, p));
        TRY(find_t(room, q, p, needs_t));
    } else {
        qr_panel in_parts = *p;
        in_parts.plan.gram_width = gram_width_after(outcome, p->r.cols, p->plan.strip_width);
        TRY(qr_panel_factor(room, q, &in_parts, needs_t));
    }
    return gram_restore_r(room, q, outcome, p->r);
}

/* Applies the left half's reflectors to the right half, and moves R's part out of V's way. */
static axeb_status reflect_right_half(queue *q, const qr_panel *p, span left, span right) {
    const dense_backend *dense = q->backend->dense;
    view c = view_columns(p->h.body, right), r12 = view_rows(c, left);
    TRY(reflectors_apply(q, reflectors_part(p->h, left), AXEB_LEFT, AXEB_CONJUGATE_TRANSPOSE, c,
                         p->products));
    TRY(dense->compose(q, view_rows(view_columns(p->r, right), left), ALL_COPIED, as_it_is(r12)));
    return dense->compose(q, r12, ALL_ZEROS, NO_SOURCE);
}

axeb_status qr_panel_factor(qr_room *room, queue *q, const qr_panel *p, bool needs_t) {
    int64_t cols = p->r.cols, width = p->plan.gram_width ? p->plan.gram_width : p->plan.strip_width;
    if (cols <= p->plan.gram_width)
        return factor_by_gram(room, q, p, needs_t);
    if (cols <= width) {
        TRY(q->backend->dense->reflect_strip(q, p->h.body, p->tau, p->r));
        return find_t(room, q, p, needs_t);
    }
    span left = span_first_half((span){0, cols}, width), right = {left.end, cols};
    qr_panel first = part_of(p, left), second = part_of(p, right);
    TRY(qr_panel_factor(room, q, &first, true));
    TRY(reflect_right_half(q, p, left, right));
    TRY(qr_panel_factor(room, q, &second, needs_t));
    return needs_t ? reflectors_join(q, p->h, left.end, room->spare) : AXEB_OK;
}
