// How kernels are launched, and how their threads find work and add things up.
#pragma once

#include <algorithm>

#include "gpu.h"
#include "numbers.cuh"

constexpr int WARP = 32, BLOCK = 256, WARPS = BLOCK / WARP, WIDEST_BLOCK = 1024;
constexpr unsigned ALL_LANES = ~0u;

struct grid {
    int64_t blocks;
    int threads = BLOCK;
    bool early = false; // may start while the last kernel runs; it begins with follow_last_kernel()
    enum { IN_ANY_ORDER, ALL_RESIDENT, ONE_CLUSTER } together = IN_ANY_ORDER;
    size_t shared_bytes = 0;
};

// Does nothing for an empty grid.
template <class... Parameters, class... Arguments>
axeb_status launch(queue *q, grid g, void (*kernel)(Parameters...), Arguments... arguments) {
    if (g.blocks == 0)
        return AXEB_OK;
    cudaLaunchAttribute asked[2] = {{cudaLaunchAttributeProgrammaticStreamSerialization}};
    asked[0].val.programmaticStreamSerializationAllowed = 1;
    unsigned count = g.early && gpu_of(q)->fast_paths;
    if (g.together == grid::ALL_RESIDENT) {
        asked[count].id = cudaLaunchAttributeCooperative;
        asked[count++].val.cooperative = 1;
    } else if (g.together == grid::ONE_CLUSTER) {
        asked[count].id = cudaLaunchAttributeClusterDimension;
        asked[count++].val.clusterDim = {unsigned(g.blocks), 1, 1};
    }
    cudaLaunchConfig_t shape = {
        dim3(unsigned(g.blocks)), dim3(g.threads), g.shared_bytes, stream_of(q), asked, count};
    return gpu_check(q, cudaLaunchKernelEx(&shape, kernel, Parameters(arguments)...));
}

// A partition of the GPU may hold fewer blocks at once than the whole would.
template <class Kernel, class... Arguments>
axeb_status launch_resident(queue *q, int64_t most_blocks, Kernel kernel, Arguments... arguments) {
    grid shape = {most_blocks, BLOCK, false, grid::ALL_RESIDENT};
    axeb_status status;
    do
        status = launch(q, shape, kernel, arguments...);
    while (status != AXEB_OK && (shape.blocks /= 2) > 0);
    return status;
}

