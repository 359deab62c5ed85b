// A row that would keep one warp busy for long is summed by many. The entries of a matrix are cut
// into pieces, and a first kernel sums each piece that lies within one row.
#pragma once

#include "rows.cuh"

struct pieces {
    int shift = 0;

    explicit pieces(const csr *a) {
        while (int64_t(1) << shift < LONG_ROW / 2 || a->nnz >> shift >= MOST_PIECES)
            shift++;
    }

    __host__ __device__ int64_t start_of(int64_t piece) const { return piece << shift; }
    __device__ span within(span entries) const {
        return {(entries.begin + start_of(1) - 1) >> shift, entries.end >> shift};
    }
};

template <class V>
__global__ void __launch_bounds__(BLOCK)
    sum_pieces(csr a, pieces cut, const V *x, const int32_t *gate, scratchpad *pad) {
    const int64_t piece = thread_index() / WARP;
    const span mine = {cut.start_of(piece), cut.start_of(piece + 1)};
    follow_last_kernel();
    if (gate && *gate)
        return;
    if (mine.end > a.nnz || a.offsets[lower_bound(a.offsets, a.rows, mine.begin + 1)] < mine.end)
        return;
    V sum = V(0);
#pragma unroll 8
    for (int64_t p = mine.begin + lane_index(); p < mine.end; p += WARP)
        sum += static_cast<const V *>(a.values)[p] * x[a.columns[p]];
    sum = lanes_sum(sum, WARP);
    if (lane_index() == 0)
        pad->pieces[piece] = number<V>::widen(sum);
}

// The whole warp calls it.
template <class V>
__device__ V sum_of_pieces(const scratchpad *pad, span which) {
    V sum = V(0);
#pragma unroll 8
    for (int64_t k = which.begin + lane_index(); k < which.end; k += WARP)
        sum += number<V>::from(pad->pieces[k]);
    return lanes_sum(sum, WARP);
}
