#include "grid_qr.h"

#include "spread_compose.h"

/* ---- Room ---- */

/* The products of an update are no larger than a panel, or than this many entries. */
enum { FEW_ENTRIES = 1 << 18 };

/* It is the same on all ranks of a grid column, which cut an update alike. */
static view product_like(const spread *a, int64_t block, grid_qr_uses uses, int lane) {
    int64_t width = larger(smaller(block, step_count(a)), 1);
    int64_t most = larger(a->rows.length / a->shape.rows, FEW_ENTRIES / width);
    int64_t lines = lane == BULK ? smaller(larger(a->local.cols, uses.lines), most) : 0;
    return view_packed(a->local.type, width, larger(lines, width), NULL);
}

static view tau_like(const spread *a) {
    return view_packed(a->local.type, 1, step_count(a), NULL);
}

double grid_qr_bytes(const spread *a, int64_t block, grid_qr_uses uses) {
    double bytes = packed_bytes(tau_like(a)) + (uses.factors ? tree_room_bytes(a, block) : 0);
    for (int lane = URGENT; lane <= BULK; lane++)
        bytes += 2 * packed_bytes(product_like(a, block, uses, lane));
    return bytes;
}

axeb_status grid_qr_init(grid_qr *qr, workspace *w, const grid_factors *f, grid_qr_uses uses) {
    *qr = (grid_qr){.factors = f};
    for (int lane = URGENT; lane <= BULK; lane++) {
        view like = product_like(&f->a, f->block, uses, lane);
        TRY(workspace_take_packed(w, like, &qr->rooms[lane].plain));
        TRY(workspace_take_packed(w, like, &qr->rooms[lane].scaled));
    }
    TRY(workspace_take_packed(w, tau_like(&f->a), &qr->tau));
    return uses.factors ? tree_room_init(&qr->tree, w, f) : AXEB_OK;
}

spread grid_qr_layout_of_c(const spread *a, axeb_side side, int64_t lines) {
    int cols = a->shape.cols;
    cyclic even = cyclic_in_blocks(lines, larger(divide_up(lines, cols), 1), cols);
    return side == AXEB_LEFT ? spread_as(*a, a->rows, even)
                             : spread_as(spread_on_turned_grid(*a), even, a->rows);
}

/* ---- A pass over the steps ---- */

typedef enum purpose { TO_FACTOR, TO_FORM_Q, TO_APPLY } purpose;

typedef struct pass {
    grid_qr *qr;
    purpose purpose;
    int64_t count; /* of reflectors */
    bool backward;
    axeb_side side;
    axeb_op op;
    const spread *c; /* which they are applied to */
    stopwatch *profile;
} pass;

/* It is empty after the last. */
static span step_of(const pass *p, int64_t k) {
    int64_t block = p->qr->factors->block, steps = divide_up(p->count, block);
    if (k >= steps)
        return (span){p->count, p->count};
    return nth_span(p->backward ? steps - 1 - k : k, block, p->count);
}

static bool is_applied(const pass *p, span block) {
    return p->purpose != TO_FACTOR || block.end < p->c->cols.length;
}

static axeb_status start_step(const pass *p, span block, worker w) {
    const grid_factors *f = p->qr->factors;
    view tau = view_columns(p->qr->tau, block);
    if (span_length(block) == 0)
        return AXEB_OK;
    if (p->purpose == TO_FACTOR && f->a.place.col == place_of_step(f, block).col)
        TRY(tree_factor(f, &p->qr->tree, block, tau, w.lane));
    TRY(grid_reflectors_post(f, block, tau, is_applied(p, block), w));
    return stopwatch_lap(p->profile, w.lane, PANEL_PHASE);
}

static axeb_status update(const pass *p, const grid_reflectors *r, span lines, worker w) {
    span touched = {r->block.begin, r->factors->a.rows.length};
    view c = p->side == AXEB_LEFT ? spread_local_part(p->c, touched, lines)
                                  : spread_local_part(p->c, lines, touched);
    TRY(grid_reflectors_apply(r, p->side, p->op, c, w));
    return stopwatch_lap(p->profile, w.lane, UPDATE_PHASE);
}

/* What the next step cannot start without. */
static axeb_status do_urgent_work(const pass *p, const grid_reflectors *r, span next, worker w) {
    if (p->purpose != TO_FACTOR)
        return AXEB_OK;
    TRY(dense_of(w.lane)->copy(w.lane, view_columns(p->qr->tau, r->block), r->tau));
    return update(p, r, next, w);
}

