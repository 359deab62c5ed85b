/* Single passes over a view, which need no BLAS. */
#include <string.h>

#include "entries.h"
#include "leaves.h"
#include "lines.h"
#include "team.h"

typedef struct pass {
    view a, from;
    oddity what;
    const leaves *leaf;
    bool by_rows;
    const double *weights;
    line_measure *lines;
} pass;

#define KERNELS "dense/passes.inc"
#include "each_type.h"

/* Over entries, counted down the columns, so that one long column is shared too. */
static void copy_entries(const void *job, span entries, tally *found) {
    (void)found;
    const pass *p = job;
    for (int64_t k = entries.begin, length = 0; k < entries.end; k += length) {
        int64_t i = k % p->a.rows, j = k / p->a.rows;
        length = smaller(p->a.rows - i, entries.end - k);
        memcpy(view_part(p->a, i, j, length, 1).values, view_part(p->from, i, j, length, 1).values,
               (size_t)length * type_size(p->a.type));
    }
}

static tally share(queue *q, int64_t items, kernel *run, pass p) {
    return team_share(q, items, p.a.rows * p.a.cols, run, &p);
}

axeb_status cpu_copy_view(queue *q, view to, view from) {
    if (has_no_gaps(to) && has_no_gaps(from))
        to = as_one_column(to), from = as_one_column(from);
    share(q, to.rows * to.cols, copy_entries, (pass){to, .from = from});
    return AXEB_OK;
}

axeb_status cpu_keep_signs(queue *q, view a) {
    share(q, a.cols, FOR_TYPE(a.type, keep_signs), (pass){.a = a});
    return AXEB_OK;
}

axeb_status cpu_clear_findings(queue *q, lu_findings *found) {
    (void)q;
    *found = (lu_findings){-1, -1, -1, -1, -1};
    return AXEB_OK;
}

axeb_status cpu_find(queue *q, view a, oddity what, int64_t *first) {
    if (view_is_empty(a))
        return AXEB_OK;
    tally found = share(q, a.cols, FOR_TYPE(a.type, find),
                        (pass){a, .what = what, .leaf = leaves_for(q, a.type)});
    if (found.first[0] < (*first < 0 ? NOWHERE : *first))
        *first = found.first[0];
    return AXEB_OK;
}

static void measure_lines(const void *job, span lines, tally *found) {
    (void)found;
    const pass *p = job;
    p->leaf->measure((p->by_rows ? view_rows : view_columns)(p->a, lines), p->by_rows, p->weights,
                     p->lines + lines.begin);
}

axeb_status cpu_measure(queue *q, view a, bool by_rows, const double *weights,
                        line_measure *lines) {
    if ((by_rows ? a.rows : a.cols) > 0)
        share(q, by_rows ? a.rows : a.cols, measure_lines,
              (pass){a, .leaf = leaves_for(q, a.type), by_rows, weights, lines});
    return AXEB_OK;
}
