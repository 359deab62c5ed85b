#include "gauge.h"

#include <string.h>

enum { MOST_LINES = 1 << 16, ROWS_FOR_A_WAIT = 1 << 14 };

static int64_t room_for(int64_t lines) {
    return lines < 1 ? 1 : smaller(lines, MOST_LINES);
}

double gauge_bytes(int64_t lines) {
    return 2 * (double)room_for(lines) * sizeof(line_measure);
}

axeb_status gauge_init(gauge *g, workspace *w, int64_t lines) {
    *g = (gauge){.queue = w->queue, .room = room_for(lines)};
    if (is_on_gpu(w->queue))
        TRY(TAKE(&w->device, g->resident, g->room));
    return TAKE(&w->host, g->host, g->room);
}

static axeb_status read_from(const gauge *g, view a, bool by_rows, int64_t first,
                             line_measure *lines) {
    queue *q = g->queue;
    span batch = {first, smaller(first + g->room, by_rows ? a.rows : a.cols)};
    view part = by_rows ? view_rows(a, batch) : view_columns(a, batch);
    if (!is_on_gpu(q))
        return q->backend->dense->measure(q, part, by_rows, g->weights, lines);
    TRY(q->backend->dense->measure(q, part, by_rows, g->weights, g->resident));
    size_t bytes = (size_t)span_length(batch) * sizeof *lines;
    memset(lines, 0, bytes); /* new pages fault while the GPU works, and not after it */
    return q->backend->copy(q, lines, g->resident, bytes);
}

axeb_status gauge_line(const gauge *g, view a, bool by_rows, int64_t k, line_measure *line) {
    if (k % g->room == 0)
        TRY(read_from(g, a, by_rows, k, g->host));
    *line = g->host[k % g->room];
    return AXEB_OK;
}

axeb_status gauge_lines(const gauge *g, view a, bool by_rows, line_measure *lines) {
    for (int64_t k = 0; k < (by_rows ? a.rows : a.cols); k += g->room)
        TRY(read_from(g, a, by_rows, k, &lines[k]));
    return AXEB_OK;
}

axeb_status gauge_norm(const gauge *g, view a, axeb_norm norm, double *result) {
    bool by_rows = norm == AXEB_NORM_INFINITY, has_nan = false;
    double most = 0;
    squares all = {0};
    int64_t lines = view_is_empty(a) ? 0 : by_rows ? a.rows : a.cols;
    for (int64_t k = 0; k < lines; k++) {
        line_measure line;
        TRY(gauge_line(g, a, by_rows, k, &line));
        has_nan |= isnan(line.sum);
        most = fmax(most, norm == AXEB_NORM_MAX ? line.largest : line.sum);
        squares_merge(&all, line.squares);
    }
    *result = has_nan ? NAN : norm == AXEB_NORM_FROBENIUS ? squares_norm(all) : most;
    return AXEB_OK;
}

axeb_status gauge_lengths(const gauge *g, view a, bool by_rows, double *lengths) {
    const int64_t lines = by_rows ? a.rows : a.cols;
    for (int64_t first = 0; first < lines; first += g->room) {
        TRY(read_from(g, a, by_rows, first, g->host));
        for (int64_t k = 0; k < smaller(g->room, lines - first); k++)
            lengths[first + k] = isnan(g->host[k].sum) ? NAN : squares_norm(g->host[k].squares);
    }
    return AXEB_OK;
}

/* A back end shares out whole lines when it measures, but splits a vector to take its norm. */
axeb_status gauge_tall_lengths(const gauge *g, view a, double *lengths) {
    queue *q = g->queue;
    if (a.rows / ROWS_FOR_A_WAIT <= a.cols)
        return gauge_lengths(g, a, false, lengths);
    for (int64_t j = 0; j < a.cols; j++)
        TRY(q->backend->norm(q, a.type, a.rows, view_column(a, j).values, &lengths[j]));
    return AXEB_OK;
}

axeb_status gauge_column(const gauge *g, view x, line_measure *result) {
    return gauge_line(g, x, false, 0, result);
}
