#include "fill.h"

#include <string.h>

enum { NONE = -1 };

static axeb_status take_filled(arena *memory, int32_t count, int byte, int32_t **array) {
    TRY(TAKE(memory, *array, count));
    memset(*array, byte, (size_t)count * sizeof **array);
    return AXEB_OK;
}

/* ---- Graphs ---- */

static inline bool is_present(const csr *a, int64_t p) {
    return !a->values || !value_is_zero(scalar_at(a->type, a->values, p));
}

static span entries_of(const csr *a, const int32_t *rows, int32_t k) {
    int32_t i = rows ? rows[k] : k;
    return (span){a->offsets[i], a->offsets[i + 1]};
}

/* Node k gets room for its row and its column. The column goes in at the end of that room, and
 * starts[k] is where it begins. */
static void place_columns(const csr *a, const int32_t *rows, const csr *graph, int64_t *starts) {
    memset(starts, 0, (size_t)a->rows * sizeof *starts);
    for (int64_t p = 0; p < a->nnz; p++)
        starts[a->columns[p]]++;
    graph->offsets[0] = 0;
    for (int32_t k = 0; k < a->rows; k++)
        starts[k] = graph->offsets[k + 1] =
            graph->offsets[k] + starts[k] + span_length(entries_of(a, rows, k));
    for (int32_t k = 0; k < a->rows; k++)
        for (span p = entries_of(a, rows, k); p.begin < p.end; p.begin++)
            if (is_present(a, p.begin))
                graph->columns[--starts[a->columns[p.begin]]] = k;
}

static inline void add_once(csr *graph, int32_t *seen_by, int32_t node, int32_t neighbour) {
    graph->columns[graph->nnz] = neighbour;
    graph->nnz += seen_by[neighbour] != node;
    seen_by[neighbour] = node;
}

axeb_status graph_of(arena *memory, const csr *a, const int32_t *rows, csr *graph) {
    csr g = {.rows = a->rows, .cols = a->rows};
    int64_t *starts = NULL;
    int32_t *seen_by = NULL;
    TRY(TAKE(memory, g.offsets, a->rows + 1));
    TRY(TAKE(memory, g.columns, 2 * a->nnz));
    TRY(TAKE(memory, starts, a->rows));
    TRY(take_filled(memory, a->rows, NONE, &seen_by));
    place_columns(a, rows, &g, starts);
    for (int32_t k = 0; k < a->rows; k++) {
        g.offsets[k] = g.nnz;
        seen_by[k] = k;
        for (span p = entries_of(a, rows, k); p.begin < p.end; p.begin++)
            if (is_present(a, p.begin))
                add_once(&g, seen_by, k, a->columns[p.begin]);
        for (int64_t p = starts[k]; p < g.offsets[k + 1]; p++)
            add_once(&g, seen_by, k, g.columns[p]);
    }
    g.offsets[a->rows] = g.nnz;
    arena_drop(memory, starts);
    arena_drop(memory, seen_by);
    *graph = g;
    return AXEB_OK;
}

/* The rows that share a column become a clique once the first is eliminated, so each need only be
 * joined to that one. */
axeb_status graph_of_row_overlaps(arena *memory, const csr *a, const int32_t *order, csr *graph) {
    csr stars = {.rows = a->rows, .nnz = a->nnz, .offsets = a->offsets};
    int32_t *first = NULL, *lengths = NULL;
    TRY(TAKE(memory, stars.columns, a->nnz));
    TRY(take_filled(memory, a->rows, NONE, &first));
    TRY(take_filled(memory, a->rows, 0, &lengths));
    for (int64_t p = 0; p < a->nnz; p++)
        lengths[a->columns[p]]++;
    double dense = 10 * sqrt(a->rows);
    for (int32_t k = 0; k < a->rows; k++)
        for (span p = entries_of(a, order, k); p.begin < p.end; p.begin++) {
            int32_t j = a->columns[p.begin];
            if (first[j] == NONE || lengths[j] > dense)
                first[j] = order[k];
            stars.columns[p.begin] = first[j];
        }
    return graph_of(memory, &stars, NULL, graph);
}

/* ---- The elimination tree ---- */

