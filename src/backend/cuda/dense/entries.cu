// Kernels that visit each entry of a matrix once.
#include "arithmetic.cuh"
#include "lines.h"

namespace {

// Visits (i, j, i + j * rows) with one division for each thread, whatever the shape.
template <class Visit>
__device__ void each_place(view a, Visit visit) {
    int64_t row = thread_index() % a.rows, col = thread_index() / a.rows;
    int64_t down = thread_count() % a.rows, across = thread_count() / a.rows;
#pragma unroll 4
    for (int64_t place = thread_index(); place < a.rows * a.cols; place += thread_count()) {
        visit(row, col, place);
        row += down, col += across;
        if (row >= a.rows)
            row -= a.rows, col++;
    }
}

template <class V>
__device__ V &entry_of(selection s, int64_t i, int64_t j) {
    int64_t row = s.rows ? __ldg(s.rows + i) : i, col = s.cols ? __ldg(s.cols + j) : j;
    return static_cast<V *>(s.a.values)[row + col * s.a.stride];
}

template <class V, class Visit>
__device__ void each_entry(view a, Visit visit) {
    each_place(a, [&](int64_t i, int64_t j, int64_t place) {
        visit(entry_of<V>({a, nullptr, nullptr}, i, j), place);
    });
}

template <class V>
__global__ void copy_entries(selection to, selection from, view shape) {
    each_place(shape, [&](int64_t i, int64_t j, int64_t) {
        entry_of<V>(to, i, j) = entry_of<V>(from, i, j);
    });
}

template <class V>
__global__ void compose_entries(view to, origins parts, multiplicand from) {
    follow_last_kernel();
    each_place(to, [&](int64_t i, int64_t j, int64_t) {
        origin source = i > j ? parts.below : i == j ? parts.diagonal : parts.above;
        V x = V(source == ONES);
        if (source == COPIED)
            x = from.op == AXEB_PLAIN ? entry_of<V>({from.a}, i, j) : entry_of<V>({from.a}, j, i);
        if (source != KEPT)
            entry_of<V>({to}, i, j) =
                from.op == AXEB_CONJUGATE_TRANSPOSE && source == COPIED ? conjugate(x) : x;
    });
}

grid for_entries(queue *q, view a) {
    return view_is_empty(a) ? grid{0} : striding(q, a.rows * a.cols, 8);
}

template <class V>
__global__ void find_odd(view a, oddity what, int64_t *first) {
    int64_t found = NOWHERE;
    each_entry<V>(a, [&](V x, int64_t place) {
        bool odd = what == NOT_FINITE ? !is_finite(x) : x == V(0);
        found = odd ? min(found, place) : found;
    });
    if (found != NOWHERE)
        lower_to(first, found);
}

template <class V>
__global__ void take_signs(view a) {
    each_entry<V>(a, [](V &x, int64_t) { x = number<V>::from(sign_of(number<V>::widen(x))); });
}

// A block measures LINES lines, and neighbouring threads read neighbouring entries.
template <class V, int LINES>
__global__ void measure_lines(const V *values, int64_t count, int64_t length, int64_t line_step,
                              int64_t entry_step, const double *weights, line_measure *lines) {
    constexpr int APART = BLOCK / LINES, BATCH = sizeof(V) > 8 ? 8 : 16;
    __shared__ line_measure parts[BLOCK];
    int64_t line = int64_t(blockIdx.x) * LINES + threadIdx.x % LINES;
    line_measure mine = {};
    for (int64_t first = threadIdx.x / LINES; first < length && line < count;
         first += BATCH * APART) {
        V x[BATCH];
        const V *entry = values + line * line_step + first * entry_step;
#pragma unroll
        for (int b = 0; b < BATCH; b++, entry += APART * entry_step)
            x[b] = first + b * APART < length ? *entry : V(0);
#pragma unroll
        for (int b = 0; b < BATCH; b++)
            if (int64_t k = first + b * APART; k < length)
                measure_add(&mine, modulus_of(number<V>::widen(x[b])) * weight_at(weights, k), k);
    }
    parts[threadIdx.x] = mine;
    for (int half = BLOCK / 2; half >= LINES; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            measure_merge(&parts[threadIdx.x], parts[threadIdx.x + half]);
    }
    if (threadIdx.x < LINES && line < count)
        lines[line] = parts[threadIdx.x];
}

} // namespace

axeb_status gpu_copy_selected(queue *q, selection to, selection from, int64_t rows, int64_t cols) {
    view shape = {to.a.type, rows, cols, rows, nullptr};
    return with_type(shape.type, [&](auto zero) {
        return launch(q, for_entries(q, shape), copy_entries<decltype(zero)>, to, from, shape);
    });
}

axeb_status gpu_compose(queue *q, view to, origins parts, multiplicand from) {
    if (parts.below == KEPT)
        to.rows = smaller(to.rows, to.cols);
    if (parts.above == KEPT)
        to.cols = smaller(to.rows, to.cols);
    return with_type(to.type, [&](auto zero) {
        return launch(q, early(for_entries(q, to)), compose_entries<decltype(zero)>, to, parts,
                      from);
    });
}

axeb_status gpu_clear_findings(queue *q, lu_findings *found) {
    return gpu_fill_ones(q, found, sizeof *found);
}

axeb_status gpu_find(queue *q, view a, oddity what, int64_t *first) {
    return with_type(a.type, [&](auto zero) {
        return launch(q, for_entries(q, a), find_odd<decltype(zero)>, a, what, first);
    });
}

axeb_status gpu_keep_signs(queue *q, view a) {
    return with_type(a.type, [&](auto zero) {
        return launch(q, for_entries(q, a), take_signs<decltype(zero)>, a);
    });
}

axeb_status gpu_measure(queue *q, view a, bool by_rows, const double *weights,
                        line_measure *lines) {
    return with_type(a.type, [&](auto zero) {
        using V = decltype(zero);
        if (by_rows)
            return launch(q, grid{divide_up(a.rows, WARP / 2)}, measure_lines<V, WARP / 2>,
                          a.values, a.rows, a.cols, 1, a.stride, weights, lines);
        return launch(q, grid{a.cols}, measure_lines<V, 1>, a.values, a.cols, a.rows, a.stride, 1,
                      weights, lines);
    });
}
