/* Solves with sparse factors. SuperLU's own allocate, and call BLAS for the smallest blocks. */
#ifndef AXEB_DIRECT_SUPERNODAL_H
#define AXEB_DIRECT_SUPERNODAL_H

#include "sparse_lu.h"

/* x = (L U)^-1 x, or (L U)^-T x. `work` is as long as x. */
void supernodal_solve(const supernodes *f, axeb_type type, bool transposed, void *x, void *work);

#endif
