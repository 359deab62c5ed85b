// A wide block row of U, which has been swapped. A thread substitutes in a whole column, so there
// are no shuffles, and each load of the triangle serves a warp's columns.
#include "arithmetic.cuh"
#include "copies.cuh"

namespace {

constexpr int ORDER = SMALL_TRIANGLE, COLUMNS = ORDER, BAND = WARP, BANDS = ORDER / BAND;

template <class V>
struct alignas(16) block_row {
    V lower[BANDS * (BANDS + 1) / 2 * BAND][BAND]; // each band of rows, up to its diagonal
    V x[COLUMNS][ORDER + 1];

    __device__ auto band_at(int top) { return lower + top / BAND * (top + BAND) / 2; }

    __device__ void load(matrix<V> l, matrix<V> b, int first) {
        for (int top = 0; top < l.cols; top += BAND)
            for (int k = threadIdx.x / BAND, row = top + lane_index(); k < top + BAND; k += BANDS)
                copy_later<1>(&band_at(top)[k][lane_index()], &l(row, k), k < row && row < l.cols);
#pragma unroll 8
        for (int c = 0, row = threadIdx.x; c < COLUMNS; c++)
            copy_later<1>(&x[c][row], &b(row, first + c), row < l.cols && first + c < b.cols);
        commit_copies();
        await_copies<0>();
    }

    __device__ void solve_band(int top) {
        const auto *band = band_at(top);
        V *column = x[threadIdx.x], mine[BAND];
#pragma unroll
        for (int i = 0; i < BAND; i++)
            mine[i] = column[top + i];
#pragma unroll 4
        for (int k = 0; k < top; k++)
#pragma unroll
            for (int i = 0; i < BAND; i++)
                mine[i] = minus_product(mine[i], band[k][i], column[k]);
#pragma unroll
        for (int k = 0; k < BAND; k++) {
            column[top + k] = mine[k];
#pragma unroll
            for (int i = k + 1; i < BAND; i++)
                mine[i] = minus_product(mine[i], band[top + k][i], mine[k]);
        }
    }
};

template <class V>
__global__ void __launch_bounds__(COLUMNS) solve_wide(matrix<V> l, matrix<V> b) {
    extern __shared__ uint4 memory[];
    auto &held = *reinterpret_cast<block_row<V> *>(memory);
    int first = blockIdx.x * COLUMNS;
    held.load(l, b, first);
#pragma unroll 1
    for (int top = 0; top < l.cols; top += BAND)
        held.solve_band(top);
    __syncthreads();
    if (threadIdx.x < l.cols)
#pragma unroll 8
        for (int c = 0; c < min(COLUMNS, b.cols - first); c++)
            b(threadIdx.x, first + c) = held.x[c][threadIdx.x];
}

} // namespace

bool takes_wide_row(const queue *q, axeb_type type) {
    return with_type(type, [&](auto zero) {
        return sizeof(block_row<decltype(zero)>) <= ((const gpu *)q)->shared_bytes;
    });
}

axeb_status solve_wide_row(queue *q, view l, view b) {
    return with_type(b.type, [&](auto zero) {
        using V = decltype(zero);
        grid shape = {divide_up(b.cols, COLUMNS), COLUMNS};
        shape.shared_bytes = sizeof(block_row<V>);
        TRY(allow_shared_memory(q, solve_wide<V>, shape.shared_bytes));
        return launch(q, shape, solve_wide<V>, matrix<V>(l), matrix<V>(b));
    });
}
