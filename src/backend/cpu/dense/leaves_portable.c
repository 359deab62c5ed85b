/* The leaves for every processor of the architecture. */
#include "hints.h"
#include "leaves.h"
#include "pack_measure.h"
#include "swaps.h"
#include "walk.h"

static bool rival_blas(void) {
    return false;
}

#define KERNELS "dense/leaves.inc"
#include "each_type.h"

const leaves *portable_leaves(axeb_type type) {
    return FOR_TYPE(type, &all);
}
