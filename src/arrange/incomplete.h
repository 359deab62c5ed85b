/* Incomplete factors that have more entries than A, made in host memory. L and U share one sorted
 * matrix, without the ones of L, and every row has a diagonal entry. Its arrays belong to `memory`,
 * whatever the result. */
#ifndef AXEB_INCOMPLETE_H
#define AXEB_INCOMPLETE_H

#include "arena.h"
#include "sparse_rows.h"

/* The pattern of ILU(level). If that has over `most` entries, lu->rows says how many rows fit. */
axeb_status fill_by_level(arena *memory, const csr *a, int64_t level, int64_t most, csr *lu);

/* Writes a's values on a pattern that includes a's, and zeros in the other places. */
void spread_values(const csr *a, const csr *wider);

typedef struct threshold_rule {
    double tolerance; /* of an entry, beside the largest in its row of A */
    int64_t most;     /* entries, which is at least the number of rows */
    bool mends;       /* any pivot that vanishes is replaced, even if nothing was dropped */
} threshold_rule;

/* ILUT. It swaps columns to avoid small pivots, and gives their order.
 * A row with a zero pivot or an overflow ends the elimination: it stays as it is, and the rows
 * after it are those of the identity. */
axeb_status factor_by_threshold(arena *memory, const csr *a, threshold_rule rule, int32_t *columns,
                                csr *lu);

#endif
