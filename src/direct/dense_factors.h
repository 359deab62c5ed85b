/* The dense LU of a sparse matrix's transpose, on any device, for vectors on the host. */
#ifndef AXEB_DIRECT_DENSE_FACTORS_H
#define AXEB_DIRECT_DENSE_FACTORS_H

#include "guard.h"

typedef struct dense_factors {
    workspace work;
    view lu, x;
    struct guard guard;
} dense_factors;

/* B is on the host. If the status is AXEB_SINGULAR, row *stuck had no pivot. Whatever it is, the
 * workspace must be freed. */
axeb_status dense_factors_create(dense_factors *f, queue *q, const csr *b, int32_t *stuck);

/* x = B^-T x, or B^-1 x if the factors are to be `transposed`. */
axeb_status dense_factors_solve(const dense_factors *f, bool transposed, void *x);

#endif
