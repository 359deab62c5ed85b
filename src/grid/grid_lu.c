#include "grid_lu.h"

double grid_lu_bytes(const spread *a, int64_t block) {
    return panel_room_bytes(a, block, pivot_rows_borrowed_bytes(a, block)) +
           pivot_rows_bytes(a, block) + (double)(step_count(a) + 1) * sizeof(int32_t);
}

/* A step's rows have all arrived before the next panel is gathered, so the two take one room. */
axeb_status grid_lu_init(grid_lu *lu, workspace *w, const grid_factors *f) {
    *lu = (grid_lu){.factors = f};
    TRY(panel_room_init(&lu->panels, w, f, pivot_rows_borrowed_bytes(&f->a, f->block)));
    TRY(pivot_rows_init(&lu->rows, w, f, lu->panels.whole.values));
    return f->a.shape.rows == 1 ? TAKE(&w->device, lu->pivots, step_count(&f->a)) : AXEB_OK;
}

/* ---- One step ---- */

typedef struct lu_step {
    span block;
    notice panel;
    view top; /* with several grid rows: its rows right of the panel, which become U's */
} lu_step;

static axeb_status start_panel(const grid_lu *lu, span block, queue *lane) {
    if (span_length(block) > 0)
        TRY(panel_start(lu->factors, &lu->panels, block, lane));
    return stopwatch_lap(lu->profile, lane, PANEL_PHASE);
}

static axeb_status exchange_rows(const grid_lu *lu, lu_step *s, queue *lane) {
    if (lu->factors->a.shape.rows > 1)
        TRY(pivot_rows_exchange(&lu->rows, lu->factors, s->block, lane, &s->top));
    return stopwatch_lap(lu->profile, lane, SWAP_PHASE);
}

/* Every grid row solves for U, which spares a second exchange. */
static axeb_status update_after_exchange(const spread *a, const lu_step *s, span columns,
                                         queue *q) {
    const dense_backend *dense = dense_of(q);
    view l = s->panel.columns, own = spread_local_part(a, s->block, columns);
    int64_t skipped = span_length(spread_local_columns(a, (span){s->block.end, columns.begin}));
    view u = view_columns(s->top, (span){skipped, skipped + own.cols});
    TRY(dense->update(q, view_rows(l, (span){0, l.cols}), u, (swaps){0}));
    if (own.rows > 0)
        TRY(dense->copy(q, own, u));
    return dense->multiply(q, spread_local_part(a, (span){s->block.end, a->rows.length}, columns),
                           LOSES, as_it_is(view_rows(l, (span){l.cols, l.rows})), as_it_is(u));
}

static axeb_status update(const grid_lu *lu, const lu_step *s, span columns, queue *q) {
    const grid_factors *f = lu->factors;
    view l = s->panel.columns;
    view b = spread_local_part(&f->a, (span){s->block.begin, f->a.rows.length}, columns);
    if (view_is_empty(b))
        return AXEB_OK;
    if (f->a.shape.rows > 1)
        TRY(update_after_exchange(&f->a, s, columns, q));
    else
        TRY(dense_of(q)->update(q, l, b,
                                (swaps){f->pivots ? s->panel.pivots : NULL, {0, l.cols}, 0}));
    return stopwatch_lap(lu->profile, q, UPDATE_PHASE);
}

static axeb_status update_from(const grid_lu *lu, const lu_step *s, int64_t first, queue *q) {
    const grid_factors *f = lu->factors;
    int64_t count = f->a.cols.length - first, part = count;
    if (board_needs_nudging(f->board))
        part = larger(divide_up(count, NUDGES), (int64_t)COLUMNS_BETWEEN_NUDGES * f->a.shape.cols);
    for (int64_t k = 0; k * part < count; k++) {
        TRY(board_nudge(f->board));
        TRY(update(lu, s, span_shifted(nth_span(k, part, count), first), q));
    }
    return AXEB_OK;
}

/* ---- The whole ---- */

