// The passes of GMRES over its basis. How many columns there are is known only on the device, so
// that the host need not wait between iterations.
#include "threads.cuh"

namespace {

constexpr int BLOCKS_PER_MULTIPROCESSOR = 4;

// Columns that a thread has in flight.
template <class V>
constexpr int AT_ONCE = number<V>::is_complex ? 4 : 8;

template <class V>
__device__ typename number<V>::wide widened(V x) {
    return number<typename number<V>::wide>::from(number<V>::widen(x));
}

__device__ double conj(double x) {
    return x;
}

// Leaves this block's part of some dot products in b.partial. w is column `vectors`.
template <class V>
__device__ void project_some(const basis &b, int vectors, int first, const V *w) {
    using wide = typename number<V>::wide;
    __shared__ scalar of_warp[AT_ONCE<V>][WARPS];
    const V *v = static_cast<const V *>(b.v) + first * b.stride;
    wide dots[AT_ONCE<V>] = {};
    for (int64_t row = thread_index(); row < b.length; row += thread_count()) {
        V own = w[row], others[AT_ONCE<V>];
#pragma unroll
        for (int k = 0; k < AT_ONCE<V>; k++)
            others[k] = first + k < vectors ? v[k * b.stride + row] : own;
#pragma unroll
        for (int k = 0; k < AT_ONCE<V>; k++)
            dots[k] += conj(widened(others[k])) * widened(own);
    }
#pragma unroll
    for (int k = 0; k < AT_ONCE<V>; k++) {
        wide sum = lanes_sum(dots[k], WARP);
        if (lane_index() == 0)
            of_warp[k][threadIdx.x / WARP] = number<wide>::widen(sum);
    }
    __syncthreads();
    if (int k = threadIdx.x; k < AT_ONCE<V> && first + k <= vectors) {
        scalar sum = {0, 0};
        for (scalar part : of_warp[k])
            sum = scalar_plus(sum, part);
        b.partial[(first + k) * gridDim.x + blockIdx.x] = sum;
    }
    __syncthreads();
}

template <class V>
__global__ void __launch_bounds__(BLOCK, BLOCKS_PER_MULTIPROCESSOR)
    project(basis b, const V *w, const V *z, step s) {
    follow_last_kernel();
    if (*s.gate)
        return;
    const int vectors = s.state->period.vectors;
    for (int first = 0; first <= vectors; first += AT_ONCE<V>)
        project_some(b, vectors, first, w);
    if (!z)
        return;
    V *kept = static_cast<V *>(b.z) + (vectors - 1) * b.stride;
    for (int64_t row = thread_index(); row < b.length; row += thread_count())
        kept[row] = z[row];
}

// One block. A warp adds up each dot product, and then one thread advances the scalars.
__global__ void __launch_bounds__(WIDEST_BLOCK) conclude(basis b, int shares, step s) {
    follow_last_kernel();
    if (*s.gate)
        return;
    const int vectors = s.state->period.vectors;
    for (int k = threadIdx.x / WARP; k <= vectors; k += WIDEST_BLOCK / WARP) {
        scalar sum = {0, 0};
#pragma unroll 4
        for (int share = lane_index(); share < shares; share += WARP)
            sum = scalar_plus(sum, b.partial[k * shares + share]);
        sum = {lanes_sum(sum.re, WARP), lanes_sum(sum.im, WARP)};
        if (lane_index() == 0)
            b.scalars.weights[k] = sum;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        arnoldi_advance(b.scalars, s.state, s.event);
}

template <class V>
__global__ void __launch_bounds__(BLOCK, BLOCKS_PER_MULTIPROCESSOR)
    expand(basis b, const V *w, V *y, step s) {
    using wide = typename number<V>::wide;
    follow_last_kernel();
    if (*s.gate)
        return;
    const int terms = s.state->period.terms;
    const double factor = s.state->period.factor;
    V *columns = static_cast<V *>(w ? b.v : b.z);
    for (int64_t row = thread_index(); row < b.length; row += thread_count()) {
        wide sum = widened(w ? w[row] : V(0));
#pragma unroll 8
        for (int k = 0; k < terms; k++)
            sum += number<wide>::from(b.scalars.weights[k]) * widened(columns[k * b.stride + row]);
        V result = number<V>::from(number<wide>::widen(sum * factor));
        y[row] = result;
        if (w)
            columns[terms * b.stride + row] = result;
    }
}

} // namespace

axeb_status gpu_project(queue *q, const basis *b, const void *w, const void *z, const step *s) {
    grid shape = striding(q, b->length, BLOCKS_PER_MULTIPROCESSOR);
    shape.blocks = smaller(shape.blocks, b->shares);
    TRY(with_type(b->type, [&](auto v) {
        return launch(q, early(shape), project<decltype(v)>, *b, w, z, *s);
    }));
    return launch(q, early({1, WIDEST_BLOCK}), conclude, *b, shape.blocks, *s);
}

axeb_status gpu_expand(queue *q, const basis *b, const void *w, void *y, const step *s) {
    grid shape = striding(q, b->length, BLOCKS_PER_MULTIPROCESSOR);
    return with_type(b->type, [&](auto v) {
        return launch(q, early(shape), expand<decltype(v)>, *b, w, y, *s);
    });
}
