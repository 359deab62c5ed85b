#include "lu.h"

#include "flops.h"
#include "look_ahead.h"
#include "pacer.h"

enum { SETTLING_INTERVAL = 256 };

typedef struct factoring {
    const dense_backend *dense;
    view a;
    int32_t *pivots;
    int64_t steps;
    lu_settings settings;
    int64_t settled; /* the columns before this have had the swaps of the steps before it */
    int64_t upright; /* the square from this row and column on is stored transposed */
} factoring;

typedef struct panel {
    const factoring *of;
    span columns;
    lu_plan plan;
} panel;

/* It is empty once the diagonal has ended. */
static panel panel_at(const factoring *f, const queue *q, int64_t k) {
    lu_plan plan = f->dense->plan(q, f->a.type, f->a.rows - k, f->a.cols - k);
    int64_t width = plan.panel_width;
    if (f->settings.block)
        width = f->settings.block;
    else if (plan.first_width)
        width = smaller(width, plan.first_width + k);
    return (panel){f, {k, k + smaller(width, f->steps - k)}, plan};
}

static swaps swaps_of(const factoring *f, span steps) {
    return (swaps){f->pivots, steps, steps.begin};
}

static axeb_status swap_rows(const factoring *f, span steps, span columns, queue *q) {
    TRY(f->dense->swap_rows(q, view_below(f->a, steps.begin, columns), swaps_of(f, steps), false));
    return stopwatch_lap(f->settings.profile, q, SWAP_PHASE);
}

static axeb_status eliminate(const factoring *f, span factored, span columns, swaps s, queue *q) {
    view l = view_below(f->a, factored.begin, factored);
    view b = view_below(f->a, factored.begin, columns);
    return columns.end > f->upright ? f->dense->update_transposed(q, l, b, s)
                                    : f->dense->update(q, l, b, s);
}

/* Recursion turns most of a panel's work into matrix products. */
static axeb_status factor_part(const panel *p, span part, queue *q) {
    const factoring *f = p->of;
    int64_t strips = divide_up(span_length(part), p->plan.strip_width);
    if (strips == 1) {
        span within = {part.begin - p->columns.begin, part.end - p->columns.begin};
        return f->dense->factor_strip(q, view_below(f->a, part.begin, p->columns), within,
                                      swaps_of(f, part));
    }
    int64_t middle = part.begin + strips / 2 * p->plan.strip_width;
    span left = {part.begin, middle}, right = {middle, part.end};
    TRY(factor_part(p, left, q));
    TRY(eliminate(f, left, right, (swaps){0}, q));
    return factor_part(p, right, q);
}

static axeb_status factor_panel(const panel *p, queue *q) {
    TRY(factor_part(p, p->columns, q));
    return stopwatch_lap(p->of->settings.profile, q, PANEL_PHASE);
}

static axeb_status update(const void *factored, span columns, queue *q) {
    const panel *p = factored;
    const factoring *f = p->of;
    if (!f->settings.profile)
        return eliminate(f, p->columns, columns, swaps_of(f, p->columns), q);
    TRY(swap_rows(f, p->columns, columns, q));
    TRY(eliminate(f, p->columns, columns, (swaps){0}, q));
    return stopwatch_lap(f->settings.profile, q, UPDATE_PHASE);
}

/* Nothing reads the columns left of a panel again, so their swaps can be put off. Made together,
 * they then find each column in the cache. */
static axeb_status settle_left_of(factoring *f, const panel *p, queue *q) {
    int64_t end = p->columns.end;
    TRY(swap_rows(f, (span){f->settled, end}, (span){0, f->settled}, q));
    while (f->settled < p->columns.begin) {
        span earlier = panel_at(f, q, f->settled).columns;
        TRY(swap_rows(f, (span){earlier.end, end}, earlier, q));
        f->settled = earlier.end;
    }
    f->settled = end;
    return AXEB_OK;
}

/* Swaps cost least if they touch much of each column. What is left for the very end overlaps
 * nothing, so it should be one panel's swaps. */
