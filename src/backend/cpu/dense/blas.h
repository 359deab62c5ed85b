/* BLAS on views, on the calling thread alone. cpu_load_blas() comes first. */
#ifndef AXEB_CPU_BLAS_H
#define AXEB_CPU_BLAS_H

#include "multiplicand.h"

/* Multiples of the tiles of BLAS's kernels. */
enum { COLUMN_GRAIN = 48, ROW_GRAIN = 192 };

/* multiply(), with any strides. The product has terms, or c is to gain or lose it. */
void blas_multiply(view c, assignment how, multiplicand a, multiplicand b);

/* The time of a product of these sizes, in team_size()'s entries. */
static inline int64_t product_work(int64_t rows, int64_t cols, int64_t depth) {
    return rows * cols + depth * (rows + cols + rows * cols / 8);
}

#endif