/* Right-looking LU. The next panel is factored and sent while the rest of the update runs, which a
 * GPU must be given first, and a CPU last. */
static axeb_status factor_in_lanes(void *argument, queue *const lanes[LANES]) {
    const grid_lu *lu = argument;
    const grid_factors *f = lu->factors;
    queue *urgent = lanes[URGENT], *bulk = lanes[BULK];
    TRY(start_panel(lu, step_at(f, 0), urgent));
    for (int64_t k = 0; span_length(step_at(f, k)) > 0; k++) {
        lu_step s = {.block = step_at(f, k)};
        span next = step_at(f, k + 1);
        TRY(tell_watcher(f, share_before(&f->a, s.block.begin)));
        TRY(panel_receive(f, s.block, urgent, &s.panel));
        TRY(dense_of(bulk)->follow(bulk, urgent));
        TRY(exchange_rows(lu, &s, bulk));
        TRY(dense_of(bulk)->follow(urgent, bulk));
        TRY(update(lu, &s, next, urgent));
        if (is_on_gpu(bulk))
            TRY(update_from(lu, &s, next.end, bulk));
        TRY(start_panel(lu, next, urgent));
        if (!is_on_gpu(bulk))
            TRY(update_from(lu, &s, next.end, bulk));
    }
    return AXEB_OK;
}

/* Each block column takes all the later swaps together, and so comes into the cache once. */
static axeb_status swap_in_place(const grid_lu *lu) {
    const grid_factors *f = lu->factors;
    queue *q = f->a.queue;
    int64_t steps = step_count(&f->a);
    TRY(q->backend->copy(q, lu->pivots, f->pivots, (size_t)steps * sizeof *f->pivots));
    for (int64_t k = 0; step_at(f, k).end < steps; k++) {
        span block = step_at(f, k);
        view below = spread_local_part(&f->a, (span){block.end, f->a.rows.length}, block);
        swaps later = {lu->pivots, {block.end, steps}, block.end};
        TRY(dense_of(q)->swap_rows(q, below, later, false));
    }
    return AXEB_OK;
}

/* Across grid rows it takes them as one permutation, out of a copy. */
static axeb_status settle(const grid_lu *lu, span block) {
    const grid_factors *f = lu->factors;
    queue *q = f->a.queue;
    spread below = spread_part(f->a, (span){block.end, f->a.rows.length}, block), copy = below;
    copy.local =
        view_packed(below.local.type, below.local.rows, below.local.cols, lu->panels.whole.values);
    TRY(dense_of(q)->copy(q, copy.local, below.local));
    return mover_renumber_rows(f->mover, &below, &copy, (renumbering){f->numbers, block.end});
}

/* Swapping the numbers from the last step back leaves in each the place where its row ends up. */
static axeb_status swap_across_ranks(const grid_lu *lu) {
    const grid_factors *f = lu->factors;
    reset_numbers(f);
    for (int64_t k = divide_up(step_count(&f->a), f->block) - 1; k > 0; k--) {
        for (int64_t i = step_at(f, k).end - 1; i >= step_at(f, k).begin; i--)
            swap_numbers(f, i);
        TRY(settle(lu, step_at(f, k - 1)));
    }
    return AXEB_OK;
}

static axeb_status swap_on_the_left(const grid_lu *lu) {
    const spread *a = &lu->factors->a;
    TRY(a->shape.rows == 1 ? swap_in_place(lu) : swap_across_ranks(lu));
    return stopwatch_lap(lu->profile, a->queue, SWAP_PHASE);
}

axeb_status grid_lu_factor(grid_lu *lu) {
    const grid_factors *f = lu->factors;
    queue *q = f->a.queue;
    TRY(panel_room_prepare(&lu->panels, f));
    reset_numbers(f);
    TRY(stopwatch_lap(lu->profile, q, BEFORE_PHASES));
    TRY(run_in_lanes(q, lu->room, factor_in_lanes, lu));
    TRY(board_finish(f->board));
    return f->pivots ? swap_on_the_left(lu) : AXEB_OK;
}
