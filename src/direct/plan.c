#include "plan.h"

#include <string.h>

#include "dense_backend.h"
#include "module.h"

/* A diagonal entry, against the largest in its row: what spares the matching, and what serves as a
 * pivot. Any other pivot spoils the order, and refinement makes up for a little growth. */
static const double strong_diagonal = 0.01, fair_pivot = 0.001;

static const forecast impossible = {INFINITY, INFINITY};

static void count_up(int32_t *order, int32_t n) {
    for (int32_t k = 0; k < n; k++)
        order[k] = k;
}

axeb_status plan_init(plan *p, queue *q, queue *cpu, const csr *a, int64_t budget) {
    *p = (plan){{.heap = cpu->host}, q, cpu, a, budget, .lone_row = -1, .ordered_for = -1};
    TRY(TAKE(&p->memory, p->balanced.rows, a->rows));
    TRY(TAKE(&p->memory, p->balanced.columns, a->rows));
    TRY(TAKE(&p->memory, p->matched.rows, a->rows));
    TRY(TAKE(&p->memory, p->matched.columns, a->rows));
    TRY(TAKE(&p->memory, p->diagonal, a->rows));
    TRY(TAKE(&p->memory, p->rows, a->rows));
    TRY(TAKE(&p->memory, p->columns, a->rows));
    count_up(p->diagonal, a->rows);
    return AXEB_OK;
}

double plan_threshold(const plan *p) {
    return p->pivots_freely ? 1 : fair_pivot;
}

/* ---- Sparse factors ---- */

/* The rows that found no column have taken places where they have no entry. */
static int32_t find_lone_row(const csr *a, const int32_t *diagonal) {
    for (int32_t k = 0; k < a->rows; k++) {
        int64_t p = find_entry(a, diagonal[k], k);
        if (p == NO_ENTRY || value_is_zero(scalar_at(a->type, a->values, p)))
            return diagonal[k];
    }
    return -1;
}

static axeb_status choose_diagonal(plan *p, arena *scratch) {
    const csr *a = p->a;
    p->is_matched = !has_strong_diagonal(a, p->diagonal, p->balanced, strong_diagonal);
    if (!p->is_matched)
        return AXEB_OK;
    int32_t *best = NULL, unmatched = 0;
    TRY(TAKE(scratch, best, a->rows));
    TRY(match_rows(p->cpu->host, a, best, p->matched, &unmatched));
    if (unmatched > 0) {
        p->lone_row = find_lone_row(a, best);
    } else if (!has_strong_diagonal(a, p->diagonal, p->matched, strong_diagonal)) {
        memcpy(p->diagonal, best, (size_t)a->rows * sizeof *best);
        if (!p->pivots_freely)
            p->ordered_for = -1;
    }
    return AXEB_OK;
}

static axeb_status order_for_diagonal_pivots(plan *p, arena *scratch) {
    csr graph;
    TRY(graph_of(scratch, p->a, p->diagonal, &graph));
    TRY(p->library->order_graph(p->cpu->host, &graph, p->columns));
    TRY(measure_fill(scratch, &graph, p->columns, &p->fill));
    for (int32_t k = 0; k < graph.rows; k++)
        p->rows[k] = p->diagonal[p->columns[k]];
    return AXEB_OK;
}

/* Real pivots fill in much less than the bound allows. */
static axeb_status order_for_any_pivots(plan *p, arena *scratch) {
    csr graph;
    TRY(p->library->order_rows(p->cpu->host, p->a, p->rows));
    TRY(graph_of_row_overlaps(scratch, p->a, p->rows, &graph));
    TRY(measure_fill(scratch, &graph, p->rows, &p->fill));
    memcpy(p->columns, p->rows, (size_t)graph.rows * sizeof *p->rows);
    p->fill = (fill){0.6 * p->fill.entries, 0.3 * p->fill.flops};
    return AXEB_OK;
}

static axeb_status arrange(plan *p, arena *scratch, int64_t nonzeros) {
    TRY(choose_diagonal(p, scratch));
    if (p->lone_row >= 0 || nonzeros <= p->ordered_for)
        return AXEB_OK;
    p->ordered_for = -1;
    TRY((p->pivots_freely ? order_for_any_pivots : order_for_diagonal_pivots)(p, scratch));
    p->ordered_for = nonzeros;
    return AXEB_OK;
}

