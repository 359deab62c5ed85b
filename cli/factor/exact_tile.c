#include "exact_tile.h"

#ifdef __x86_64__
#define FOR_EACH_CPU __attribute__((target_clones("fma", "default")))
#else
#define FOR_EACH_CPU
#endif

typedef double pack __attribute__((vector_size(32), aligned(8)));

/* The sums of a block fill 12 registers. */
enum { LANES = 4, PACKS = 3, BLOCK_COLS = 4 };

FOR_EACH_CPU static void split(slab *s, int depth, int cols) {
    const double shift = 0x1.8p26;
    for (int k = 0; k < depth; k++)
        for (int i = 0; i < cols; i++) {
            s->coarse[k][i] = (s->whole[k][i] + shift) - shift;
            s->rest[k][i] = s->whole[k][i] - s->coarse[k][i];
        }
}

FOR_EACH_CPU static void add_block(double *to, const double *x, const double *y, int depth) {
    pack sums[BLOCK_COLS][PACKS] = {0};
    for (int k = 0; k < depth; k++, x += TILE, y += TILE)
        for (int j = 0; j < BLOCK_COLS; j++)
            for (int i = 0; i < PACKS; i++)
                sums[j][i] += ((const pack *)x)[i] * y[j];
    for (int j = 0; j < BLOCK_COLS; j++, to += TILE)
        for (int i = 0; i < PACKS; i++)
            ((pack *)to)[i] += sums[j][i];
}

void tile_add(tile *t, slab *x, slab *y, int depth) {
    split(x, depth, t->rows);
    split(y, depth, t->cols);
    for (int i = 0; i < t->rows; i += PACKS * LANES)
        for (int j = 0; j < t->cols; j += BLOCK_COLS) {
            add_block(&t->coarse[j][i], &x->coarse[0][i], &y->coarse[0][j], depth);
            add_block(&t->rest[j][i], &x->coarse[0][i], &y->rest[0][j], depth);
            add_block(&t->rest[j][i], &x->rest[0][i], &y->whole[0][j], depth);
        }
}

void tile_merge(tile *t, const tile *part) {
    for (int j = 0; j < t->cols; j++)
        for (int i = 0; i < t->rows; i++) {
            t->coarse[j][i] += part->coarse[j][i];
            t->rest[j][i] += part->rest[j][i];
        }
}
