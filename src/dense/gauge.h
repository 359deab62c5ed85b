/* Norms of views, brought to the host. A NaN among the entries makes a norm NaN. */
#ifndef AXEB_GAUGE_H
#define AXEB_GAUGE_H

#include "workspace.h"

typedef struct gauge {
    queue *queue;
    line_measure *resident, *host;
    int64_t room; /* for so many lines at a time */
    const double *weights;
} gauge;

/* One that counts entry k of each line weights[k] times. They are in the queue's memory. */
static inline gauge gauge_weighted(gauge g, const double *weights) {
    g.weights = weights;
    return g;
}

/* Takes room that suits views of up to so many rows or columns, and tells how much that is. */
axeb_status gauge_init(gauge *g, workspace *w, int64_t lines);
double gauge_bytes(int64_t lines);

/* Line k, for k = 0, 1, ... in turn. It reads ahead as far as there is room. */
axeb_status gauge_line(const gauge *g, view a, bool by_rows, int64_t k, line_measure *line);

/* All of them. */
axeb_status gauge_lines(const gauge *g, view a, bool by_rows, line_measure *lines);

axeb_status gauge_norm(const gauge *g, view a, axeb_norm norm, double *result);

/* The 2-norm of each column, or of each row. */
axeb_status gauge_lengths(const gauge *g, view a, bool by_rows, double *lengths);
/* That of each column: sooner if they are few and long, but with bits that depend on the threads.
 */
axeb_status gauge_tall_lengths(const gauge *g, view a, double *lengths);

/* All that is measured of a single column. */
axeb_status gauge_column(const gauge *g, view x, line_measure *result);

#endif
