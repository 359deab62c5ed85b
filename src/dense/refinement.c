#include "refinement.h"

enum { MOST_CORRECTIONS = 30, MOST_FRUITLESS = 2 };

double refinement_bytes(view x) {
    return 2 * packed_bytes(x) +
           fmax((double)x.cols, 1) * (sizeof(column_errors) + 2 * sizeof(double));
}

axeb_status refinement_init(refinement *r, workspace *w, view x, double aim) {
    *r = (refinement){.queue = w->queue, .aim = aim};
    TRY(workspace_take_packed(w, x, &r->best));
    TRY(workspace_take_packed(w, x, &r->latest));
    TRY(TAKE(&w->host, r->columns, x.cols));
    TRY(TAKE(&w->host, r->errors, x.cols));
    return TAKE(&w->host, r->residuals, x.cols);
}

/* A norm that overflowed would make any residual look small. */
static double within_range(double norm) {
    return norm > DBL_MAX ? DBL_MAX : norm;
}

/* The powers of two are kept apart, so that the product stays in range. */
double backward_error(double residual, double a, double x, double b) {
    if (residual <= DBL_MAX && a * x > 0x1p-500 && a * x + b < 0x1p500)
        return residual / (a * x + b); /* scalbn() is slow */
    if (!isfinite(residual) || isnan(x))
        return NAN;
    a = within_range(a), x = within_range(x), b = within_range(b);
    if (residual == 0 || a == 0 || x == 0)
        return residual == 0 ? 0 : b > 0 ? residual / b : INFINITY;
    int power = ilogb(a) + ilogb(x);
    if (b > 0 && ilogb(b) > power)
        power = ilogb(b);
    double ax = scalbn(a, -ilogb(a)) * scalbn(x, ilogb(a) - power);
    return scalbn(residual, -power) / (ax + scalbn(b, -power));
}

static axeb_status start_from_zero(refinement *r, int64_t columns) {
    queue *q = r->queue;
    r->best.cols = r->latest.cols = columns;
    r->corrections = 0, r->was_stopped = false;
    for (int64_t j = 0; j < columns; j++) {
        double b_norm = within_range(r->residuals[j]);
        r->columns[j] = (column_errors){b_norm, b_norm, .backward = b_norm > 0};
    }
    TRY(q->backend->zero(q, r->best.values, (size_t)view_bytes(r->best)));
    return q->backend->zero(q, r->latest.values, (size_t)view_bytes(r->latest));
}

typedef struct headway {
    bool halved, unfinished; /* each is true of some column's error */
} headway;

static bool is_finished(const refinement *r, const column_errors *c) {
    return c->backward <= r->aim && !c->falls_short;
}

/* Notes column j of the latest iterate, and tells whether it is the best so far. */
static bool is_better(refinement *r, int64_t j, headway *h) {
    column_errors *c = &r->columns[j];
    double before = c->backward, error = r->errors[j];
    if (is_finished(r, c) || isnan(error))
        return false;
    c->was_finite = true;
    bool gains = error < before || (error <= r->aim && !c->latest_falls_short);
    if (gains) {
        c->backward = error, c->residual = r->residuals[j];
        c->falls_short = c->latest_falls_short;
    }
    h->halved |= error <= before / 2;
    h->unfinished |= !is_finished(r, c);
    return gains;
}

/* Neighbouring columns are copied together. */
static axeb_status keep_better_columns(refinement *r, headway *h) {
    queue *q = r->queue;
    for (span run = {0, 0}; run.begin < r->best.cols; run.begin = ++run.end) {
        while (run.end < r->best.cols && is_better(r, run.end, h))
            run.end++;
        if (span_length(run) > 0)
            TRY(q->backend->dense->copy(q, view_columns(r->best, run),
                                        view_columns(r->latest, run)));
    }
    return AXEB_OK;
}

void refinement_worst(const refinement *r, double *relative_residual, double *error) {
    double most_left = 0, most_error = 0;
    for (const column_errors *c = r->columns; c < r->columns + r->best.cols; c++) {
        double left = c->residual / c->b_norm; /* NaN for a column of zeros */
        most_left = left > most_left ? left : most_left;
        most_error = c->backward > most_error ? c->backward : most_error;
    }
    *relative_residual = most_left, *error = most_error;
}

/* Of the worst column, after so many solves with the factors. */
static axeb_status tell_watcher(const refinement *r, int64_t solves) {
    watch *w = r->queue->host->watch;
    if (!w || r->best.cols == 0)
        return AXEB_OK;
    double error = 0, residual = 0;
    refinement_worst(r, &residual, &error);
    axeb_progress p = progress_in(AXEB_REFINING, share_of_descent(1, error, r->aim));
    p.iteration = solves, p.relative_residual = residual;
    return watch_tell_all(w, &p);
}

axeb_status refinement_run(refinement *r, int64_t columns, correction *correct, void *solver) {
    TRY(start_from_zero(r, columns));
    TRY(tell_watcher(r, 0));
    for (int fruitless = 0;; r->corrections++) {
        headway h = {0};
        TRY(correct(solver));
        TRY(keep_better_columns(r, &h));
        fruitless = h.halved ? 0 : fruitless + 1;
        if (!h.unfinished || fruitless == MOST_FRUITLESS || r->corrections == MOST_CORRECTIONS)
            return AXEB_OK;
        r->was_stopped = tell_watcher(r, r->corrections + 1) == AXEB_STOPPED;
        if (r->was_stopped)
            return AXEB_OK;
    }
}
