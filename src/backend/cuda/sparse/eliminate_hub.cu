// ILU(0) of a hub. A thread takes an entry and goes down its column, polling the multipliers that
// it needs. So the row takes as many steps as U has levels, and not one for each entry.
#include "hubs.h"
#include "own_row.cuh"

namespace {

constexpr int LONG_COLUMN = 512;

template <class V>
__device__ own_row<V> row_of(const csr &a, const hub &h, V *values) {
    return {a.columns + h.all.begin, values + h.all.begin, int32_t(span_length(h.all)),
            lane_index(), WARP};
}

// The entries of a column that lie above both the diagonal and the hub.
struct column_walk {
    uint64_t top; // the key of its entry in row 0
    int64_t next, end;
};

// An entry loses one term for each of those whose row is among the hub's columns.
template <class V>
struct terms {
    sorted_entries by_column;
    own_row<V> multipliers; // as they are published
    const V *values;

    __device__ int32_t multiplier_for(const column_walk &walk) const {
        return multipliers.find(by_column.keys[walk.next] - walk.top);
    }
    __device__ V above(const column_walk &walk) const {
        return values[by_column.entries[walk.next]];
    }

    // Goes as far as it can without waiting, since the lanes of a warp may need each other.
    // `awaited` is the multiplier that stopped it last time, or -1.
    __device__ void subtract_ready(V &entry, column_walk &walk, int32_t &awaited) const {
        for (; walk.next < walk.end; walk.next++, awaited = -1) {
            if (awaited < 0 && (awaited = multiplier_for(walk)) < 0)
                continue;
            const V multiplier = peek(multipliers.values + awaited);
            if (is_pending(multiplier))
                return;
            entry -= multiplier * above(walk);
        }
    }

    // By the whole block, whose earlier entries are done.
    __device__ V sum(column_walk walk) const {
        V share = V(0);
        for (walk.next += threadIdx.x; walk.next < walk.end; walk.next += WIDEST_BLOCK)
            if (int32_t k = multiplier_for(walk); k >= 0)
                share += await(multipliers.values + k) * above(walk);
        return over_widest_block(share, [](V a, V b) { return a + b; });
    }
};

// Each round finishes the entries up to the next long column, which the block then takes together.
template <class V>
__global__ void __launch_bounds__(WIDEST_BLOCK)
    eliminate_entries(csr a, hub h, sorted_entries by_column, V *values, V *published,
                      unsigned *ticket) {
    __shared__ column_walk long_walk;
    const terms<V> losses = {by_column, row_of(a, h, published), values};
    const int64_t p = h.all.begin + int64_t(take_ticket(ticket)) * WIDEST_BLOCK + threadIdx.x;
    bool working = p < h.all.end;
    const int32_t column = working ? a.columns[p] : 0;
    const uint64_t top = uint64_t(column) * a.rows;
    column_walk walk = {top, lower_bound(by_column.keys, a.nnz, top),
                        lower_bound(by_column.keys, a.nnz, top + min(column, h.row))};
    const bool is_left = working && column < h.row;
    const V pivot = is_left ? values[a.offsets[column] + a.lower[column]] : V(1);
    V entry = working ? values[p] : V(0);

    for (int32_t awaited = -1;;) {
        const int me = threadIdx.x,
                  stop = over_widest_block(walk.end - walk.next > LONG_COLUMN ? me : WIDEST_BLOCK,
                                           [](int a, int b) { return min(a, b); });
        while (__any_sync(ALL_LANES, working && me < stop)) {
            if (!working || me >= stop)
                continue;
            losses.subtract_ready(entry, walk, awaited);
            if (!(working = walk.next < walk.end))
                post(published + p, values[p] = is_left ? divide(entry, pivot) : entry);
        }
        if (stop == WIDEST_BLOCK)
            return;
        if (me == stop)
            long_walk = walk;
        __syncthreads();
        if (V sum = losses.sum(long_walk); me == stop)
            entry -= sum, walk.next = walk.end;
    }
}

// One warp adjusts the pivot, with a kernel before the entries' and one after it.
template <class V>
__global__ void open_account(csr a, hub h, adjustment how, V *values, pivot_account<V> *kept) {
    pivot_account<V> account;
    account.open(row_of(a, h, values), a.lower[h.row], how);
    if (lane_index() == 0)
        *kept = account;
}

template <class V>
__global__ void close_account(csr a, hub h, adjustment how, V *values, V *published,
                              const pivot_account<V> *kept) {
    const own_row<V> row = row_of(a, h, values);
    const int32_t lower = a.lower[h.row];
    V *row_sums = published + a.nnz, share = V(0);
#pragma unroll 8
    for (int64_t k = lane_index(); k < lower; k += WARP)
        share += row.values[k] * row_sums[row.columns[k]];
    pivot_account<V> account = *kept;
    account.excess += lanes_sum(share, WARP);
    account.close(row, lower, how, true, row_sums + h.row);
    if (lane_index() == 0)
        post(published + h.all.begin + lower, row.values[lower]);
}

} // namespace

axeb_status launch_eliminate_hub(queue *q, const elimination *e, const hub *h,
                                 sorted_entries by_column) {
    scratchpad *pad = gpu_of(q)->pad;
    void *account = pad->partial; // no kernel between the two takes sums
    grid adjusting = {adjusts(e->how), WARP};
    grid entries = {divide_up(span_length(h->all), WIDEST_BLOCK), WIDEST_BLOCK};
    return with_type(e->a->type, [&](auto v) {
        using V = decltype(v);
        TRY(launch(q, adjusting, open_account<V>, *e->a, *h, e->how, e->values, account));
        TRY(launch(q, entries, eliminate_entries<V>, *e->a, *h, by_column, e->values, e->published,
                   &pad->ticket));
        return launch(q, adjusting, close_account<V>, *e->a, *h, e->how, e->values, e->published,
                      account);
    });
}
