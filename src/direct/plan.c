#include "plan.h"

#include <string.h>

#include "dense_backend.h"
#include "module.h"

/* A diagonal entry, against the largest in its row: what spares the matching, and what serves as a
 * pivot. Any other pivot spoils the order, and refinement makes up for a little growth. */
static const double strong_diagonal = 0.01, fair_pivot = 0.001;

static const forecast impossible = {INFINITY, INFINITY};

axeb_status plan_init(plan *p, queue *q, queue *cpu, const csr *a, int base, int64_t budget) {
    *p = (plan){{.heap = cpu->host}, q, cpu, a, budget, .base = base, .lone_row = -1,
                .ordered_for = -1};
    TRY(TAKE(&p->memory, p->balanced.rows, a->rows));
    TRY(TAKE(&p->memory, p->balanced.columns, a->rows));
    TRY(TAKE(&p->memory, p->matched.rows, a->rows));
    TRY(TAKE(&p->memory, p->matched.columns, a->rows));
    TRY(TAKE(&p->memory, p->chosen.columns, a->rows));
    TRY(TAKE(&p->memory, p->diagonal, a->rows));
    TRY(TAKE(&p->memory, p->order.rows, a->rows));
    TRY(TAKE(&p->memory, p->order.columns, a->rows));
    for (int32_t k = 0; k < a->rows; k++)
        p->diagonal[k] = k;
    return AXEB_OK;
}

