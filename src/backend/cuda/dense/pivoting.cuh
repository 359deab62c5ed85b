// Choosing pivots, and moving rows. A strip's rows stay where they are while it is factored. Each
// has a position, the row that LAPACK's swaps would have taken it to by now.
#pragma once

#include "arithmetic.cuh"

// A row's claim to be the pivot. The greatest key wins, and among equals the lowest position.
struct claim {
    uint64_t key; // 0 for none
    int position;

    __device__ bool beats(claim other) const {
        return (key > other.key) | ((key == other.key) & (position < other.position));
    }
    __device__ unsigned rough() const { return key >> 32; }
};

// Keys order as weights do, with NaN above all, so that there is always a winner.
__device__ inline uint64_t key_of(double x) {
    return uint64_t(__double_as_longlong(x)) | 1ull << 63;
}

__device__ inline uint64_t key_of(float x) {
    return uint64_t(__float_as_uint(x) | 1u << 31) << 32;
}

template <class Real>
__device__ uint64_t key_of(complex_of<Real> x) {
    return key_of(weight(x));
}

// At step j, `rivals` positions from j on may claim: all of them, or one if there is no pivoting.
template <class V>
__device__ claim claim_of(V entry, int position, int j, unsigned rivals) {
    return {unsigned(position - j) < rivals ? key_of(entry) : 0, position};
}

__device__ inline unsigned greatest_in_warp(unsigned x) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, x);
#else
    return warp_max(x);
#endif
}

// Each lane has a claim with an index below 32. This gives the winner's index.
__device__ inline int exact_winner(claim mine, int index) {
    unsigned high = mine.key >> 32, low = high == greatest_in_warp(high) ? mine.key : 0;
    bool tied = (low == greatest_in_warp(low)) & (high == greatest_in_warp(high));
    unsigned nearness = tied ? ~unsigned(mine.position) : 0;
    return greatest_in_warp(nearness == greatest_in_warp(nearness) ? index : 0);
}

// The result reaches every thread of the block.
template <class Claim>
__device__ Claim best_in_block(Claim mine) {
    __shared__ Claim of_warp[BLOCK / WARP];
    __syncthreads();
    if (lane_index() == exact_winner(mine, lane_index()))
        of_warp[threadIdx.x / WARP] = mine;
    __syncthreads();
    int warp = threadIdx.x % (blockDim.x / WARP);
    return of_warp[exact_winner(of_warp[warp], warp)];
}

__device__ inline int after_swap(int position, int one, int other) {
    return position == one ? other : position == other ? one : position;
}

// The net effect of `count` swaps is twice as many moves, which can all be made at once.
struct alignas(8) row_move {
    int to, from;
};

// Turns each row into the one whose contents it has after the swaps of rows first + k and with[k].
template <class... Row>
__device__ void trace_back(const int *with, int first, int count, bool backward, Row &...rows) {
#pragma unroll 16
    for (int done = 0; done < count; done++) {
        int k = backward ? done : count - 1 - done;
        ((rows = after_swap(rows, first + k, with[k])), ...);
    }
}

// Moves 0 to count - 1 fill rows `first` onwards, and the rest their partners. Some are repeats,
// and those past the end do nothing.
__device__ inline row_move trace_move(const int *with, int first, int count, int index,
                                      bool backward = false) {
    if (index >= 2 * count)
        return {0, 0};
    int to = index < count ? first + index : with[index - count], from = to;
    trace_back(with, first, count, backward, from);
    return {to, from};
}

// The block's threads each make one move, in up to MOST columns.
template <int MOST, class V>
__device__ void move_rows(matrix<V> a, int first_column, int columns, row_move m) {
    V moving[MOST];
    columns = m.to == m.from ? 0 : min(columns, a.cols - first_column);
#pragma unroll
    for (int c = 0; c < MOST; c++)
        if (c < columns)
            moving[c] = a(m.from, first_column + c);
    __syncthreads();
#pragma unroll
    for (int c = 0; c < MOST; c++)
        if (c < columns)
            a(m.to, first_column + c) = moving[c];
}

template <class V>
struct strip_job {
    matrix<V> panel, strip;
    int32_t *pivots; // the strip's first, or null
    int origin;
    unsigned rivals;

    strip_job(view whole, span columns, swaps s)
        : panel(whole), strip(view_columns(whole, columns)),
          pivots(s.with ? s.with + s.steps.begin : nullptr), origin(s.origin),
          rivals(s.with ? INT32_MAX : 1) {}

    // Publishes the pivots, and makes their swaps in the panel once `meet` has waited for the other
    // blocks. A block has two threads or more for each pivot.
    template <class Meet>
    __device__ void finish(const int *with, Meet meet) const {
        constexpr int BATCH = 128 / sizeof(V);
        row_move mine = trace_move(with, 0, pivots ? strip.cols : 0, threadIdx.x);
        meet();
        if (!pivots)
            return;
        if (thread_index() < strip.cols)
            pivots[threadIdx.x] = origin + with[threadIdx.x];
        int batch = min(BATCH, (panel.cols + gridDim.x - 1) / gridDim.x);
        for (int first = blockIdx.x * batch; first < panel.cols; first += gridDim.x * batch)
            move_rows<BATCH>(panel, first, batch, mine);
    }
};
