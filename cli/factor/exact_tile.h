/* A tile of a product X^T Y, summed with next to no error if no column of X or Y is longer than 1.
 *
 * Each entry is split into a multiple of 2^-26 and a rest. Products of the former are multiples of
 * 2^-52, and by Cauchy and Schwarz every sum of them is below 2, so all those sums are exact. Only
 * the terms with a rest are rounded, and they are tiny. */
#ifndef CLI_EXACT_TILE_H
#define CLI_EXACT_TILE_H

#include <stdint.h>

enum { TILE = 48, DEPTH = 48 };

/* Up to DEPTH rows of TILE columns of X or Y. */
typedef struct slab {
    _Alignas(32) double whole[DEPTH][TILE], coarse[DEPTH][TILE], rest[DEPTH][TILE];
} slab;

/* Entry (i, j) is coarse[j][i] + rest[j][i]. */
typedef struct tile {
    int64_t row, col; /* of its first entry in the product */
    int rows, cols;   /* up to TILE */
    double coarse[TILE][TILE], rest[TILE][TILE];
} tile;

/* Splits the first `depth` rows of x->whole and y->whole, and adds their products to the tile. */
void tile_add(tile *t, slab *x, slab *y, int depth);

void tile_merge(tile *t, const tile *part);

#endif
