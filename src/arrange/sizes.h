/* Moduli and scales as binary logarithms in fixed point. Their sums are exact and cannot overflow,
 * so ties stay ties, and a matrix times a power of two is treated just as the matrix is. */
#ifndef AXEB_SIZES_H
#define AXEB_SIZES_H

#include "arrange.h"

enum {
    OCTAVE = 1 << 19,    /* the size of 2 */
    NO_SIZE = INT32_MIN, /* that of 0 */
};

/* The scaled entry p, at (i, j), has the size sizes[p] + rows[i] + columns[j]. */
typedef struct sized {
    const csr *a;
    int32_t *sizes;
    int64_t *rows, *columns;
} sized;

/* Leaves the scales unset. */
axeb_status take_sizes(arena *memory, const csr *a, sized *s);

/* Sets the scales as equilibrate() does. */
axeb_status balance_sizes(arena *scratch, const sized *s);

/* Rounds the scales to powers of two. Returns false if any had to be cut to the type's range. */
bool export_scales(const sized *s, scales out);

/* Rounds down, so that adding a multiple of `part` changes no remainder. */
static inline int64_t divide_down(int64_t x, int64_t part) {
    return x / part - (x % part < 0);
}

#endif
