// Walking the rows of a CSR matrix.
#pragma once

#include "threads.cuh"

// The first of `count` ascending values that is not below `wanted`, or `count`.
template <class T, class Count>
__device__ Count lower_bound(const T *values, Count count, T wanted) {
    Count low = 0;
    while (low < count) {
        Count middle = low + (count - low) / 2;
        if (values[middle] < wanted)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

// Kernels that give each row a few lanes take 2^shift of them, for about `each` entries a lane.
inline int lane_shift_for(const csr *a, int each) {
    int shift = 0;
    while ((1 << shift) < WARP && (int64_t(a->rows) * each << shift) < a->nnz)
        shift++;
    return shift;
}

constexpr int LONG_ROW = 2048;

__device__ inline bool is_long_row(const csr &a, int32_t row) {
    return a.offsets[row + 1] - a.offsets[row] > larger(LONG_ROW, a.nnz / MOST_PIECES);
}

// Calls visit(row, whether it exists, the lane's number in it, its lanes) in whole warps. Thread k
// helps with row k >> shift, and the whole warp with a row that is long for so few.
template <class Visit>
__device__ void share_rows(const csr &a, int64_t k, int shift, Visit visit) {
    constexpr int LONG_SHARE = 128;
    int lanes = 1 << shift, member = k & (lanes - 1);
    bool exists = k >> shift < a.rows;
    const int32_t mine = exists ? int32_t(k >> shift) : 0;
    bool is_long = exists && a.offsets[mine + 1] - a.offsets[mine] > LONG_SHARE << shift;
    unsigned waiting = __ballot_sync(ALL_LANES, is_long && member == 0);
    exists &= !is_long;
    for (int32_t row = mine;; waiting &= waiting - 1) {
        visit(row, exists, member, lanes);
        if (!waiting)
            return;
        row = from_lane(mine, __ffs(waiting) - 1);
        exists = true, member = lane_index(), lanes = WARP;
    }
}

// The entries of one row that lie strictly in one triangle, counted from the diagonal outward.
struct half_row {
    int64_t nearest;
    int32_t count, direction;

    __device__ half_row(const csr &a, int32_t row, bool upper) {
        int64_t split = a.offsets[row] + a.lower[row];
        if (upper) {
            int64_t end = a.offsets[row + 1];
            nearest = split + (split < end && a.columns[split] == row);
            count = int32_t(end - nearest), direction = 1;
        } else {
            nearest = split - 1, count = a.lower[row], direction = -1;
        }
    }

    __device__ half_row() : nearest(0), count(0), direction(0) {}

    __device__ int64_t operator[](int32_t k) const { return nearest + direction * k; }
};

// One over a row's diagonal entry. Reports a zero pivot, or one that is out of range.
template <class V>
__device__ V invert_pivot(const V *values, const csr &a, int32_t row, scratchpad *pad) {
    V pivot = values[a.offsets[row] + a.lower[row]], inverse = V(1) / pivot;
    if (pivot == V(0))
        report_fault(pad, FOUND_ZERO_PIVOT, row);
    else if (!is_finite(pivot) || !is_finite(inverse))
        report_fault(pad, FOUND_OVERFLOW, row);
    return inverse;
}
