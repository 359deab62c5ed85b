#include "row_sums.h"

static __global__ void sum_rows_kernel(row_sums r) {
    int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= r.rows)
        return;
    double sum = 0;
    for (int64_t j = 0; j < r.cols; j++)
        sum += modulus_at(r, i, j);
    r.sums[i] = sum;
}

void sum_rows_on_gpu(row_sums r) {
    constexpr int THREADS = 64;
    sum_rows_kernel<<<static_cast<unsigned>((r.rows + THREADS - 1) / THREADS), THREADS>>>(r);
}
