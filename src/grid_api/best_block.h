/* The block that suits LU on a grid. */
#ifndef AXEB_BEST_BLOCK_H
#define AXEB_BEST_BLOCK_H

#include "cyclic.h"

/* A caller's layout is judged by the first. The second is for a layout of axeb's own: it may be up
 * to an eighth narrower, to even out the ranks' work. */
int64_t best_block(grid_shape grid, int64_t rows, int64_t cols, bool on_gpu);
int64_t balanced_block(grid_shape grid, int64_t rows, int64_t cols, bool on_gpu);

#endif
