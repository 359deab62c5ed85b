/* The sums of the moduli in each row of a matrix of doubles, on any device. */
#ifndef BENCH_ROW_SUMS_H
#define BENCH_ROW_SUMS_H

#include "random.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The matrix's stride is its height. The sums start at zero. */
typedef struct row_sums {
    const double *values;
    bool is_complex;
    int64_t rows, cols;
    double *sums;
} row_sums;

static inline ON_ANY_DEVICE double modulus_at(row_sums r, int64_t i, int64_t j) {
    int64_t k = i + j * r.rows;
    return r.is_complex ? hypot(r.values[2 * k], r.values[2 * k + 1]) : fabs(r.values[k]);
}

/* Launches a kernel, and leaves any error for cudaGetLastError(). Only in builds with CUDA. */
void sum_rows_on_gpu(row_sums r);

#ifdef __cplusplus
}
#endif

#endif
