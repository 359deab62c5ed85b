// A strip in one cluster of blocks, a group of columns at a time. Each group is brought up to date
// as it is loaded, so the strip is one launch, and waits only once for room beside a running
// update.
#include <cooperative_groups.h>

#include "copies.cuh"
#include "group.cuh"
#include "substitution.cuh"

namespace {

constexpr int FEWEST_THREADS = BLOCK / 2;

// To a thread.
template <class V>
constexpr int MOST_ROWS = sizeof(V) == 4 ? 16 : 8;
static_assert(MOST_BLOCKS * BLOCK * MOST_ROWS<float> - 1 <= UINT16_MAX);

// Shared memory limits the strip. Registers limit the group, and so does the length of an offer.
template <class V>
constexpr int STRIP_WIDTH = sizeof(V) == 16 ? 32 : 64;

template <class V, int ROWS>
constexpr int GROUP_WIDTH = std::min<int>(STRIP_WIDTH<V> / 2, 512 / sizeof(V) / ROWS);

#if __CUDA_ARCH__ >= 900

// What a group needs of the `done` columns before it. Lives in shared memory.
template <class V, int WIDTH>
struct earlier_groups {
    static constexpr int MOST = STRIP_WIDTH<V> - WIDTH;
    static constexpr int SLOTS = (MOST + WARP - 1) / WARP, PITCH = SLOTS * WARP + 1;

    alignas(packet) int with[STRIP_WIDTH<V>], pivot_rows[STRIP_WIDTH<V>];
    V lower[MOST * PITCH];                // the pivot rows' part of L, by columns
    alignas(packet) V upper[MOST][WIDTH]; // and of U, above the group

    __device__ void open() {
        for (int k = threadIdx.x; k < MOST * PITCH; k += blockDim.x)
            lower[k] = V(0);
    }

    __device__ void gather(matrix<V> a, int done) {
        int c = threadIdx.x % WIDTH, fresh = done - WIDTH + c;
        const V *fresh_row = &a(pivot_rows[fresh], 0), *column = &a(0, min(done + c, a.cols - 1));
#pragma unroll 1
        for (int k = threadIdx.x / WIDTH; k < done; k += blockDim.x / WIDTH) {
            copy_later<1>(&lower[k * PITCH + fresh], fresh_row + k * a.stride, k < fresh);
            copy_later<1>(&upper[k][c], column + pivot_rows[k], 1);
        }
        commit_copies();
        await_copies<0>();
    }

    // Every block solves for U, which saves an exchange.
    __device__ void solve(int done) {
        constexpr int SHARE = WIDTH >= 8 ? WIDTH / 8 : 1;
#pragma unroll 1
        for (int first = threadIdx.x / WARP * SHARE; first < WIDTH;
             first += blockDim.x / WARP * SHARE) {
            V u[SLOTS][SHARE] = {};
            each_held<SLOTS, SHARE>(done, SHARE,
                                    [&](int s, int c, int i) { u[s][c] = upper[i][first + c]; });
#pragma unroll
            for (int s = 0; s < SLOTS; s++)
#pragma unroll 1
                for (int k = s * WARP; k < min(done, (s + 1) * WARP); k += STRIDE)
                    substitute<PITCH>(u, s, k, &lower[k * PITCH]);
            each_held<SLOTS, SHARE>(done, SHARE,
                                    [&](int s, int c, int i) { upper[i][first + c] = u[s][c]; });
        }
        __syncthreads();
    }