template <class Kernel>
axeb_status allow_shared_memory(queue *q, Kernel kernel, int bytes) {
    return gpu_check(
        q, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

// Waits until the last kernel has ended, and lets the next one be launched meanwhile.
__device__ inline void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// One thread for each of `threads`, and the rest of the last block.
template <class Kernel, class... Arguments>
axeb_status launch(queue *q, int64_t threads, Kernel kernel, Arguments... arguments) {
    return launch(q, grid{divide_up(threads, BLOCK)}, kernel, arguments...);
}

// For kernels that stride through their work and may end in grid_sum(): at least one block, and no
// more than `per_multiprocessor` on each.
inline grid striding(queue *q, int64_t threads, int per_multiprocessor) {
    int64_t most =
        std::min<int>(gpu_of(q)->multiprocessors * per_multiprocessor, MOST_SUMMING_BLOCKS);
    return {std::clamp<int64_t>(divide_up(threads, BLOCK), 1, most)};
}

inline grid early(grid g) {
    return {g.blocks, g.threads, true};
}

__device__ inline int64_t thread_index() {
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline int64_t thread_count() {
    return int64_t(gridDim.x) * blockDim.x;
}

__device__ inline int lane_index() {
    return threadIdx.x % WARP;
}

// Numbers the blocks in the order they start. A block that waits only for lower numbers then waits
// only for blocks that run or have run, however few fit on the device.
__device__ inline int take_ticket(unsigned *ticket) {
    __shared__ int taken;
    if (threadIdx.x == 0)
        taken = gridDim.x == 1 ? 0 : atomicInc(ticket, gridDim.x - 1);
    __syncthreads();
    return taken;
}

// A place that starts with every bit set keeps the least that it is given.
template <class Place>
__device__ void lower_to(Place *first, int64_t place) {
    auto word = reinterpret_cast<unsigned long long *>(first);
    if (static_cast<unsigned long long>(place) < __ldcg(word))
        atomicMin(word, place);
}

__device__ inline void report_fault(scratchpad *pad, int kind, int64_t place) {
    lower_to(&pad->findings[kind], place);
}

// Numbers what is found from 0, in any order. Findings start with every bit set, so the first ends
// as the last number.
__device__ inline int64_t count_finding(scratchpad *pad) {
    return atomicAdd(&pad->findings[0], 1ull) + 1;
}

template <class T>
__device__ T from_lane(T x, int lane) {
    return __shfl_sync(ALL_LANES, x, lane);
}

template <class Real>
__device__ complex_of<Real> from_lane(complex_of<Real> x, int lane) {
    return {from_lane(x.real(), lane), from_lane(x.imag(), lane)};
}

template <class T>
__device__ T from_other_lane(T x, int distance) {
    return __shfl_xor_sync(ALL_LANES, x, distance);
}

template <class Real>
__device__ complex_of<Real> from_other_lane(complex_of<Real> x, int distance) {
    return {from_other_lane(x.real(), distance), from_other_lane(x.imag(), distance)};
}

// Sums over each aligned run of `lanes` lanes, a power of two. The whole warp calls it.
template <class T>
__device__ T lanes_sum(T x, int lanes) {
#pragma unroll 1
    for (int distance = 1; distance < lanes; distance *= 2)
        x += from_other_lane(x, distance);
    return x;
}

// The result reaches every lane.
template <class T, class Join>
__device__ T over_warp(T x, Join join) {
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2)
        x = join(x, from_other_lane(x, distance));
    return x;
}

template <class T>
__device__ T warp_max(T x) {
    return over_warp(x, [](T a, T b) { return max(a, b); });
}

// The result reaches every thread of the block.
template <class T, class Join>
__device__ T over_widest_block(T x, Join join) {
    __shared__ T of_warp[WIDEST_BLOCK / WARP];
    x = over_warp(x, join);
    __syncthreads();
    if (lane_index() == 0)
        of_warp[threadIdx.x / WARP] = x;
    __syncthreads();
    return over_warp(of_warp[lane_index()], join);
}

// The totals reach the block's first thread.
__device__ inline void block_sum(double (&x)[3]) {
    __shared__ double of_warp[BLOCK / WARP][3];
    for (int distance = 1; distance < WARP; distance *= 2)
        for (double &part : x)
            part += from_other_lane(part, distance);
    for (int k = 0; k < 3 && lane_index() == 0; k++)
        of_warp[threadIdx.x / WARP][k] = x[k];
    __syncthreads();
    for (int warp = 1; warp < BLOCK / WARP && threadIdx.x == 0; warp++)
        for (int k = 0; k < 3; k++)
            x[k] += of_warp[warp][k];
}

// Sums over the grid, always in the same order: the block that ends last adds up the others' parts.
// Returns true in the one thread that gets the totals.
__device__ inline bool grid_sum(double (&x)[3], scratchpad *pad) {
    block_sum(x);
    bool last = false;
    if (threadIdx.x == 0) {
        for (int k = 0; k < 3; k++)
            pad->partial[blockIdx.x][k] = x[k];
        __threadfence();
        last = atomicInc(&pad->ticket, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (!__syncthreads_or(last))
        return false;
    x[0] = x[1] = x[2] = 0;
    for (int block = threadIdx.x; block < gridDim.x; block += BLOCK)
        for (int k = 0; k < 3; k++)
            x[k] += __ldcg(&pad->partial[block][k]);
    block_sum(x);
    return threadIdx.x == 0;
}

// The sums of a Krylov step, and the scalar work that ends it.
struct step_sums {
    double parts[3] = {};

    template <class V>
    __device__ void add(V partner, V y) {
        scalar p = number<V>::widen(partner), v = number<V>::widen(y);
        parts[0] += p.re * v.re, parts[2] += v.re * v.re;
        if (number<V>::is_complex)
            parts[0] += p.im * v.im, parts[1] += p.re * v.im - p.im * v.re, parts[2] += v.im * v.im;
    }

    __device__ void conclude(const step &s, scratchpad *pad) {
        if (s.event != NO_EVENT && grid_sum(parts, pad))
            recurrence_advance(s.state, s.event, {{parts[0], parts[1]}, parts[2]});
    }
};
