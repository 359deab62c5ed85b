// What the two kernels of ILU(0) share.
#pragma once

#include "pending.cuh"
#include "rows.cuh"

// The row being eliminated, as one of its lanes sees it.
template <class V>
struct own_row {
    const int32_t *columns;
    V *values;
    int32_t count;
    int member, lanes;

    // Where a column is, or -1.
    __device__ int32_t find(int32_t column) const {
        int32_t k = lower_bound(columns, count, column);
        return k < count && columns[k] == column ? k : -1;
    }

    // Of the entries from `first` on. The whole warp calls it, and a row that is not `asked` gets
    // 0.
    __device__ V sum(int32_t first, bool asked) const {
        V share = V(0);
        for (int32_t k = first + member; asked && k < count; k += lanes)
            share += values[k];
        return lanes_sum(share, lanes);
    }
};

// The complex operator rounds twice even for a real divisor, and so would miss zero pivots.
template <class V>
__device__ V divide(V a, V b) {
    using N = number<V>;
    return N::is_complex ? N::from(scalar_over(N::widen(a), N::widen(b))) : a / b;
}

// What adjusted_pivot() needs to know of a row. The whole warp calls each function.
template <class V>
struct pivot_account {
    V diagonal = V(0), excess = V(0);

    __device__ void open(const own_row<V> &row, int32_t lower, adjustment how) {
        if (row.count > 0 && row.member == 0)
            row.values[lower] *= number<V>::from({1 + how.shift, 0});
        __syncwarp();
        diagonal = row.count > 0 ? row.values[lower] : V(0);
        excess = -row.sum(0, true);
        __syncwarp();
    }

    __device__ void close(const own_row<V> &row, int32_t lower, adjustment how, bool ends,
                          V *published_sum) const {
        using N = number<V>;
        V right = row.sum(lower + 1, ends);
        if (ends && row.member == 0) {
            V &pivot = row.values[lower];
            pivot = N::from(adjusted_pivot(how, N::tag, N::widen(diagonal), N::widen(pivot),
                                           N::widen(excess + right + pivot)));
            post(published_sum, right + pivot);
        }
        __syncwarp();
    }
};
