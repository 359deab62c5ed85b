/* The ends of the recursions, where BLAS is slow. They are compiled once for each instruction set.
 */
#ifndef AXEB_CPU_LEAVES_H
#define AXEB_CPU_LEAVES_H

#include "compensated.h"
#include "dense_backend.h"

enum { STRIP_WIDTH = 8, WIDEST_GRAM = 128, MEASURED_TOGETHER = 1024 };

/* Products with a thin operand take about as long as reading the other one. */
static inline bool is_thin(view x) {
    return x.cols <= (type_is_complex(x.type) ? 4 : 8);
}

enum { THIN_DEPTH = 4 }; /* the columns of that other one that are read side by side */

/* The triangles that substitution takes, for thin right-hand sides and for others. */
enum { LEAF_ROWS = 16, WIDE_LEAF_ROWS = 48 };

/* Loops over tall strips take RUN vectors of each column at once, and keep a tile in registers. */
enum { CACHE_LINE = 64, RUN = 48, TILE_HEIGHT = 3, TILE_WIDTH = 4 };

/* The place of an entry in an upper triangle that is stored without gaps. */
static inline int64_t in_triangle(int64_t i, int64_t j) {
    return i + j * (j + 1) / 2;
}

typedef struct leaves {
    /* Of any width. It makes the swaps in the strip alone. */
    void (*factor_strip)(view strip, swaps s);
    /* Of WIDE_LEAF_ROWS at most. */
    void (*substitute)(const triangular_system *s);
    /* multiply(), for a thin x or one of up to LEAF_ROWS rows. */
    void (*multiply_thin)(view y, assignment how, multiplicand a, view x);
    void (*measure)(view a, bool by_rows, const double *weights, line_measure *lines);

    /* These do what the entries of their names do, for up to widest_gram() columns. */
    void (*reflect_strip)(view a, void *tau, view r);
    void (*form_t)(view t, const void *tau);
    gram_verdict (*factor_gram)(view g);
    void (*rebuild_reflectors)(view top, view g, bool ends, void *tau, view r);
    void (*divide_by_upper)(view a, view u);
    void (*multiply_by_upper)(view a, view u);

    /* The two halves of gram(). A complex column counts as two real ones in the sums. */
    void (*add_gram)(view a, compensated *entries);
    void (*store_gram)(const compensated *entries, view g);
} leaves;

const leaves *portable_leaves(axeb_type type);
const leaves *avx2_leaves(axeb_type type); /* x86-64 only */

/* The fastest that the processor can run, for a queue or a lane. */
const leaves *leaves_for(const queue *q, axeb_type type);

#endif
