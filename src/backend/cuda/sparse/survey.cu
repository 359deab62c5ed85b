// The traits of a matrix, in one kernel. They are integers, so atomics add them up repeatably.
#include "rows.cuh"
#include "survey.h"

namespace {

using counter = unsigned long long;
constexpr int COUNTS = sizeof(traits) / sizeof(counter);

__device__ void add_to_totals(const traits &mine, counter *totals) {
    __shared__ counter of_warp[WARPS][COUNTS];
    counter counts[COUNTS];
    memcpy(counts, &mine, sizeof counts);
#pragma unroll
    for (int k = 0; k < COUNTS; k++) {
        counter sum = lanes_sum(counts[k], WARP);
        if (lane_index() == 0)
            of_warp[threadIdx.x / WARP][k] = sum;
    }
    __syncthreads();
    if (threadIdx.x < COUNTS) {
        counter sum = 0;
        for (int warp = 0; warp < WARPS; warp++)
            sum += of_warp[warp][threadIdx.x];
        atomicAdd(&totals[threadIdx.x], sum);
    }
}

// Whole warps stay in the loop, for the sake of the shuffles.
template <axeb_type TYPE>
__global__ void __launch_bounds__(BLOCK) survey_matrix(csr a, int shift, counter *totals) {
    traits mine = {};
    for (int64_t k = thread_index(); (k - lane_index()) >> shift < a.rows; k += thread_count())
        share_rows(a, k, shift, [&](int32_t row, bool exists, int member, int lanes) {
            scalar diagonal = {0, 0};
            row_weight others = {0, 0};
            if (exists) {
                diagonal = diagonal_entry(TYPE, &a, row);
                others = survey_entries(TYPE, &a, row, diagonal, member, lanes, &mine);
            }
            for (int distance = 1; distance < lanes; distance *= 2) {
                others.sum += from_other_lane(others.sum, distance);
                others.largest = fmax(others.largest, from_other_lane(others.largest, distance));
            }
            if (exists && member == 0)
                survey_diagonal(TYPE, &a, row, diagonal, others, &mine);
        });
    add_to_totals(mine, totals);
}

axeb_status survey(queue *q, const csr *a, arena *scratch, traits *host_traits) {
    counter *totals = nullptr;
    TRY(TAKE(scratch, totals, COUNTS));
    TRY(gpu_zero(q, totals, sizeof(traits)));
    int shift = lane_shift_for(a, 8);
    TRY(with_type(a->type, [&](auto v) {
        return launch(q, striding(q, int64_t(a->rows) << shift, 12),
                      survey_matrix<number<decltype(v)>::tag>, *a, shift, totals);
    }));
    return gpu_copy(q, host_traits, totals, sizeof(traits));
}

} // namespace

axeb_status gpu_survey(queue *q, const csr *a, traits *host_traits) {
    arena scratch = {q->memory};
    axeb_status status = survey(q, a, &scratch, host_traits);
    arena_clear(&scratch);
    return status;
}
