/* Reverse Cuthill-McKee, from George and Liu's pseudo-peripheral nodes. */
#include <string.h>

#include "arrange.h"
#include "sort.h"

enum { MOST_STARTS = 6 }; /* tried in one component; two or three are usual */

typedef struct graph {
    int64_t *offsets;
    int32_t *neighbours, *degree;
    bool *is_listed;
    int64_t *children; /* room to sort one node's */
} graph;

static bool lacks_mirror(const csr *a, int32_t row, int64_t p) {
    return find_entry(a, a->columns[p], row) == NO_ENTRY;
}

static void link_nodes(graph *g, int32_t from, int32_t to) {
    g->neighbours[g->offsets[from] + g->degree[from]++] = to;
}

/* Each node has room for its row and its column, whether or not they overlap. */
static axeb_status make_graph(arena *scratch, const csr *a, graph *g) {
    size_t n = (size_t)a->rows;
    TRY(TAKE(scratch, g->offsets, (int64_t)a->rows + 1));
    TRY(TAKE(scratch, g->neighbours, 2 * a->nnz));
    TRY(TAKE(scratch, g->degree, a->rows));
    TRY(TAKE(scratch, g->is_listed, a->rows));
    TRY(TAKE(scratch, g->children, a->rows));
    memset(g->degree, 0, n * sizeof *g->degree);
    memset(g->is_listed, 0, n * sizeof *g->is_listed);

    for (int64_t p = 0; p < a->nnz; p++)
        g->degree[a->columns[p]]++;
    g->offsets[0] = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        g->offsets[i + 1] = g->offsets[i] + g->degree[i] + a->offsets[i + 1] - a->offsets[i];
        g->degree[i] = 0;
    }
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            if (a->columns[p] != i)
                link_nodes(g, i, a->columns[p]);
            if (lacks_mirror(a, i, p))
                link_nodes(g, a->columns[p], i);
        }
    return AXEB_OK;
}

/* Lists the neighbours that are not listed yet, by rising degree. Returns how many. */
static int32_t list_children(const graph *g, int32_t node, int32_t *list) {
    const int32_t *neighbours = g->neighbours + g->offsets[node];
    int32_t count = 0;
    for (int32_t k = 0; k < g->degree[node]; k++) {
        int32_t child = neighbours[k];
        if (!g->is_listed[child]) {
            g->is_listed[child] = true;
            list[count] = g->degree[child], g->children[count++] = child;
        }
    }
    sort_row(list, g->children, count);
    for (int32_t k = 0; k < count; k++)
        list[k] = (int32_t)g->children[k];
    return count;
}

typedef struct levels {
    int32_t depth, width;
    int32_t last, end; /* where the last one lies in the list */
} levels;

static levels list_from(const graph *g, int32_t start, int32_t *list) {
    list[0] = start, g->is_listed[start] = true;
    for (levels l = {1, 1, 0, 1};;) {
        int32_t count = l.end;
        for (int32_t k = l.last; k < l.end; k++)
            count += list_children(g, list[k], list + count);
        if (count == l.end)
            return l;
        l = (levels){l.depth + 1, (int32_t)larger(l.width, count - l.end), l.end, count};
    }
}

static levels list_again(const graph *g, levels old, int32_t start, int32_t *list) {
    for (int32_t k = 0; k < old.end; k++)
        g->is_listed[list[k]] = false;
    return list_from(g, start, list);
}

static int32_t loneliest_of_last_level(const graph *g, levels l, const int32_t *list) {
    int32_t node = list[l.last];
    for (int32_t k = l.last; k < l.end; k++)
        if (g->degree[list[k]] < g->degree[node])
            node = list[k];
    return node;
}

/* Starts again from the far end for as long as that gives more levels, and then takes the end that
 * gives the narrower ones. Returns the size. */
static int32_t list_component(const graph *g, int32_t start, int32_t *list) {
    levels l = list_from(g, start, list), before = {1, 1, 0, 1};
    for (int tried = 1; tried < MOST_STARTS && l.depth > before.depth; tried++) {
        before = l, start = list[0];
        l = list_again(g, l, loneliest_of_last_level(g, l, list), list);
    }
    if (l.depth == before.depth && l.width > before.width)
        list_again(g, l, start, list);
    return l.end;
}

static axeb_status find_order(arena *scratch, const csr *a, int32_t *order) {
    graph g;
    TRY(make_graph(scratch, a, &g));
    for (int32_t node = a->rows - 1, listed = 0; node >= 0; node--)
        if (!g.is_listed[node])
            listed += list_component(&g, node, order + listed);
    for (int32_t low = 0, high = a->rows - 1; low < high; low++, high--) {
        int32_t node = order[low];
        order[low] = order[high], order[high] = node;
    }
    return AXEB_OK;
}

axeb_status order_by_rcm(heap *host, const csr *a, int32_t *order) {
    arena scratch = {.heap = host};
    axeb_status status = find_order(&scratch, a, order);
    arena_clear(&scratch);
    return status;
}