double plan_threshold(const plan *p) {
    return p->pivots == ANY_PIVOTS ? 1 : fair_pivot;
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

static bool has_diagonal(const plan *p, scales by, double strength) {
    for (int32_t k = 0; k < p->a->rows; k++)
        if (!is_strong(p->a, by, p->diagonal[k], k, strength))
            return false;
    return true;
}

/* SuperLU may crash on a pattern without a full diagonal, so even partial pivoting needs this. */
static axeb_status choose_diagonal(plan *p, arena *scratch) {
    const csr *a = p->a;
    p->is_matched = !has_diagonal(p, p->balanced, strong_diagonal);
    if (!p->is_matched)
        return AXEB_OK;
    int32_t *best = NULL, unmatched = 0;
    TRY(TAKE(scratch, best, a->rows));
    TRY(match_rows(p->cpu->host, a, best, p->matched, &unmatched));
    if (unmatched > 0) {
        p->lone_row = find_lone_row(a, best);
    } else if (!has_diagonal(p, p->matched, strong_diagonal)) {
        memcpy(p->diagonal, best, (size_t)a->rows * sizeof *best);
        if (p->pivots != ANY_PIVOTS)
            p->ordered_for = -1;
    }
    return AXEB_OK;
}

/* Whether there are weak rows, and each is matched with a strong one. */
static bool is_saddle_point(const plan *p, const bool *strong) {
    bool has_weak = false;
    for (int32_t i = 0; i < p->a->rows; i++) {
        if (!strong[i] && !strong[p->diagonal[i]])
            return false;
        has_weak |= !strong[i];
    }
    return has_weak;
}

static axeb_status try_as_saddle_point(plan *p, const orderer *o) {
    int32_t n = p->a->rows;
    bool *strong = NULL;
    TRY(TAKE(o->scratch, strong, n));
    for (int32_t i = 0; i < n; i++)
        strong[i] = is_strong(p->a, p->balanced, i, i, strong_diagonal);
    if (!is_saddle_point(p, strong))
        return AXEB_OK;

    elimination other = {0};
    TRY(TAKE(o->scratch, other.rows, n));
    TRY(TAKE(o->scratch, other.columns, n));
    TRY(order_for_saddle_point(o, strong, &other));
    if (other.fill.flops >= p->order.fill.flops)
        return AXEB_OK;
    memcpy(p->order.rows, other.rows, (size_t)n * sizeof *other.rows);
    memcpy(p->order.columns, other.columns, (size_t)n * sizeof *other.columns);
    p->order.fill = other.fill, p->pivots = OWN_PIVOTS;
    return AXEB_OK;
}

static axeb_status choose_order(plan *p, arena *scratch) {
    orderer o = {p->library, scratch, p->a, p->diagonal};
    if (p->pivots == ANY_PIVOTS)
        return order_for_any_pivots(&o, &p->order);
    p->pivots = MATCHED_PIVOTS;
    TRY(order_for_matched_pivots(&o, &p->order));
    arena_clear(scratch);
    bool repays_another = sparse_cost(p->a, p->order.fill).seconds > 5 * seconds_to_order(p->a);
    return repays_another ? try_as_saddle_point(p, &o) : AXEB_OK;
}

/* SuperLU brings BLAS with it, which the back end knows how to load safely. */
static axeb_status load_library(plan *p) {
    static const module superlu = {"SuperLU module", "libaxeb_superlu.so", "axeb_sparse_lu",
                                   "get_perm_c"};
    const void *entries = NULL;
    TRY(p->cpu->backend->dense->prepare(p->cpu));
    TRY(module_load(superlu, p->cpu->backend, p->cpu->message, &entries));
    p->library = entries;
    return AXEB_OK;
}

static axeb_status plan_sparse(plan *p, arena *scratch, int64_t nonzeros, forecast *cost) {
    *cost = impossible;
    if (p->a->rows > LU_MOST_ROWS || p->a->nnz > LU_MOST_ENTRIES) {
        message_set(&p->why_not_sparse, "the matrix is too large for SuperLU");
        return AXEB_OK;
    }
    if (!p->library && load_library(p) != AXEB_OK) {
        p->why_not_sparse = *p->cpu->message;
        return AXEB_OK;
    }
    if (nonzeros > p->ordered_for) {
        p->ordered_for = -1;
        TRY(choose_order(p, scratch));
        p->ordered_for = nonzeros;
    }
    *cost = sparse_cost(p->a, p->order.fill);
    if (p->order.fill.entries > LU_MOST_FILL) {
        message_set(&p->why_not_sparse, "about %.2g sparse entries are too many for SuperLU",
                    p->order.fill.entries);
        *cost = impossible;
    }
    return AXEB_OK;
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

static axeb_status choose_factors(plan *p, arena *scratch, int64_t nonzeros) {
    consider(p, p->cpu, dense_cost(p->cpu, p->a), p->budget);
    if (is_on_gpu(p->queue))
        TRY(consider_gpu(p));

    /* Rounding could hide from dense factors that the pattern is singular. */
    forecast sparse = sparse_cost(p->a, (fill){.entries = (double)nonzeros});
    bool sparse_may_win = seconds_to_order(p->a) + sparse.seconds < p->cost.seconds;
    if (sparse_may_win || !has_diagonal(p, p->balanced, 0))
        TRY(choose_diagonal(p, scratch));
    if (p->lone_row >= 0) {
        p->cost = (forecast){0, 0};
    } else if (sparse_may_win) {
        TRY(plan_sparse(p, scratch, nonzeros, &sparse));
        consider(p, NULL, sparse, p->budget);
    }
    return AXEB_OK;
}

/* A pivot from a dense column would spread its row over all the others, so such a column is made to
 * look small. The growth that this allows is left to refinement. */
static void choose_scales(plan *p) {
    const csr *a = p->a;
    bool keeps_to_diagonal = !p->dense_on && p->pivots != ANY_PIVOTS;
    scales by = keeps_to_diagonal && p->is_matched && p->pivots == MATCHED_PIVOTS ? p->matched
                                                                                  : p->balanced;
    double dense = 10 * sqrt(a->rows), shrunk = type_is_single(a->type) ? 0x1p-6 : 0x1p-20;
    double *columns = memset(p->chosen.columns, 0, (size_t)a->rows * sizeof *columns);
    for (int64_t k = 0; keeps_to_diagonal && k < a->nnz; k++)
        columns[a->columns[k]]++;
    for (int32_t j = 0; j < a->rows; j++) {
        bool shrinks = columns[j] > dense && shrunk * by.columns[j] >= DBL_MIN;
        columns[j] = shrinks ? shrunk * by.columns[j] : by.columns[j];
    }
    p->chosen.rows = by.rows;
}

axeb_status plan_update(plan *p, int64_t nonzeros) {
    p->cost = impossible, p->lone_row = -1, p->why_not_sparse.text[0] = '\0';
    if (!equilibrate_by_diagonal(p->a, p->balanced))
        TRY(equilibrate(p->cpu->host, p->a, p->balanced));
    arena scratch = {.heap = p->cpu->host};
    axeb_status status = choose_factors(p, &scratch, nonzeros);
    arena_clear(&scratch);
    if (status == AXEB_OK)
        choose_scales(p);
    return status;
}

void plan_harden(plan *p) {
    p->pivots = ANY_PIVOTS, p->ordered_for = -1;
}

axeb_status plan_check(const plan *p) {
    message *m = p->queue->message;
    double needed = 1e-6 * p->cost.bytes, allowed = 1e-6 * (double)p->budget;
    if (p->lone_row >= 0)
        return FAIL(m, AXEB_SINGULAR,
                    "the matrix is singular: its nonzeros leave no column for row %d",
                    p->lone_row + p->base);
    if (isfinite(p->cost.seconds))
        return AXEB_OK;
    if (p->why_not_sparse.text[0])
        return FAIL(m, AXEB_OUT_OF_MEMORY,
                    "dense factors need %.4g MB and may take %.4g MB, and %s", needed, allowed,
                    p->why_not_sparse.text);
    return FAIL(m, AXEB_OUT_OF_MEMORY, "the factors need about %.4g MB, and may take %.4g MB",
                needed, allowed);
}
