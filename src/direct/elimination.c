#include "elimination.h"

#include <string.h>

#include "fill.h"

axeb_status order_for_matched_pivots(const orderer *o, elimination *e) {
    csr graph;
    e->fill = (fill){0};
    TRY(graph_of(o->scratch, o->a, o->diagonal, &graph));
    TRY(o->library->order_graph(o->scratch->heap, &graph, e->columns, &e->fill));
    if (e->fill.entries == 0)
        TRY(measure_fill(o->scratch, &graph, e->columns, &e->fill));
    for (int32_t k = 0; k < graph.rows; k++)
        e->rows[k] = o->diagonal[e->columns[k]];
    return AXEB_OK;
}

static axeb_status finish_symmetrically(const orderer *o, const csr *graph, elimination *e) {
    TRY(measure_fill(o->scratch, graph, e->rows, &e->fill));
    memcpy(e->columns, e->rows, (size_t)graph->rows * sizeof *e->rows);
    return AXEB_OK;
}

/* A weak row waits for its match, whose elimination fills its diagonal. Swapping the two instead
 * would spoil a symmetric pattern, and can cost ten times as much. */
axeb_status order_for_saddle_point(const orderer *o, const bool *strong, elimination *e) {
    enum { NOBODY = -1, GONE = -2 };
    csr graph;
    int32_t *waiting_for = NULL, *placed = e->rows;
    TRY(graph_of(o->scratch, o->a, NULL, &graph));
    TRY(o->library->order_graph(o->scratch->heap, &graph, e->columns, &e->fill));
    TRY(TAKE(o->scratch, waiting_for, graph.rows));
    for (int32_t i = 0; i < graph.rows; i++)
        waiting_for[i] = NOBODY;
    for (int32_t k = 0; k < graph.rows; k++) {
        int32_t i = e->columns[k], match = o->diagonal[i];
        if (!strong[i] && waiting_for[match] != GONE) {
            waiting_for[match] = i;
            continue;
        }
        *placed++ = i;
        if (waiting_for[i] != NOBODY)
            *placed++ = waiting_for[i];
        waiting_for[i] = GONE;
    }
    return finish_symmetrically(o, &graph, e);
}

axeb_status order_for_any_pivots(const orderer *o, elimination *e) {
    static const fill usual_part_of_bound = {0.6, 0.3};
    csr graph;
    TRY(o->library->order_rows(o->scratch->heap, o->a, e->rows));
    TRY(graph_of_row_overlaps(o->scratch, o->a, e->rows, &graph));
    TRY(finish_symmetrically(o, &graph, e));
    e->fill.entries *= usual_part_of_bound.entries, e->fill.flops *= usual_part_of_bound.flops;
    return AXEB_OK;
}
