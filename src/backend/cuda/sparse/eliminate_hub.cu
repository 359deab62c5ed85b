// ILU(0) of a hub. A thread takes an entry and goes down its column, polling the multipliers that
// it needs. So the row takes as many steps as the triangle has levels, and not one for each entry.
#include "hubs.h"
#include "own_row.cuh"

namespace {

constexpr int LONG_COLUMN = 128;

template <class V>
__device__ own_row<V> row_of(const csr &a, const hub &h, V *values) {
    return {a.columns + h.all.begin, values + h.all.begin, int32_t(span_length(h.all)),
            lane_index(), WARP};
}

// The entries of a column that lie above both the diagonal and the hub.
struct column_walk {
    uint64_t top; // the key of its entry in row 0
    int64_t next, end;

    __device__ bool is_long() const { return end - next > LONG_COLUMN; }
};

// The whole warp takes a long column, whose multipliers are all earlier lanes' or warps'.
template <class V>
__device__ V sum_of_terms(column_walk walk, sorted_entries by_column, own_row<V> published,
                          const V *values) {
    V sum = V(0);
    for (int64_t p = walk.next + lane_index(); p < walk.end; p += WARP) {
        const V above = values[by_column.entries[p]];
        if (int32_t match = published.find(by_column.keys[p] - walk.top); match >= 0)
            sum += await(published.values + match) * above;
    }
    return lanes_sum(sum, WARP);
}

// The lanes of a warp may need each other, so none of them blocks.
template <class V>
__global__ void __launch_bounds__(BLOCK)
    eliminate_entries(csr a, hub h, sorted_entries by_column, V *values, V *all_published,
                      unsigned *ticket) {
    const own_row<V> published = row_of(a, h, all_published);
    const int64_t k = int64_t(take_ticket(ticket)) * BLOCK + threadIdx.x;
    bool working = k < published.count;
    const int32_t column = working ? published.columns[k] : 0;
    const uint64_t top = uint64_t(column) * a.rows;
    column_walk walk = {top, lower_bound(by_column.keys, a.nnz, top),
                        lower_bound(by_column.keys, a.nnz, top + min(column, h.row))};
    const bool is_left = working && column < h.row;
    const V pivot = is_left ? values[a.offsets[column] + a.lower[column]] : V(1);
    V entry = working ? values[h.all.begin + k] : V(0), above = V(0);
    int32_t match = -1; // of the multiplier that is awaited

    while (unsigned left = __ballot_sync(ALL_LANES, working)) {
        if (int first = __ffs(left) - 1; from_lane(int(walk.is_long()), first)) {
            column_walk its = {from_lane(top, first), from_lane(walk.next, first),
                               from_lane(walk.end, first)};
            if (V sum = sum_of_terms(its, by_column, published, values); lane_index() == first)
                entry -= sum, walk.next = walk.end;
        }
        for (; walk.next < walk.end && !walk.is_long(); walk.next++, match = -1) {
            if (match < 0 && (match = published.find(by_column.keys[walk.next] - top)) >= 0)
                above = values[by_column.entries[walk.next]];
            if (match < 0)
                continue;
            const V multiplier = peek(published.values + match);
            if (is_pending(multiplier))
                break;
            entry -= multiplier * above;
        }
        if (working && walk.next == walk.end) {
            values[h.all.begin + k] = entry = is_left ? divide(entry, pivot) : entry;
            post(published.values + k, entry);
            working = false;
        }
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
    return with_type(e->a->type, [&](auto v) {
        using V = decltype(v);
        TRY(launch(q, adjusting, open_account<V>, *e->a, *h, e->how, e->values, account));
        TRY(launch(q, span_length(h->all), eliminate_entries<V>, *e->a, *h, by_column, e->values,
                   e->published, &pad->ticket));
        return launch(q, adjusting, close_account<V>, *e->a, *h, e->how, e->values, e->published,
                      account);
    });
}
