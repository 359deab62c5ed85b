#ifndef AXEB_CPU_TRIANGLE_H
#define AXEB_CPU_TRIANGLE_H

#include "leaves.h"

/* All of update() but its last product, on the calling thread. */
void swap_and_solve(const leaves *leaf, view l, view b, swaps s);

#endif
