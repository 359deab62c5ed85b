// ILU(0) in one kernel.
//
// Rows start in the order of their levels, a few lanes each. A row subtracts the rows above it one
// by one, polling their entries, and then publishes its own part of U. Rows of one warp may need
// each other, so none of them blocks: the warp goes round, and each row moves on if it can.
// Where pivots are adjusted, a row publishes the sum of that part too, after all the entries.
#include "own_row.cuh"
#include "triangle.h"

namespace {

constexpr int CACHED = 4; // entries a lane; longer rows are worked on in global memory
constexpr int BATCH = 4;  // rows above that are prepared and polled together
constexpr int LEVELS_IN_FLIGHT = 40;

// A row to subtract. Each lane has matched one of its entries before the values are there.
template <class V, bool ADJUSTED>
struct row_above {
    int64_t pivot_at = 0;
    int32_t count = 0; // of entries after the pivot
    int32_t match = -1;
    V pivot = V(1), entry = V(0), sum = V(0);

    __device__ void locate(const csr &a, int32_t row) {
        pivot_at = a.offsets[row] + a.lower[row];
        count = int32_t(a.offsets[row + 1] - pivot_at - 1);
    }

    __device__ int32_t column(const csr &a, int32_t k) const {
        return k < count ? a.columns[pivot_at + 1 + k] : -1;
    }

    __device__ bool is_ready() const {
        return !is_pending(pivot) && !is_pending(entry) && !(ADJUSTED && is_pending(sum));
    }

    __device__ void poll(const csr &a, const V *published, int member, const int32_t *index) {
        pivot = peek(published + pivot_at);
        if (ADJUSTED)
            sum = peek(published + a.nnz + *index);
        if (match >= 0)
            entry = peek(published + pivot_at + 1 + member);
    }
};

// Subtracts the entries that no lane holds. The lanes walk the row above unless it is much the
// longer: a dense row must not cost every other.
template <class V>
__device__ __noinline__ void subtract_rest(own_row<V> row, V multiplier, const int32_t *columns,
                                           const V *above, int32_t count) {
    if (count / 8 > row.count) {
        for (int32_t k = row.member; k < row.count; k += row.lanes) {
            int32_t match = lower_bound(columns, count, row.columns[k]);
            if (match < count && columns[match] == row.columns[k])
                row.values[k] -= multiplier * await(above + match);
        }
        return;
    }
    for (int32_t k = row.member; k < count; k += row.lanes)
        if (int32_t match = row.find(columns[k]); match >= 0)
            row.values[match] -= multiplier * await(above + k);
}

// Prepares the rows that entries `first` and on refer to. `first` may be negative.
template <class V, bool ADJUSTED>
__device__ void prepare(row_above<V, ADJUSTED> (&batch)[BATCH], const csr &a, const own_row<V> &row,
                        int32_t first, const V *published) {
    int32_t column[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        batch[i] = {};
        if (first + i >= 0)
            batch[i].locate(a, row.columns[first + i]);
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        column[i] = batch[i].column(a, row.member);
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        batch[i].match = column[i] >= 0 ? row.find(column[i]) : -1;
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        if (first + i >= 0)
            batch[i].poll(a, published, row.member, row.columns + first + i);
}

template <class V, bool ADJUSTED>
__global__ void __launch_bounds__(BLOCK, sizeof(V) > 8 ? 2 : 3)
    eliminate(csr a, int shift, const int32_t *by_level, int32_t rows, adjustment how, V *values,
              V *published, unsigned *ticket) {
    __shared__ V value_cache[BLOCK * CACHED];
    __shared__ int32_t column_cache[BLOCK * CACHED];
    const int64_t place = (int64_t(take_ticket(ticket)) * BLOCK + threadIdx.x) >> shift;
    const int lanes = 1 << shift, member = threadIdx.x & (lanes - 1);
    const unsigned my_lanes = ALL_LANES >> (WARP - lanes) << (lane_index() - member);

    bool working = place < rows;
    const int32_t index = working ? by_level[place] : 0, lower = working ? a.lower[index] : 0;
    const int64_t first = a.offsets[index];
    const int32_t count = working ? int32_t(a.offsets[index + 1] - first) : 0;
    const bool cached = count <= CACHED * lanes;
    V *mine = cached ? value_cache + (threadIdx.x - member) * CACHED : values + first;
    int32_t *columns = cached ? column_cache + (threadIdx.x - member) * CACHED : a.columns + first;
    for (int32_t k = member; cached && k < count; k += lanes)
        mine[k] = values[first + k], columns[k] = a.columns[first + k];
    __syncwarp();

    const own_row<V> row = {columns, mine, count, member, lanes};
    pivot_account<V> account;
    if (ADJUSTED)
        account.open(row, lower, how);

    // The last batch is a full one, since its rows are the likeliest to be late.
    row_above<V, ADJUSTED> batch[BATCH];
    for (int32_t k = 0, batch_end = 0; __any_sync(ALL_LANES, working);) {
        if (k == batch_end && k < lower) {
            batch_end += (lower - k - 1) % BATCH + 1;
            prepare(batch, a, row, batch_end - BATCH, published);
        } else {
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (!batch[i].is_ready())
                    batch[i].poll(a, published, member, columns + batch_end - BATCH + i);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            const auto &above = batch[i];
            bool is_next = k == batch_end - BATCH + i;
            unsigned able = __ballot_sync(ALL_LANES, is_next && above.is_ready());
            if (able == 0)
                continue;
            bool goes = (my_lanes & ~able) == 0;
            V multiplier = goes ? divide(mine[k], above.pivot) : V(0);
            __syncwarp();
            if (goes && member == 0)
                mine[k] = multiplier;
            if (goes && above.match >= 0)
                mine[above.match] -= multiplier * above.entry;
            if (int64_t rest = above.pivot_at + 1 + lanes; goes && above.count > lanes)
                subtract_rest(row, multiplier, a.columns + rest, published + rest,
                              above.count - lanes);
            if (ADJUSTED && goes)
                account.excess += multiplier * above.sum;
            k += goes;
            __syncwarp();
        }
        const bool ends = working && k == lower;
        if (ADJUSTED && __any_sync(ALL_LANES, ends))
            account.close(row, lower, how, ends, published + a.nnz + index);
        if (ends) {
            for (int32_t i = lower + member; i < count; i += lanes)
                post(published + first + i, mine[i]);
            working = false;
        }
    }
    for (int32_t k = member; cached && k < count; k += lanes)
        values[first + k] = mine[k];
}

} // namespace

axeb_status launch_eliminate(queue *q, const elimination *e, span places) {
    // Lanes shorten long rows, and are free while the device has room for levels enough.
    const gpu *g = gpu_of(q);
    const csr *a = e->a;
    int64_t room = int64_t(g->multiprocessors) * g->threads_per_multiprocessor;
    int64_t rows_in_flight =
        std::min<int64_t>(a->rows, LEVELS_IN_FLIGHT * int64_t(a->rows) / e->schedule->depth);
    int shift = std::max(lane_shift_for(a, 2), 2);
    while (1 << shift < WARP && rows_in_flight << shift < room)
        shift++;
    return with_type(a->type, [&](auto v) {
        auto kernel =
            adjusts(e->how) ? eliminate<decltype(v), true> : eliminate<decltype(v), false>;
        return launch(q, span_length(places) << shift, kernel, *a, shift,
                      e->schedule->by_level + places.begin, span_length(places), e->how, e->values,
                      e->published, &g->pad->ticket);
    });
}
