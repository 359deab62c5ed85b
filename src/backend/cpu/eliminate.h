/* ILU(0). */
#ifndef AXEB_CPU_ELIMINATE_H
#define AXEB_CPU_ELIMINATE_H

#include "tiles.h"

/* Factors values in place. Rows depend on each other as in a solve with the lower triangle, whose
 * tiles these are. Every row has a diagonal entry. */
axeb_status eliminate(queue *q, const tiling *lower, adjustment how, void *values);

#endif
