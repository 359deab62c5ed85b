/* The leaves for AVX2 and FMA, which the build turns on for this file alone. */
#include "blas.h"
#include "leaves.h"
#include "pack_measure.h"
#include "swaps.h"

#ifdef __x86_64__

#define KERNELS "dense/leaves.inc"
#include "each_type.h"

const leaves *avx2_leaves(axeb_type type) {
    return FOR_TYPE(type, &all);
}

#endif
