#include "primitives.h"
#include "triangle.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace {

// CUB's calls come in twos: the first says how much workspace the second needs.
template <class Call>
axeb_status with_workspace(queue *q, Call call) {
    size_t bytes = 0;
    TRY(gpu_check(q, call(nullptr, bytes)));
    arena scratch = {q->memory};
    void *workspace = nullptr;
    TRY(arena_take(&scratch, &workspace, int64_t(bytes), 1));
    axeb_status status = gpu_check(q, call(workspace, bytes));
    arena_clear(&scratch);
    return status;
}

template <class Key, class Value>
axeb_status sort_pairs(queue *q, Value count, Key bound, const Key *keys, const Value *values,
                       Key *sorted_keys, Value *sorted_values) {
    int bits = 1;
    while (Key(1) << bits < bound)
        bits++;
    return with_workspace(q, [&](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, sorted_keys, values,
                                               sorted_values, count, 0, bits, stream_of(q));
    });
}

struct add_extents {
    __device__ extent operator()(const extent &a, const extent &b) const {
        return {a.groups + b.groups,
                {a.teams[0] + b.teams[0], a.teams[1] + b.teams[1]},
                a.near + b.near,
                a.far + b.far,
                a.hubs + b.hubs};
    }
};

} // namespace

axeb_status sort_rows_by_key(queue *q, int32_t count, uint32_t bound, const uint32_t *keys,
                             const int32_t *rows, uint32_t *sorted_keys, int32_t *sorted_rows) {
    return sort_pairs(q, count, bound, keys, rows, sorted_keys, sorted_rows);
}

axeb_status sort_entries_by_key(queue *q, int64_t count, uint64_t bound, const uint64_t *keys,
                                const int64_t *entries, uint64_t *sorted_keys,
                                int64_t *sorted_entries) {
    return sort_pairs(q, count, bound, keys, entries, sorted_keys, sorted_entries);
}

axeb_status sum_prefixes(queue *q, int64_t count, int64_t *x) {
    return with_workspace(q, [&](void *workspace, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(workspace, bytes, x, x, count, stream_of(q));
    });
}

axeb_status sum_extents(queue *q, int64_t count, extent *x) {
    return with_workspace(q, [&](void *workspace, size_t &bytes) {
        return cub::DeviceScan::ExclusiveScan(workspace, bytes, x, x, add_extents(), extent{},
                                              count, stream_of(q));
    });
}

axeb_status list_flagged(queue *q, int64_t count, const bool *flags, int64_t *positions,
                         int64_t *listed) {
    if (CUB_VERSION < 200800 && count > INT32_MAX)
        return FAIL(q->message, AXEB_DEVICE_ERROR,
                    "sorting over 2^31 entries needs axeb to be built with CUDA 12.9 or later");
    return with_workspace(q, [&](void *workspace, size_t &bytes) {
        return cub::DeviceSelect::Flagged(workspace, bytes, thrust::counting_iterator<int64_t>(0),
                                          flags, positions, listed, count, stream_of(q));
    });
}
