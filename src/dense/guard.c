#include "guard.h"

typedef struct findings {
    lu_findings lu;
    int32_t pivots[];
} findings;

double guard_bytes(int64_t steps) {
    return (double)sizeof(findings) + (double)steps * sizeof(int32_t);
}

axeb_status guard_init(guard *g, workspace *w, int64_t steps, bool pivoting) {
    *g = (guard){.work = w, .pivots.steps = {0, steps}, .ruling = {w->queue->message, pivoting, 0}};
    TRY(arena_take(&w->device, &g->found, 1, (size_t)guard_bytes(pivoting ? steps : 0)));
    if (pivoting)
        g->pivots.with = g->found->pivots;
    return AXEB_OK;
}

/* ---- Scans ---- */

static axeb_status find(const guard *g, view a, oddity what, int64_t *first) {
    queue *q = g->work->queue;
    if (g->lenient && what == NOT_FINITE)
        return AXEB_OK;
    return q->backend->dense->find(q, a, what, first);
}

static axeb_status find_zero_pivot(const guard *g, view lu) {
    return find(g, view_diagonal(lu), EXACTLY_ZERO, &g->found->lu.zero_pivot);
}

static axeb_status start_afresh(const guard *g) {
    queue *q = g->work->queue;
    return q->backend->dense->clear_findings(q, &g->found->lu);
}

static axeb_status import_pivots(const guard *g, axeb_pivots pivots, int64_t rows) {
    queue *q = g->work->queue;
    if (!g->pivots.with)
        return AXEB_OK;
    return q->backend->dense->import_pivots(q, pivots, rows, g->pivots, &g->found->lu.bad_pivot);
}

axeb_status guard_note_input(guard *g, view a, view b) {
    TRY(start_afresh(g));
    TRY(find(g, a, NOT_FINITE, &g->found->lu.non_finite_a));
    return find(g, b, NOT_FINITE, &g->found->lu.non_finite_b);
}

axeb_status guard_note_solve(guard *g, axeb_pivots pivots, view b) {
    TRY(start_afresh(g));
    TRY(import_pivots(g, pivots, b.rows));
    return find(g, b, NOT_FINITE, &g->found->lu.non_finite_b);
}

axeb_status guard_note_info(guard *g, view lu, int *info) {
    queue *q = g->work->queue;
    TRY(find_zero_pivot(g, lu));
    return q->backend->dense->export_info(q, &g->found->lu, info);
}

/* ---- Verdicts ---- */

static axeb_status read_findings(const guard *g, lu_findings *host) {
    queue *q = g->work->queue;
    return q->backend->copy(q, host, &g->found->lu, sizeof *host);
}

static axeb_status judge_input(guard *g, int64_t rows) {
    lu_findings found;
    TRY(read_findings(g, &found));
    return ruling_on_input(&g->ruling, found, rows);
}

axeb_status guard_input(guard *g, view a, view b) {
    TRY(guard_note_input(g, a, b));
    return judge_input(g, view_is_empty(a) ? b.rows : a.rows);
}

/* Within the leading square, elimination carries what is not finite on to the diagonal. */
axeb_status guard_factors(guard *g, view lu) {
    int64_t steps = smaller(lu.rows, lu.cols);
    view outside = lu.rows > steps ? view_rows(lu, (span){steps, lu.rows})
                                   : view_columns(lu, (span){steps, lu.cols});
    lu_findings found;
    TRY(start_afresh(g));
    TRY(find_zero_pivot(g, lu));
    TRY(find(g, view_diagonal(lu), NOT_FINITE, &g->found->lu.overflow));
    TRY(find(g, outside, NOT_FINITE, &g->found->lu.overflow));
    TRY(read_findings(g, &found));
    return ruling_on_factors(&g->ruling, found);
}

axeb_status guard_solve(guard *g, view lu, axeb_pivots pivots, view b) {
    TRY(guard_note_solve(g, pivots, b));
    if (!g->lenient)
        TRY(find_zero_pivot(g, lu));
    return judge_input(g, lu.rows);
}

axeb_status guard_solution(guard *g, view x) {
    lu_findings found;
    TRY(start_afresh(g));
    TRY(find(g, x, NOT_FINITE, &g->found->lu.overflow));
    TRY(read_findings(g, &found));
    return ruling_on_solution(&g->ruling, found, x.rows);
}

axeb_status guard_pivots(guard *g, axeb_pivots pivots, int64_t rows) {
    TRY(start_afresh(g));
    TRY(import_pivots(g, pivots, rows));
    return judge_input(g, rows);
}

/* ---- QR ---- */

/* Closes in on an entry below the diagonal, since what lies above it may be anything. */
static axeb_status search_below_diagonal(guard *g, view v, span columns) {
    int64_t top = columns.begin + 1;
    lu_findings found;
    TRY(guard_note_input(g, view_below(v, top, columns), (view){.type = v.type}));
    TRY(read_findings(g, &found));
    if (found.non_finite_a < 0)
        return AXEB_OK;
    if (span_length(columns) == 1)
        return ruling_on_entry(&g->ruling, "A", v.rows,
                               top + found.non_finite_a + columns.begin * v.rows);
    span left = span_first_half(columns, 1);
    TRY(search_below_diagonal(g, v, left));
    return search_below_diagonal(g, v, (span){left.end, columns.end});
}

axeb_status guard_reflectors(guard *g, view v, view tau, view c) {
    lu_findings found;
    if (g->lenient)
        return AXEB_OK;
    TRY(guard_note_input(g, v, c));
    TRY(find(g, tau, NOT_FINITE, &g->found->lu.overflow));
    TRY(read_findings(g, &found));
    if (found.non_finite_a >= 0)
        TRY(search_below_diagonal(g, v, (span){0, v.cols}));
    TRY(ruling_on_tau(&g->ruling, found.overflow));
    return ruling_on_entry(&g->ruling, "C", c.rows, found.non_finite_b);
}

axeb_status guard_result(guard *g, const char *name, view result, view tau) {
    lu_findings found;
    if (g->lenient)
        return AXEB_OK;
    TRY(guard_note_input(g, result, tau));
    TRY(read_findings(g, &found));
    return ruling_on_result(&g->ruling, name, larger(found.non_finite_a, found.non_finite_b));
}
