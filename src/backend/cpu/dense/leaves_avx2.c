/* The leaves for AVX2 and FMA, which the build turns on for this file alone. */
#include "hints.h"
#include "leaves.h"
#include "pack_measure.h"
#include "swaps.h"
#include "walk.h"

#ifdef __x86_64__
#include "tile_avx2.h"

/* The tiles suit the caches of AMD's Zen. With AVX-512, BLAS has twice their width. */
static bool rival_blas(void) {
    return __builtin_cpu_is("amd") && !__builtin_cpu_supports("avx512f");
}

#define KERNELS "dense/leaves.inc"
#include "each_type.h"

const leaves *avx2_leaves(axeb_type type) {
    return FOR_TYPE(type, &all);
}

#endif
