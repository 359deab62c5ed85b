/* The ends of the recursions, where BLAS is slow. They are compiled once for each instruction set.
 */
#ifndef AXEB_CPU_LEAVES_H
#define AXEB_CPU_LEAVES_H

#include "compensated.h"
#include "dense_backend.h"

enum { STRIP_WIDTH = 8, WIDEST_STRIP = 24, WIDEST_GRAM = 128, MEASURED_TOGETHER = 1024 };

/* Products with a thin operand take about as long as reading the other one. */
static inline bool is_thin(view x) {
    return x.cols <= (type_is_complex(x.type) ? 4 : 8);
}

enum { THIN_DEPTH = 4 }; /* the columns of that other one that are read side by side */

/* The triangles that substitution takes, for thin right-hand sides and for others. Where the leaves
 * rival BLAS, they take the tallest that half of the second level of the cache holds. */
enum { LEAF_ROWS = 16, WIDE_LEAF_ROWS = 48 };
#define TALLEST_LEAF(entry_bytes) ((entry_bytes) == 4 ? 288 : (entry_bytes) == 8 ? 240 : 144)

/* A product copies that much of its first factor, for so many real terms at most. */
enum { BLOCK_BYTES = 1 << 18, MOST_TERMS = 288, TERMS_FOR_A_HINT = 4 };

/* Loops over tall strips take RUN vectors of each column at once, and keep a tile in registers. */
enum { CACHE_LINE = 64, RUN = 48, TILE_HEIGHT = 3, TILE_WIDTH = 4 };

/* Short columns are slow to go through one by one. */
static inline bool has_no_gaps(view a) {
    return a.stride == a.rows;
}

static inline view as_one_column(view a) {
    return view_packed(a.type, a.rows * a.cols, 1, a.values);
}

/* The size of the fewest equal parts that are no larger than `most`. */
static inline int64_t even_part(int64_t count, int64_t most) {
    return count <= most ? count : divide_up(count, divide_up(count, most));
}

/* The place of an entry in an upper triangle that is stored without gaps. */
static inline int64_t in_triangle(int64_t i, int64_t j) {
    return i + j * (j + 1) / 2;
}

typedef struct leaves {
    /* Whether tiles sum as fast as BLAS's do on this processor. */
    bool (*rival_blas)(void);

    /* Of up to WIDEST_STRIP columns. It makes the swaps in the strip alone. */
    void (*factor_strip)(view strip, swaps s);
    /* A column at a time, with any triangle. */
    void (*substitute_singly)(const triangular_system *s);
    /* With up to TALLEST_LEAF rows. Each has a swap, unless none has, and B may go on below them.
     */
    void (*substitute)(const triangular_system *s, swaps first);
    /* multiply(), for a thin x; and for any x that has rows. */
    void (*multiply_thin)(view y, assignment how, multiplicand a, view x);
    void (*multiply_in_tiles)(view y, assignment how, multiplicand a, view x);
    bool (*all_finite)(view a);
    void (*measure)(view a, bool by_rows, const double *weights, line_measure *lines);
    void (*reflect_singly)(multiplicand qr, const void *tau, view c);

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
