/* How much a sparse LU will fill in, found from patterns alone. */
#ifndef AXEB_DIRECT_FILL_H
#define AXEB_DIRECT_FILL_H

#include "sparse_lu.h"

/* The pattern of B + B^T without its diagonal, where row k of B is row rows[k] of `a`, or row k for
 * NULL. Zeros are left out if `a` has values. The arrays belong to `memory`, and are not sorted. */
axeb_status graph_of(arena *memory, const csr *a, const int32_t *rows, csr *graph);

/* A graph whose elimination in that order of rows fills in as that of A A^T does, which bounds an
 * LU whichever columns give the pivots. Dense columns are left out, since they are seldom chosen.
 */
axeb_status graph_of_row_overlaps(arena *memory, const csr *a, const int32_t *order, csr *graph);

/* The fill of eliminating a graph in that order. It also changes the order, but not the fill, so
 * that each subtree of the elimination is consecutive, which gives the widest supernodes. */
axeb_status measure_fill(arena *scratch, const csr *graph, int32_t *order, fill *result);

#endif