static axeb_status do_bulk_work(const pass *p, const grid_reflectors *r, span next, worker w) {
    int64_t lines = (p->side == AXEB_LEFT ? p->c->cols : p->c->rows).length;
    if (p->purpose != TO_FORM_Q)
        return update(p, r, (span){p->purpose == TO_FACTOR ? next.end : 0, lines}, w);
    TRY(update(p, r, (span){r->block.end, lines}, w));
    bool is_author = p->c->place.col == place_of_step(r->factors, r->block).col;
    return is_author ? grid_reflectors_form_columns(r, w) : AXEB_OK;
}

static axeb_status tell_of_step(const pass *p, span block) {
    const grid_factors *f = p->qr->factors;
    if (p->purpose == TO_FACTOR)
        return tell_watcher(f, share_before(&f->a, block.begin));
    return p->purpose == TO_FORM_Q ? tell_watcher(f, 1 - share_before(p->c, block.end)) : AXEB_OK;
}

/* As in LU, the next step's reflectors are made and sent beside the bulk of this one's work, which
 * a GPU must be given first, and a CPU last. */
static axeb_status pass_in_lanes(void *argument, queue *const lanes[LANES]) {
    const pass *p = argument;
    worker urgent = {lanes[URGENT], p->qr->rooms[URGENT]}, bulk = {lanes[BULK], p->qr->rooms[BULK]};
    const dense_backend *dense = dense_of(bulk.lane);
    TRY(start_step(p, step_of(p, 0), urgent));
    for (int64_t k = 0; span_length(step_of(p, k)) > 0; k++) {
        span block = step_of(p, k), next = step_of(p, k + 1);
        grid_reflectors r;
        TRY(tell_of_step(p, block));
        TRY(grid_reflectors_read(p->qr->factors, block, is_applied(p, block), urgent.lane, &r));
        TRY(dense->follow(bulk.lane, urgent.lane));
        TRY(dense->follow(urgent.lane, bulk.lane));
        TRY(do_urgent_work(p, &r, next, urgent));
        if (is_on_gpu(bulk.lane))
            TRY(do_bulk_work(p, &r, next, bulk));
        TRY(start_step(p, next, urgent));
        if (!is_on_gpu(bulk.lane))
            TRY(do_bulk_work(p, &r, next, bulk));
    }
    return AXEB_OK;
}

static axeb_status run(pass p) {
    TRY(run_in_lanes(p.qr->factors->a.queue, (loan){0}, pass_in_lanes, &p));
    return board_finish(p.qr->factors->board);
}

/* ---- The calls ---- */

axeb_status grid_qr_factor(grid_qr *qr, stopwatch *profile) {
    const spread *a = &qr->factors->a;
    TRY(stopwatch_lap(profile, a->queue, BEFORE_PHASES));
    return run((pass){qr, TO_FACTOR, step_count(a), false, AXEB_LEFT, AXEB_CONJUGATE_TRANSPOSE, a,
                      profile});
}

/* From the last step to the first, since each leaves the identity's earlier columns alone. */
static axeb_status form_columns(grid_qr *qr, const spread *q, int64_t count) {
    spread beyond = spread_part(*q, (span){count, q->rows.length}, (span){count, q->cols.length});
    TRY(spread_compose(q->queue, q, (origins){KEPT, ONES, ZEROS}));
    TRY(spread_compose(q->queue, &beyond, (origins){ZEROS, KEPT, KEPT}));
    return run((pass){qr, TO_FORM_Q, count, true, AXEB_LEFT, AXEB_PLAIN, q, NULL});
}

axeb_status grid_qr_form_q(grid_qr *qr, int64_t count) {
    return form_columns(qr, &qr->factors->a, count);
}

axeb_status grid_qr_apply(grid_qr *qr, axeb_side side, axeb_op op, const spread *c) {
    bool backward = (side == AXEB_LEFT) == (op == AXEB_PLAIN);
    if (view_is_empty(spread_shape(c)))
        return AXEB_OK;
    return run((pass){qr, TO_APPLY, step_count(&qr->factors->a), backward, side,
                      op == AXEB_PLAIN ? op : AXEB_CONJUGATE_TRANSPOSE, c, NULL});
}

/* One step needs no reflectors. */
axeb_status grid_qr_thin(grid_qr *qr, const spread *r) {
    const grid_factors *f = qr->factors;
    span first = {0, step_count(&f->a)};
    spread q = spread_columns(f->a, first),
           upper = spread_part(f->a, first, (span){0, r->cols.length});
    if (first.end == 0)
        return AXEB_OK;
    if (f->a.cols.length <= smaller(f->block, f->a.rows.length)) {
        TRY(tree_thin(f, &qr->tree, &upper));
        return mover_copy(f->mover, r, &upper);
    }
    TRY(grid_qr_factor(qr, NULL));
    TRY(mover_copy(f->mover, r, &upper));
    TRY(spread_compose(r->queue, r, (origins){ZEROS, KEPT, KEPT}));
    return form_columns(qr, &q, first.end);
}
