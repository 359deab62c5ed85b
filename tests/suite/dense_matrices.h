/* Dense matrices for tests: in host memory, in the type under test, and with no gap between their
 * columns. They last until the test ends. */
#ifndef AXEB_TEST_DENSE_MATRICES_H
#define AXEB_TEST_DENSE_MATRICES_H

#include "vectors.h"

typedef axeb_dense dense;

static inline number get(dense a, int64_t i, int64_t j) {
    return load(a.values, i + j * a.stride);
}

static inline void put(dense a, int64_t i, int64_t j, number z) {
    store(a.values, i + j * a.stride, z);
}

static inline void *address_of(axeb_dense a, int64_t i, int64_t j) {
    return (char *)a.values + (size_t)(i + j * a.stride) * type_size();
}

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* The length of the diagonal. */
static inline int64_t steps_of(dense a) {
    return least(a.rows, a.cols);
}

/* Describes an array, which may be in either memory. */
axeb_dense shaped(int64_t rows, int64_t cols, void *array);
vector entries_of(dense a);

dense zero_dense(int64_t rows, int64_t cols);
dense identity_dense(int64_t n);
dense copy_of(dense a);
/* A copy that is cut off, or filled up with zeros. */
dense resized(dense a, int64_t rows, int64_t cols);
dense transformed(axeb_op op, dense a);
dense with_error(dense a, int64_t i, int64_t j, number error);
/* A copy with an entry that is not finite, which it names as the subject. In a complex matrix, odd
 * kinds spoil the imaginary part alone. The last kind has every bit set, which a kernel may use to
 * mean "not yet written". */
dense poisoned(dense a, int64_t i, int64_t j, int kind);
enum { POISONS = 4 };
dense random_dense(int64_t rows, int64_t cols, int64_t seed);
/* Its diagonal dominates, so it needs no pivoting. */
dense dominant(int64_t rows, int64_t cols);
/* Partial pivoting doubles its last column at each step. */
dense wilkinson(int64_t n);

/* With this A, the moduli in one column of X sum to more than any double, which only "refine"
 * minds. */
dense near_identity(int64_t n);
dense too_large_to_refine(int64_t rows, int64_t cols, int64_t column);

/* Elimination is exact in any order, and most steps choose among equal pivots. However tall the
 * matrix is, about 4 * cols scattered rows take part in the ties. */
dense tied(int64_t rows, int64_t cols);
/* The same, but several pivots cancel to zero. */
dense tied_and_singular(int64_t rows, int64_t cols);

/* ---- Changes in place, which return the matrix ---- */

dense randomize(dense a, int64_t seed);
dense shuffle_rows(dense a);
/* Entry (i, j) is multiplied by a power of two, whose exponent starts at `first`, and changes by
 * `down` over the rows and by `across` over the columns. */
dense grade(dense a, int first, int down, int across);
dense clear_column(dense a, int64_t j);

/* 2 to this power, or its inverse, is far from 1 but leaves room to work in. */
int extreme_exponent(void);
/* 2 to this power is just too large for the type. */
int overflowing_exponent(void);
/* 2 to this power is subnormal, with ten or more bits below it. */
int subnormal_exponent(void);

#endif
