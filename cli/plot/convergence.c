#include "convergence.h"

#include <math.h>

static bool share_a_stretch(const curve *k, int i, int j) {
    const point *p = &k->points[i], *q = &k->points[j];
    return p->attempt == q->attempt && p->iteration / k->stride == q->iteration / k->stride;
}

static void keep_extremes(curve *k) {
    point *points = k->points;
    int kept = 0;
    for (int first = 0, end = 0; first < k->count; first = end) {
        int least = first, most = first;
        for (; end < k->count && share_a_stretch(k, first, end); end++) {
            least = points[end].residual < points[least].residual ? end : least;
            most = points[end].residual > points[most].residual ? end : most;
        }
        bool opens = kept == 0 || points[kept - 1].attempt != points[first].attempt;
        bool closes = end == k->count || points[end].attempt != points[first].attempt;
        for (int i = first; i < end; i++)
            if (i == least || i == most || (opens && i == first) || (closes && i == end - 1))
                points[kept++] = points[i];
    }
    k->count = kept;
}

static void thin(curve *k) {
    for (keep_extremes(k); k->count > DRAWN_POINTS; keep_extremes(k))
        k->stride *= 2;
}

static void end_curve(convergence *v) {
    if (v->curve_count == 0)
        return;
    curve *latest = &v->curves[v->curve_count - 1], *shortest = latest;
    if (latest->count == 0) {
        v->curve_count--;
        return;
    }
    if (latest->stride > 1 || latest->count > DRAWN_POINTS)
        thin(latest);
    if (v->curve_count <= MOST_CURVES)
        return;
    for (curve *k = v->curves; k < latest; k++)
        shortest = last_iteration(k) < last_iteration(shortest) ? k : shortest;
    if (shortest != latest)
        *shortest = *latest;
    v->curve_count--;
}

static void start_curve(convergence *v) {
    end_curve(v);
    curve *k = &v->curves[v->curve_count++];
    k->count = 0, k->stride = 1;
    v->columns++;
}

void convergence_note(void *record, const axeb_progress *p) {
    convergence *v = record;
    if (p->attempt == 0)
        return;
    /* Ranks solve each column in a call of its own, so only the iteration tells of a new one. */
    bool starts_column =
        v->columns == 0 || p->column != v->latest.column || p->iteration < v->latest.iteration;
    bool moves_on = starts_column ? v->columns == 0 : p->attempt != v->latest.attempt;
    if (starts_column)
        start_curve(v);
    if (moves_on && v->attempt_count < MOST_ATTEMPTS)
        v->attempts[v->attempt_count++] = (attempt){p->method, p->precond, false};
    v->latest = *p;
    if ((p->stage != AXEB_ITERATING && p->stage != AXEB_REFINING) ||
        !isfinite(p->relative_residual))
        return;

    curve *k = &v->curves[v->curve_count - 1];
    if (k->count == MOST_POINTS)
        thin(k);
    k->tolerance = p->tolerance;
    k->points[k->count++] = (point){p->iteration, p->relative_residual, v->attempt_count - 1};
    v->attempts[v->attempt_count - 1].has_begun = true;
}

void convergence_finish(convergence *v) {
    end_curve(v);
}
