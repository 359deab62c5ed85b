#include "flops.h"
#include "gram_passes.h"
#include "look_ahead.h"
#include "pacer.h"
#include "qr_panel.h"

typedef struct factoring {
    qr_room *room;
    view a;
    void *tau;
    int64_t gram_width; /* at most */
} factoring;

typedef struct panel {
    const factoring *of;
    span columns;
    int turn; /* which of the room's two T and R it has */
    qr_panel work;
} panel;

/* It is empty once the diagonal has ended. */
static panel panel_at(const factoring *f, int64_t k, int turn) {
    view trailing = view_below(f->a, k, (span){k, f->a.cols});
    qr_plan plan = qr_room_plan(f->room, trailing);
    span own = {0, smaller(plan.panel_width, smaller(trailing.rows, trailing.cols))};
    span columns = span_shifted(own, k);
    plan.gram_width = smaller(plan.gram_width, f->gram_width);
    reflectors h = {.body = view_columns(trailing, own), .t = view_square(f->room->t[turn], own)};
    return (panel){f,
                   columns,
                   turn,
                   {h, view_square(f->room->r[turn], own), tau_from(f->a.type, f->tau, k),
                    products_in(f->room->products, columns), plan}};
}

static axeb_status factor_panel(const panel *p, queue *q) {
    const factoring *f = p->of;
    TRY(qr_panel_factor(f->room, q, &p->work, p->columns.end < f->a.cols));
    return stopwatch_lap(f->room->profile, q, PANEL_PHASE);
}

/* Each column has its own part of the room for products, so lanes do not meet there. */
static axeb_status update(const void *factored, span columns, queue *q) {
    const panel *p = factored;
    const factoring *f = p->of;
    TRY(reflectors_apply(q, p->work.h, AXEB_LEFT, AXEB_CONJUGATE_TRANSPOSE,
                         view_below(f->a, p->columns.begin, columns),
                         products_in(f->room->products, columns)));
    return stopwatch_lap(f->room->profile, q, UPDATE_PHASE);
}

/* Once nothing reads V any more. */
static axeb_status put_back_r(const panel *p, queue *q) {
    return q->backend->dense->compose(q, view_square(p->of->a, p->columns),
                                      (origins){KEPT, COPIED, COPIED}, as_it_is(p->work.r));
}

/* Right-looking Householder QR. Without a bulk lane there is no look-ahead. */
static axeb_status factor_in_lanes(void *argument, queue *const lanes[LANES]) {
    const factoring *f = argument;
    queue *urgent = lanes[URGENT];
    pacer pace = {f->room->watch, .flops = qr_flops(f->a)};
    bool bulk_is_busy = false;
    for (panel p = panel_at(f, 0, 0), last = p, next; span_length(p.columns); last = p, p = next) {
        next = panel_at(f, p.columns.end, !p.turn);
        TRY(factor_panel(&p, urgent));
        if (bulk_is_busy) {
            TRY(urgent->backend->dense->follow(urgent, lanes[BULK]));
            TRY(put_back_r(&last, urgent));
        }
        TRY(pacer_step(&pace, urgent, qr_flops(view_from_diagonal(f->a, p.columns.begin))));
        bulk_is_busy = lanes[BULK] && !p.work.plan.no_look_ahead && span_length(next.columns) &&
                       next.columns.end < f->a.cols;
        if (bulk_is_busy) {
            TRY(update_ahead(update, &p, p.work.plan.panel_bound, next.columns, f->a.cols, lanes));
        } else {
            TRY(update(&p, (span){p.columns.end, f->a.cols}, urgent));
            TRY(put_back_r(&p, urgent));
        }
    }
    return AXEB_OK;
}

static axeb_status factor(factoring f) {
    queue *q = f.room->queue;
    TRY(stopwatch_lap(f.room->profile, q, BEFORE_PHASES));
    if (f.room->in_order || f.a.cols <= 2 * qr_room_plan(f.room, f.a).panel_width)
        return factor_in_lanes(&f, (queue *[LANES]){[URGENT] = q});
    return q->backend->dense->overlap(q, factor_in_lanes, &f);
}

static bool is_one_gram_strip(const qr_room *room, view a) {
    return a.cols > 0 && a.cols <= a.rows && a.cols <= qr_room_plan(room, a).gram_width;
}

axeb_status qr_factor(qr_room *room, view a, void *tau) {
    if (!is_one_gram_strip(room, a))
        TRY(qr_check_input(room, a));
    return factor((factoring){room, a, tau, a.cols});
}

static axeb_status split_into_q_and_r(const qr_room *room, view a, view r) {
    queue *q = room->queue;
    span top = {0, r.rows};
    TRY(q->backend->dense->compose(q, r, (origins){ZEROS, COPIED, COPIED},
                                   as_it_is(view_rows(a, top))));
    return qr_form_q(room, view_columns(a, top), r.rows, room->tau);
}

static axeb_status thin_of_many_strips(qr_room *room, view a, view r) {
    bool is_done = false;
    TRY(wide_gram_try(&room->wide_gram, a, r, qr_room_plan(room, a).gram_width, &is_done));
    if (is_done)
        return AXEB_OK;
    TRY(qr_factor(room, a, room->tau));
    return split_into_q_and_r(room, a, r);
}

/* One strip needs no reflectors, unless its Gram passes fail. */
axeb_status qr_thin_undivided(qr_room *room, view a, view r, view *divisor) {
    queue *q = room->queue;
    *divisor = (view){.type = a.type};
    if (!is_one_gram_strip(room, a))
        return thin_of_many_strips(room, a, r);
    gram_outcome outcome;
    TRY(gram_precondition(room, q, a, &outcome));
    if (outcome.is_good) {
        *divisor = view_square(room->gram, (span){0, a.cols});
        TRY(q->backend->dense->compose(q, r, ALL_COPIED, as_it_is(*divisor)));
    } else {
        int64_t width = gram_width_after(outcome, a.cols, qr_room_plan(room, a).strip_width);
        TRY(factor((factoring){room, a, room->tau, width}));
        TRY(split_into_q_and_r(room, a, r));
    }
    return gram_restore_r(room, q, outcome, r);
}

axeb_status qr_thin(qr_room *room, view a, view r) {
    queue *q = room->queue;
    view divisor;
    TRY(qr_thin_undivided(room, a, r, &divisor));
    return view_is_empty(divisor) ? AXEB_OK : q->backend->dense->divide_by_upper(q, a, divisor);
}
