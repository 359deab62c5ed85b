/* A matrix as it is factored: B(k, l) is the scaled A(rows[k], columns[l]). All is on the host. */
#ifndef AXEB_DIRECT_SCALED_H
#define AXEB_DIRECT_SCALED_H

#include "arrange.h"

/* The rows of B, or its columns. The scales are in A's numbering. */
typedef struct side {
    const int32_t *order;
    const double *scales;
} side;

/* Tells whether values have changed. */
typedef struct digest {
    uint64_t hash;
    int64_t nonzeros;
} digest;

digest digest_of(const csr *a);

/* B without its zeros, and with unsorted rows. Its arrays belong to `memory`. */
axeb_status scaled_copy(arena *memory, const csr *a, side rows, side columns, csr *b);

/* to[k] = the scaled from[order[k]], and to[order[k]] = the scaled from[k]. */
void scaled_gather(const csr *a, side s, bool conjugate, const void *from, void *to);
void scaled_scatter(const csr *a, side s, bool conjugate, const void *from, void *to);

/* The one norm of the scaled A. `sums` has room for each column's. */
double scaled_norm(const csr *a, scales by, double *sums);

/* Whether A(i, j) is nonzero, and once scaled, that part of the largest in its row. */
bool is_strong(const csr *a, scales by, int32_t i, int32_t j, double part);

/* Tries the scales that bring the diagonal near 1, and tells whether they leave nothing far above
 * it. Then they equilibrate the matrix, as they do any that is definite. */
bool equilibrate_by_diagonal(const csr *a, scales out);

#endif