static bool is_time_to_settle(const factoring *f, const panel *p, const panel *next) {
    if (!f->pivots || !p->plan.panel_bound)
        return f->pivots && p->columns.end == f->steps;
    int64_t interval = larger(SETTLING_INTERVAL, (f->a.rows - p->columns.end) / 2);
    return p->columns.end - f->settled >= interval || next->columns.end == f->steps;
}

/* Leaves what lies beyond a panel transposed, if that pays, and all else upright. */
static axeb_status transpose_beyond(factoring *f, const panel *p, queue *bulk) {
    bool may =
        bulk && f->pivots && f->a.rows == f->a.cols && !f->settings.block && !f->settings.profile;
    int64_t was = f->upright;
    f->upright = may && p->plan.transposing_pays ? p->columns.end : f->a.cols;
    span border = {smaller(was, f->upright), larger(was, f->upright)};
    if (span_length(border) == 0)
        return AXEB_OK;
    return f->dense->transpose_border(bulk, view_from_diagonal(f->a, border.begin),
                                      span_length(border));
}

/* Right-looking LU. Without a bulk lane, all goes to the urgent one. */
static axeb_status factor_in_lanes(void *argument, queue *const lanes[LANES]) {
    factoring *f = argument;
    queue *urgent = lanes[URGENT];
    pacer pace = {f->settings.watch, .flops = factor_flops(f->a)};
    bool bulk_is_busy = false;
    for (panel p = panel_at(f, urgent, 0), next; p.columns.begin < f->steps; p = next) {
        next = panel_at(f, urgent, p.columns.end);
        TRY(transpose_beyond(f, &next, lanes[BULK]));
        TRY(factor_panel(&p, urgent));
        if (bulk_is_busy || f->upright < f->a.cols)
            TRY(f->dense->follow(urgent, lanes[BULK]));
        TRY(pacer_step(&pace, urgent, factor_flops(view_from_diagonal(f->a, p.columns.begin))));
        bulk_is_busy = lanes[BULK] && !p.plan.no_look_ahead;
        if (bulk_is_busy)
            TRY(update_ahead(update, &p, p.plan.panel_bound, next.columns, f->a.cols, lanes));
        else
            TRY(update(&p, (span){p.columns.end, f->a.cols}, urgent));

        if (!is_time_to_settle(f, &p, &next))
            continue;
        if (lanes[IDLE])
            TRY(f->dense->follow(lanes[IDLE], urgent));
        TRY(settle_left_of(f, &p, lanes[IDLE] ? lanes[IDLE] : urgent));
    }
    return AXEB_OK;
}

static factoring factoring_of(const queue *q, view a, int32_t *pivots, lu_settings settings) {
    return (factoring){q->backend->dense,       a,        pivots,
                       smaller(a.rows, a.cols), settings, .upright = a.cols};
}

axeb_status lu_factor(queue *q, view a, int32_t *pivots, lu_settings settings) {
    factoring f = factoring_of(q, a, pivots, settings);
    TRY(stopwatch_lap(settings.profile, q, BEFORE_PHASES));
    if (settings.room.bytes == 0 && panel_at(&f, q, 0).plan.no_look_ahead)
        return factor_in_lanes(&f, (queue *[LANES]){[URGENT] = q});
    return overlap_in(q, settings.room, factor_in_lanes, &f);
}

axeb_status lu_factor_panel(queue *q, view a, int32_t *pivots) {
    factoring f = factoring_of(q, a, pivots, (lu_settings){.block = a.cols});
    panel p = panel_at(&f, q, 0);
    return factor_panel(&p, q);
}

axeb_status lu_solve(queue *q, axeb_op op, view lu, int32_t *pivots, view b) {
    const dense_backend *dense = q->backend->dense;
    swaps all = {pivots, {0, lu.rows}, 0};
    if (op == AXEB_PLAIN) {
        TRY(dense->swap_rows(q, b, all, false));
        TRY(dense->solve_triangle(q, lu, AXEB_UNIT_LOWER, op, b));
        return dense->solve_triangle(q, lu, AXEB_UPPER, op, b);
    }
    TRY(dense->solve_triangle(q, lu, AXEB_UPPER, op, b));
    TRY(dense->solve_triangle(q, lu, AXEB_UNIT_LOWER, op, b));
    return dense->swap_rows(q, b, all, true);
}
