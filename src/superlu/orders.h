/* The orderings of sparse_lu.h. */
#ifndef AXEB_SUPERLU_ORDERS_H
#define AXEB_SUPERLU_ORDERS_H

#include "sparse_lu.h"

axeb_status order_graph(heap *host, const csr *graph, int32_t *order, fill *result);
axeb_status order_rows(heap *host, const csr *a, int32_t *order);

axeb_status narrow_offsets(arena *memory, const csr *a, int **offsets);

#endif
