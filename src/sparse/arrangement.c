#include "arrangement.h"

#include <inttypes.h>
#include <string.h>

#include "on_host.h"

/* An old matching is kept while its scales hold the diagonal above the inverse of this, and all
 * entries below it. */
enum { DRIFT = 8 };

void arrangement_init(arrangement *g, const queue *q, const recipe *r, bool is_of_a_block) {
    *g = (arrangement){.recipe = r,
                       .is_of_a_block = is_of_a_block,
                       .host = {.heap = q->host},
                       .memory = {.heap = q->memory},
                       .passing = {.heap = q->host}};
}

void arrangement_release(arrangement *g) {
    matrix_free(&g->ordered);
    matrix_free(&g->balanced);
    arena_clear(&g->passing);
}

void arrangement_free(arrangement *g) {
    arena_clear(&g->memory);
    arena_clear(&g->host);
}

/* ---- Matching ---- */

static double size_at(const csr *a, int64_t p) {
    return scalar_size(scalar_at(a->type, a->values, p));
}

/* Of the entry that the matching puts on the diagonal of a column. */
static double matched_size(const arrangement *g, const csr *a, int32_t column) {
    int64_t p = find_entry(a, g->matching[column], column);
    return p == NO_ENTRY ? 0 : size_at(a, p);
}

static bool still_suits(const arrangement *g, const csr *a) {
    const double *by_column = g->scales.columns;
    for (int32_t k = 0; k < a->rows; k++) {
        int32_t row = g->matching[k];
        double by_row = g->scales.rows[row];
        if (matched_size(g, a, k) * by_row * by_column[k] * DRIFT < 1)
            return false;
        for (int64_t p = a->offsets[row]; p < a->offsets[row + 1]; p++)
            if (size_at(a, p) * by_row * by_column[a->columns[p]] > DRIFT)
                return false;
    }
    return true;
}

static axeb_status refuse_unmatched(const arrangement *g, const matrix *a, const csr *on_host,
                                    int32_t unmatched) {
    int32_t k = 0;
    while (k < on_host->rows - 1 && matched_size(g, on_host, k) > 0)
        k++;
    return FAIL(a->queue->message, AXEB_SINGULAR,
                "%s is structurally singular: however its rows are ordered, %d of them get no "
                "nonzero diagonal entry, such as row %" PRId64,
                g->is_of_a_block ? "one rank's block of the matrix" : "the matrix", unmatched,
                row_name(a, g->matching[k]));
}

static axeb_status match(arrangement *g, const matrix *a, const csr *on_host) {
    if (g->is_matched && still_suits(g, on_host))
        return AXEB_OK;
    int32_t *found = NULL, unmatched = 0, n = on_host->rows;
    size_t bytes = (size_t)n * sizeof *found;
    g->is_matched = false;
    TRY(TAKE(&g->passing, found, n));
    TRY(match_rows(g->host.heap, on_host, found, g->scales, &unmatched));
    if (!g->matching || memcmp(g->matching, found, bytes) != 0) {
        g->has_new_pattern = true, g->is_ordered = false;
        if (!g->matching)
            TRY(TAKE(&g->host, g->matching, n));
        memcpy(g->matching, found, bytes);
    }
    if (unmatched > 0 && !g->recipe->mends_pivots)
        return refuse_unmatched(g, a, on_host, unmatched);
    TRY(COPY_INTO(a->queue, &g->memory, g->matched_rows, found, n));
    g->is_matched = true;
    return AXEB_OK;
}

/* ---- The two steps ---- */

static axeb_status balance(arrangement *g, const matrix *a) {
    const recipe *r = g->recipe;
    csr on_host, balanced;
    TRY(bring_to_host(a, true, &g->passing, &on_host));
    if (!g->scales.rows)
        TRY(TAKE(&g->host, g->scales.rows, 2 * (int64_t)on_host.rows));
    g->scales.columns = g->scales.rows + on_host.rows;
    TRY(r->matched ? match(g, a, &on_host) : equilibrate(g->host.heap, &on_host, g->scales));

    /* Moduli that are symmetric only to rounding might get scales that are not. */
    if (r->precond == PRECOND_IC0)
        g->scales.columns = g->scales.rows;
    TRY(arrange_copy(&g->passing, &on_host, g->matching, NULL, arrangement_scales(g), &balanced));
    return matrix_init_from_host(&g->balanced, &balanced, a, g->matched_rows);
}

static axeb_status find_order(arrangement *g, const matrix *a) {
    queue *q = a->queue;
    if (!g->order)
        TRY(TAKE(&g->memory, g->order, a->csr.rows));
    if (g->recipe->ordering == ORDERING_MULTICOLOR)
        return q->backend->order_by_colour(q, &a->csr, g->order);
    csr pattern;
    int32_t *found = NULL;
    TRY(bring_to_host(a, false, &g->passing, &pattern));
    TRY(TAKE(&g->passing, found, pattern.rows));
    TRY(order_by_rcm(q->host, &pattern, found));
    return COPY_INTO(q, &g->memory, g->order, found, pattern.rows);
}

axeb_status arrangement_make(arrangement *g, const matrix *a, const matrix **b) {
    *b = a;
    if (g->recipe->matched || g->recipe->scaled) {
        TRY(balance(g, a));
        *b = a = &g->balanced;
    }
    if (g->recipe->ordering == ORDERING_NATURAL)
        return AXEB_OK;
    if (!g->is_ordered)
        TRY(find_order(g, a));
    g->is_ordered = true;
    *b = &g->ordered;
    axeb_status status = matrix_init_rearranged(&g->ordered, a, g->order, AXEB_PLAIN);
    matrix_free(&g->balanced);
    arena_clear(&g->passing);
    return status;
}