    // A row that has been a pivot stops at its own step, which leaves its part of U.
    template <int ROWS>
    __device__ void subtract_from(column_group<V, ROWS, WIDTH> &group, matrix<V> a,
                                  int done) const {
        constexpr int BATCH = ROWS == MOST_ROWS<V> || sizeof(V) > 8 ? 2 : 4;
        V l[BATCH][ROWS], next[BATCH][ROWS];
        const V *column = &a(group.row(0), 0);
        auto fetch = [&](int first) {
#pragma unroll
            for (int k = 0; k < BATCH; k++, column += a.stride)
#pragma unroll
                for (int r = 0; r < ROWS; r++)
                    next[k][r] = first + k < min(group.position[r], done) ? column[r * WARP] : V(0);
        };
        fetch(0);
#pragma unroll 1
        for (int first = 0; first < done; first += BATCH) {
            memcpy(l, next, sizeof l);
            fetch(first + BATCH);
#pragma unroll
            for (int k = 0; k < BATCH; k++)
#pragma unroll
                for (int c = 0; c < WIDTH; c++)
#pragma unroll
                    for (int r = 0; r < ROWS; r++)
                        group.x[r][c] = minus_product(group.x[r][c], l[k][r], upper[first + k][c]);
        }
    }
};

// Hides where an address came from. The compiler would otherwise work it out anew at each use, from
// a special register that is slow to read.
template <class T>
__device__ T &in_a_register(T &shared) {
    return *static_cast<T *>(__cvta_shared_to_generic(from_lane(shared_address(&shared), 0)));
}

#endif

template <class V, int ROWS>
__global__ void __launch_bounds__(BLOCK, 1) factor(strip_job<V> job) {
#if __CUDA_ARCH__ >= 900
    constexpr int WIDTH = GROUP_WIDTH<V, ROWS>;
    __shared__ group_state<V, WIDTH> state;
    __shared__ earlier_groups<V, WIDTH> earlier;
    auto cluster = cooperative_groups::this_cluster();
    column_group<V, ROWS, WIDTH> group(job, in_a_register(state));
    state.open(), earlier.open();
    cudaGridDependencySynchronize();

#pragma unroll 1
    for (int first = 0; first < job.strip.cols; first += WIDTH) {
        cluster.barrier_arrive();
        group.load(first);
        cluster.barrier_wait();
        if (first > 0) {
            earlier.gather(job.strip, first);
            earlier.solve(first);
            earlier.subtract_from(group, job.strip, first);
        }
        group.factor(first);
        if (int j = threadIdx.x; j < STRIP_WIDTH<V>)
            earlier.with[j] = group.my_step.position, earlier.pivot_rows[j] = group.my_step.row;
    }
    cudaTriggerProgrammaticLaunchCompletion();
    __syncthreads();
    job.finish(earlier.with, [&] { cluster.sync(); });
#endif
}

template <class Kernel>
axeb_status allow_large_clusters(queue *q, Kernel kernel) {
    return gpu_check(
        q, cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
}

// A step is shortest with few rows to a thread, then with one warp to a scheduler, then with few
// blocks to write to.
template <class V, int ROWS = 1>
axeb_status factor_thinly(queue *q, strip_job<V> job) {
    int blocks = tools_of(q)->cluster_size, needed = divide_up(job.strip.rows, ROWS);
    if constexpr (ROWS < MOST_ROWS<V>)
        if (blocks * BLOCK < needed)
            return factor_thinly<V, 2 * ROWS>(q, job);
    int threads = blocks * FEWEST_THREADS >= needed ? FEWEST_THREADS : BLOCK;
    while (blocks > 2 && blocks / 2 * threads >= needed)
        blocks /= 2;
    if (blocks > MOST_BLOCKS / 2)
        TRY(allow_large_clusters(q, factor<V, ROWS>));
    return launch(q, grid{blocks, threads, true, grid::ONE_CLUSTER}, factor<V, ROWS>, job);
}

} // namespace

int find_cluster_size(queue *q) {
    auto kernel = factor<double, MOST_ROWS<double>>;
    cudaLaunchConfig_t shape = {dim3(MOST_BLOCKS), dim3(BLOCK)};
    int most = 0;
    if (!gpu_of(q)->fast_paths || allow_large_clusters(q, kernel) != AXEB_OK ||
        gpu_check(q, cudaOccupancyMaxPotentialClusterSize(&most, kernel, &shape)) != AXEB_OK)
        return 0;
    return most >= MOST_BLOCKS ? MOST_BLOCKS : most >= MOST_BLOCKS / 2 ? MOST_BLOCKS / 2 : 0;
}

int64_t cluster_strip_width(const queue *q, axeb_type type, int64_t rows) {
    return with_type(type, [&](auto zero) {
        using V = decltype(zero);
        return rows > tools_of(q)->cluster_size * BLOCK * MOST_ROWS<V> ? 0 : STRIP_WIDTH<V>;
    });
}

axeb_status factor_in_cluster(queue *q, view panel, span strip, swaps s) {
    return with_type(panel.type, [&](auto zero) {
        return factor_thinly(q, strip_job<decltype(zero)>(panel, strip, s));
    });
}
