/* Scalings, matchings and orderings of a square matrix in host memory, of any type. Work space
 * comes from `host`. An order lists, for each position, the row or column that goes there. */
#ifndef AXEB_ARRANGE_H
#define AXEB_ARRANGE_H

#include "arena.h"
#include "sparse_rows.h"

/* Entry (i, j) is to be multiplied by rows[i] columns[j]. All are powers of two, so that scaling
 * rounds nothing, and they are normal numbers of the matrix's type. */
typedef struct scales {
    double *rows, *columns;
} scales;

/* Brings the largest entry of each row and column near 1. If the moduli of `a` are symmetric, the
 * two scales are equal. */
axeb_status equilibrate(heap *host, const csr *a, scales out);

/* Finds the order of rows that gives the diagonal the largest product, and scales that bring that
 * diagonal near 1 and nothing far above it. Stored zeros count as absent. *unmatched rows find no
 * column, and take the places that are left: the matrix is singular unless there are none.
 * If it is, or the type cannot hold those scales, they are equilibrate()'s. A diagonal that is as
 * good as any other stays. */
axeb_status match_rows(heap *host, const csr *a, int32_t *order, scales out, int32_t *unmatched);

/* The columns that hold the largest entry of some row, or the first of several. If all do, those
 * entries are the best matching. */
axeb_status count_peak_columns(heap *host, const csr *a, int32_t *count);

/* Reverse Cuthill-McKee, on the pattern of A + A^T. Values are not read. */
axeb_status order_by_rcm(heap *host, const csr *a, int32_t *order);

/* The most rows in one level of a breadth-first search that goes from rows to their columns and on
 * to those columns' rows, but not through dense ones. However rows and columns are ordered, it is
 * about a mesh's cross-section, and much of a random pattern. Values are not read. */
axeb_status measure_front(heap *host, const csr *a, int32_t *width);

/* B(k, l) = the scaled A(rows[k], columns[l]), with sorted rows and `lower` set. NULL stands for
 * the identity, or for no scale. B's arrays belong to `memory`. */
axeb_status arrange_copy(arena *memory, const csr *a, const int32_t *rows, const int32_t *columns,
                         scales by, csr *b);

#endif
