// The steps of refinement from factors in single precision.
#include "arithmetic.cuh"
#include "lines.h"

namespace {

constexpr int COLUMNS_TOGETHER = 8;

// A thread loads several entries of one row before it stores any, since `to` may be `from`.
template <class To, class From>
__global__ void rescale(matrix<To> to, matrix<From> from, scaling by) {
    using wide = typename number<From>::wide;
    int blocks_down = divide_up(to.rows, BLOCK);
    int row = blockIdx.x % blocks_down * BLOCK + threadIdx.x;
    int first = blockIdx.x / blocks_down * COLUMNS_TOGETHER;
    if (row >= to.rows)
        return;
    From x[COLUMNS_TOGETHER];
#pragma unroll
    for (int c = 0; c < COLUMNS_TOGETHER; c++)
        x[c] = from(row, min(first + c, to.cols - 1));
    double down = weight_at(by.rows, row);
#pragma unroll
    for (int c = 0; c < COLUMNS_TOGETHER; c++)
        if (first + c < to.cols)
            to(row, first + c) = To(wide(x[c]) * down * weight_at(by.cols, first + c));
}

template <class V>
__device__ void subtract_multiple(matrix<V> y, V multiple, matrix<V> x) {
    V *__restrict__ to = &y(0, blockIdx.x);
    const V *__restrict__ from = &x(0, blockIdx.x);
#pragma unroll 8
    for (int i = threadIdx.x; i < y.rows; i += WIDEST_BLOCK)
        to[i] = minus_product(to[i], multiple, from[i]);
}

// A block takes a column. Both vectors are scaled alike, so that their products stay in range.
template <class V>
__global__ void __launch_bounds__(WIDEST_BLOCK)
    project(matrix<V> x, matrix<V> r, matrix<V> along_x, matrix<V> along_r, const double *weights) {
    int j = blockIdx.x;
    double largest = 0, square = 0;
    V overlap = V(0);
#pragma unroll 8
    for (int i = threadIdx.x; i < r.rows; i += WIDEST_BLOCK)
        largest = fmax(largest, weight(along_r(i, j)) * weights[i]);
    double scale =
        scale_for(over_widest_block(largest, [](double a, double b) { return fmax(a, b); }));
#pragma unroll 4
    for (int i = threadIdx.x; i < r.rows; i += WIDEST_BLOCK) {
        V d = along_r(i, j) * weights[i] * scale;
        overlap += conjugate(d) * (r(i, j) * weights[i] * scale);
        square += number<V>::widen(conjugate(d) * d).re;
    }
    square = over_widest_block(square, [](double a, double b) { return a + b; });
    overlap = over_widest_block(overlap, [](V a, V b) { return a + b; });
    V multiple = square == 0 ? V(0) : overlap / square;
    subtract_multiple(r, multiple, along_r);
    subtract_multiple(x, multiple, along_x);
}

} // namespace

axeb_status gpu_rescale(queue *q, view to, view from, scaling by) {
    grid shape = {divide_up(to.rows, BLOCK) * divide_up(to.cols, COLUMNS_TOGETHER)};
    return with_type(from.type, [&](auto zero) {
        using From = decltype(zero);
        auto into = [&](auto result) {
            using To = decltype(result);
            return launch(q, shape, rescale<To, From>, matrix<To>(to), matrix<From>(from), by);
        };
        return type_is_single(to.type) ? into(typename number<From>::single())
                                       : into(typename number<From>::wide());
    });
}

axeb_status gpu_project_out(queue *q, iterate target, iterate direction, const double *weights) {
    return with_type(target.r.type, [&](auto zero) {
        using V = typename number<decltype(zero)>::wide;
        return launch(q, grid{target.r.cols, WIDEST_BLOCK}, project<V>, matrix<V>(target.x),
                      matrix<V>(target.r), matrix<V>(direction.x), matrix<V>(direction.r), weights);
    });
}