/* Its nodes are steps of the elimination, and n is above the roots. */
typedef struct tree {
    const csr *graph;
    int32_t *order, *step_of;
    int32_t *parents;
    int32_t *lowest; /* a subtree runs from this to its root, once it is consecutive */
    int32_t *work[4];
} tree;

static void number_steps(const tree *t) {
    for (int32_t k = 0; k < t->graph->rows; k++)
        t->step_of[t->order[k]] = k;
}

/* Liu's method: step k adopts the present roots of its earlier neighbours. */
static void find_parents(const tree *t) {
    int32_t n = t->graph->rows, *shortcuts = t->work[0];
    for (int32_t k = 0; k < n; k++) {
        t->parents[k] = shortcuts[k] = n;
        for (span p = entries_of(t->graph, t->order, k); p.begin < p.end; p.begin++)
            for (int32_t j = t->step_of[t->graph->columns[p.begin]], above; j < k; j = above) {
                above = shortcuts[j];
                shortcuts[j] = k;
                if (above == n)
                    t->parents[j] = k;
            }
    }
}

/* From the top down, each subtree takes the last steps that its parent's has left. */
static void make_subtrees_consecutive(const tree *t) {
    int32_t n = t->graph->rows;
    int32_t *sizes = t->work[0], *moved_to = t->work[1], *ends = t->work[2], *parents = t->work[3];
    memset(sizes, 0, (size_t)(n + 1) * sizeof *sizes);
    for (int32_t k = 0; k < n; k++)
        sizes[t->parents[k]] += ++sizes[k];
    moved_to[n] = ends[n] = n;
    for (int32_t k = n - 1; k >= 0; k--) {
        int32_t parent = t->parents[k], step = ends[parent] - 1;
        moved_to[k] = ends[k] = step;
        t->lowest[step] = ends[parent] -= sizes[k];
        parents[step] = moved_to[parent];
    }
    memcpy(t->parents, parents, (size_t)n * sizeof *parents);
    for (int32_t node = 0; node < n; node++)
        t->order[moved_to[t->step_of[node]]] = node;
    number_steps(t);
}

static int32_t top_of(int32_t *merged_into, int32_t k) {
    while (merged_into[k] != k)
        k = merged_into[k] = merged_into[merged_into[k]];
    return k;
}

/* Gilbert, Ng and Peyton's method. Row i of L is a subtree, so the length of a column is the sum
 * over its descendants of: 1 for each row that has a leaf there, and -1 for each row whose paths
 * join there or have ended just below. */
static fill count_columns(const tree *t) {
    int32_t n = t->graph->rows;
    int32_t *lengths = t->work[0], *last_met = t->work[1], *merged_into = t->work[2];
    for (int32_t k = 0; k <= n; k++)
        lengths[k] = 0, last_met[k] = NONE, merged_into[k] = k;
    fill total = {0};
    for (int32_t k = 0; k < n; k++) {
        lengths[k] += t->lowest[k] == k;
        for (span p = entries_of(t->graph, t->order, k); p.begin < p.end; p.begin++) {
            int32_t i = t->step_of[t->graph->columns[p.begin]], before = last_met[i];
            last_met[i] = k;
            if (i < k || before >= t->lowest[k])
                continue;
            lengths[k]++;
            if (before != NONE)
                lengths[top_of(merged_into, before)]--;
        }
        double below = lengths[k] - 1;
        total.entries += 2 * below + 1;
        total.flops += 2 * below * below + below;
        lengths[t->parents[k]] += lengths[k] - 1;
        merged_into[k] = t->parents[k];
    }
    return total;
}

axeb_status measure_fill(arena *scratch, const csr *graph, int32_t *order, fill *result) {
    tree t = {.graph = graph, .order = order};
    TRY(TAKE(scratch, t.step_of, graph->rows));
    TRY(TAKE(scratch, t.parents, graph->rows));
    TRY(TAKE(scratch, t.lowest, graph->rows));
    for (int k = 0; k < 4; k++)
        TRY(TAKE(scratch, t.work[k], graph->rows + 1));
    number_steps(&t);
    find_parents(&t);
    make_subtrees_consecutive(&t);
    *result = count_columns(&t);
    return AXEB_OK;
}
