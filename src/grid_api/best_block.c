#include "best_block.h"

#include <math.h>

#include "grid.h"

enum { SMALL_PANEL = 1 << 24 }; /* in entries */

/* A wide block makes products fast. But the last rank to finish has about a block column more than
 * its share, and a panel should take less time than the update beside it. */
int64_t best_block(grid_shape grid, int64_t rows, int64_t cols, bool on_gpu) {
    int64_t order = smaller(rows, cols), side = larger(grid.rows, grid.cols), each = order / side;
    int64_t block = 48 * larger(1, smaller(smaller(order / 1000, each / 256), 5));
    if (on_gpu)
        block = each >= 4096 ? 512 : 256;
    /* No rank holds it all, and a gathered panel is small beside a share. */
    int64_t most = larger(cols / grid_size(grid) / 4, SMALL_PANEL / larger(rows, 1));
    while (block > most)
        block /= 2;
    return larger(1, smaller(block, divide_up(larger(rows, cols), side)));
}

/* What LU of a square loses on one grid row, as a part of its time. A later column takes more work,
 * so the busiest rank has the last block or the one before. And a product passes over its target,
 * which takes as long as some more terms would. */
static double loss_with(int64_t block, int64_t order, int ranks) {
    enum { TERMS_FOR_A_PASS = 16 };
    double blocks = (double)order / (double)block, last = blocks + 1 - ceil(blocks);
    double lead = fmax((ranks - 1) * (last - 0.5), (ranks - 1) * 0.5 - last);
    return 1.5 * lead / blocks + TERMS_FOR_A_PASS / (double)block;
}

/* It stays a multiple of four, so that thrifty_block() can cut it. */
int64_t balanced_block(grid_shape grid, int64_t rows, int64_t cols, bool on_gpu) {
    enum { WIDE = 192, GRAIN = 4 };
    int64_t widest = best_block(grid, rows, cols, on_gpu), best = widest;
    if (on_gpu || grid.rows > 1 || grid.cols == 1 || rows != cols || widest < WIDE)
        return widest;
    for (int64_t block = widest; 8 * block >= 7 * widest; block -= GRAIN)
        if (loss_with(block, cols, grid.cols) < loss_with(best, cols, grid.cols))
            best = block;
    return best;
}

int64_t axeb_grid_block(const axeb_grid *grid, int64_t rows, int64_t cols, axeb_space arrays) {
    if (!grid || rows < 0 || cols < 0 || rows > INT32_MAX || cols > INT32_MAX)
        return 0;
    return balanced_block(grid->comm->shape, rows, cols, arrays == AXEB_GPU);
}
