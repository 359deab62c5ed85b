// Copying a matrix in another order, or transposed.
#include "csr.h"
#include "primitives.h"
#include "rows.cuh"

namespace {

enum { FOUND_UNRANKABLE };
constexpr int LONGEST_SHORT_ROW = 128;

// ---- Short rows that stay rows ----

__global__ void find_long_row(csr a, scratchpad *pad) {
    int64_t row = thread_index();
    bool is_long = row < a.rows && a.offsets[row + 1] - a.offsets[row] > LONGEST_SHORT_ROW;
    if (__syncthreads_or(is_long) && threadIdx.x == 0)
        report_fault(pad, FOUND_UNRANKABLE, 0);
}

// An entry finds its place by counting those that come before it, which are in L1 by then.
template <class V>
__global__ void place_by_rank(csr a, int shift, const int32_t *order, const int32_t *position,
                              csr to) {
    int64_t k = thread_index() >> shift;
    if (k >= a.rows)
        return;
    const int64_t source = a.offsets[order[k]], target = to.offsets[k];
    const int32_t *columns = a.columns + source;
    const int count = int(to.offsets[k + 1] - target);
    for (int i = threadIdx.x & ((1 << shift) - 1); i < count; i += 1 << shift) {
        const V value = static_cast<const V *>(a.values)[source + i];
        const int32_t column = position[columns[i]];
        int rank = 0;
        for (int other = 0; other < count; other++)
            rank += position[columns[other]] < column;
        to.columns[target + rank] = column;
        static_cast<V *>(to.values)[target + rank] = value;
    }
}

axeb_status permute_short_rows(queue *q, const csr *a, const int32_t *order,
                               const int32_t *position, const csr *to) {
    int shift = lane_shift_for(a, 2);
    TRY(sum_prefixes(q, int64_t(a->rows) + 1, to->offsets));
    return with_type(a->type, [&](auto v) {
        return launch(q, int64_t(a->rows) << shift, place_by_rank<decltype(v)>, *a, shift, order,
                      position, *to);
    });
}

// ---- All else: one sort of the entries, by new row and column ----

template <class V>
__global__ void place_sorted(csr a, sorted_entries sorted, bool conjugates, csr to) {
    int64_t k = thread_index();
    if (k <= a.rows)
        to.offsets[k] = lower_bound(sorted.keys, a.nnz, uint64_t(k) * a.rows);
    if (k >= a.nnz)
        return;
    V value = static_cast<const V *>(a.values)[sorted.entries[k]];
    if constexpr (number<V>::is_complex)
        value = conjugates ? conj(value) : value;
    to.columns[k] = int32_t(sorted.keys[k] % a.rows);
    static_cast<V *>(to.values)[k] = value;
}

axeb_status rearrange(queue *q, const csr *a, const int32_t *order, axeb_op op, arena *scratch,
                      const csr *to) {
    if (a->nnz == 0)
        return gpu_zero(q, to->offsets, (size_t(a->rows) + 1) * sizeof *to->offsets);
    int32_t *position = nullptr;
    if (order) {
        TRY(TAKE(scratch, position, a->rows));
        TRY(launch_measure_rows(q, a, order, position, to->offsets));
    }
    if (order && op == AXEB_PLAIN) {
        int64_t long_row = NOWHERE;
        TRY(gpu_expect_faults(q));
        TRY(launch(q, a->rows, find_long_row, *a, gpu_of(q)->pad));
        TRY(gpu_read_faults(q, 1, &long_row));
        if (long_row == NOWHERE)
            return permute_short_rows(q, a, order, position, to);
    }
    sorted_entries sorted = {};
    TRY(sort_entries(q, a, position, op != AXEB_PLAIN, scratch, &sorted));
    return with_type(a->type, [&](auto v) {
        return launch(q, std::max(a->nnz, int64_t(a->rows) + 1), place_sorted<decltype(v)>, *a,
                      sorted, op == AXEB_CONJUGATE_TRANSPOSE, *to);
    });
}

} // namespace

axeb_status gpu_rearrange(queue *q, const csr *a, const int32_t *order, axeb_op op, const csr *to) {
    arena scratch = {q->memory};
    axeb_status status = rearrange(q, a, order, op, &scratch, to);
    arena_clear(&scratch);
    return status;
}
