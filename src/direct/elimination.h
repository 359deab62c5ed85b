/* Orders in which a sparse LU may take a matrix's rows, and the columns that go with them. */
#ifndef AXEB_DIRECT_ELIMINATION_H
#define AXEB_DIRECT_ELIMINATION_H

#include "sparse_lu.h"

typedef struct elimination {
    int32_t *rows, *columns;
    struct fill fill;
} elimination;

typedef struct orderer {
    const sparse_lu *library;
    arena *scratch;
    const csr *a;
    const int32_t *diagonal; /* for each column, the row that it is matched with */
} orderer;

/* For pivots on the matched diagonal. */
axeb_status order_for_matched_pivots(const orderer *o, elimination *e);

/* For pivots on A's own diagonal, of which some are weak until they fill in. Every row whose
 * diagonal is not `strong` must be matched with one whose is. */
axeb_status order_for_saddle_point(const orderer *o, const bool *strong, elimination *e);

/* For partial pivoting. */
axeb_status order_for_any_pivots(const orderer *o, elimination *e);

#endif