static bool load_library(plan *p) {
    static const module superlu = {"SuperLU module", "libaxeb_superlu.so", "axeb_sparse_lu"};
    const void *entries = p->library;
    if (!entries && module_load(superlu, p->cpu->backend, &p->no_library, &entries) == AXEB_OK)
        p->library = entries;
    return p->library != NULL;
}

/* SuperLU brings BLAS with it, which the back end knows how to load safely. */
static axeb_status plan_sparse(plan *p, int64_t nonzeros, forecast *cost) {
    *cost = impossible;
    if (p->a->rows > LU_MOST_ROWS || p->a->nnz > LU_MOST_ENTRIES) {
        message_set(&p->no_library, "the matrix is too large for SuperLU");
        return AXEB_OK;
    }
    TRY(p->cpu->backend->dense->prepare(p->cpu));
    if (!load_library(p))
        return AXEB_OK;
    arena scratch = {.heap = p->cpu->host};
    axeb_status status = arrange(p, &scratch, nonzeros);
    arena_clear(&scratch);
    *cost = p->lone_row >= 0 ? (forecast){0, 0} : sparse_cost(p->a, p->fill);
    if (p->lone_row < 0 && p->fill.entries > LU_MOST_FILL) {
        message_set(&p->no_library, "about %.2g sparse entries are too many for SuperLU",
                    p->fill.entries);
        *cost = impossible;
    }
    return status;
}

/* ---- The choice ---- */

/* Of ways that do not fit, it keeps the smallest, for the message. */
static void consider(plan *p, queue *dense_on, forecast cost, int64_t room) {
    if (cost.bytes > (double)room)
        cost.seconds = INFINITY;
    if (cost.seconds < p->cost.seconds || (isinf(p->cost.seconds) && cost.bytes < p->cost.bytes))
        p->cost = cost, p->dense_on = dense_on;
}

static axeb_status consider_gpu(plan *p) {
    forecast cost = dense_cost(p->queue, p->a);
    int64_t room = 0;
    if (cost.seconds >= p->cost.seconds)
        return AXEB_OK;
    TRY(p->queue->backend->dense->free_memory(p->queue, &room));
    consider(p, p->queue, cost, smaller(room, p->budget));
    return AXEB_OK;
}

axeb_status plan_update(plan *p, int64_t nonzeros) {
    p->cost = impossible, p->lone_row = -1, p->no_library.text[0] = '\0';
    TRY(equilibrate(p->cpu->host, p->a, p->balanced));
    consider(p, p->cpu, dense_cost(p->cpu, p->a), p->budget);
    if (is_on_gpu(p->queue))
        TRY(consider_gpu(p));

    forecast sparse = sparse_cost(p->a, (fill){.entries = (double)nonzeros});
    if (p->a->rows == 0 || p->cost.seconds < seconds_to_order(p->a) + sparse.seconds)
        return AXEB_OK;
    TRY(plan_sparse(p, nonzeros, &sparse));
    consider(p, NULL, sparse, p->budget);
    return AXEB_OK;
}

void plan_harden(plan *p) {
    p->pivots_freely = true, p->ordered_for = -1;
}

axeb_status plan_check(const plan *p) {
    message *m = p->queue->message;
    double needed = 1e-6 * p->cost.bytes, allowed = 1e-6 * (double)p->budget;
    if (p->lone_row >= 0)
        return FAIL(m, AXEB_SINGULAR,
                    "the matrix is singular: its nonzeros leave no column for row %d",
                    p->lone_row + 1);
    if (isfinite(p->cost.seconds))
        return AXEB_OK;
    if (p->no_library.text[0])
        return FAIL(m, AXEB_OUT_OF_MEMORY,
                    "dense factors need %.4g MB and may take %.4g MB, and %s", needed, allowed,
                    p->no_library.text);
    return FAIL(m, AXEB_OUT_OF_MEMORY, "the factors need about %.4g MB, and may take %.4g MB",
                needed, allowed);
}
