// A block row of U: the swaps of a narrow panel and the solve with its triangle, in one pass. A
// warp keeps a few columns in registers, and the triangle streams through shared memory.
#include "copies.cuh"
#include "pivoting.cuh"
#include "substitution.cuh"

namespace {

constexpr int THREADS = SMALL_TRIANGLE, SOLVERS = THREADS / WARP, FEW_COLUMNS = 256;

// Rows of the top take their values from anywhere, but rows below only from the top.
template <class V, int SLOTS, int COLUMNS>
__device__ void load_swapped(V (&x)[SLOTS][COLUMNS], matrix<V> b, int first, int order, swaps s) {
    __shared__ alignas(16) int with[SMALL_TRIANGLE];
    __shared__ row_move top[SMALL_TRIANGLE], below[SMALL_TRIANGLE];
    int t = threadIdx.x;
    row_move up = {t, t}, down = {};
    if (s.with) {
        if (t < order)
            with[t] = s.with[s.steps.begin + t] - s.origin;
        __syncthreads();
        down.to = down.from = t < order ? with[t] : 0;
        trace_back(with, 0, order, false, up.from, down.from);
    }
    top[t] = up, below[t] = down;
    __syncthreads();

    V displaced[SLOTS][COLUMNS];
    each_held<SLOTS, COLUMNS>(order, b.cols - first, [&](int slot, int c, int row) {
        x[slot][c] = b(top[row].from, first + c);
        if (below[row].to >= order)
            displaced[slot][c] = b(below[row].from, first + c);
    });
    __syncwarp();
    each_held<SLOTS, COLUMNS>(order, b.cols - first, [&](int slot, int c, int row) {
        if (below[row].to >= order)
            b(below[row].to, first + c) = displaced[slot][c];
    });
}

template <class V, int SLOTS, int COLUMNS>
__global__ void __launch_bounds__(THREADS) solve_block_row(matrix<V> l, matrix<V> b, swaps s) {
    constexpr int ROWS = SLOTS * WARP,
                  STAGE = sizeof(V) * SLOTS > 16 ? 16384 / sizeof(V) / ROWS : WARP;
    __shared__ V stages[2][STAGE][ROWS];
    int order = l.cols, first = (blockIdx.x * SOLVERS + threadIdx.x / WARP) * COLUMNS;

    auto fetch = [&](int begin) {
        constexpr int TURNS = STAGE * ROWS / THREADS;
        int row = threadIdx.x % ROWS, k = threadIdx.x / ROWS * TURNS;
        int count = row < order ? row - begin - k : 0;
        V *to = &stages[begin / STAGE % 2u][k][row];
        const V *from = &l(row, begin + k);
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++, from += l.stride)
            copy_later<1>(to + turn * ROWS, from, turn < count);
        commit_copies();
    };

    follow_last_kernel();
    fetch(0);
    V x[SLOTS][COLUMNS] = {};
    load_swapped(x, b, first, order, s);
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++)
#pragma unroll 1
        for (int k = slot * WARP; k < min(order, (slot + 1) * WARP); k += STAGE) {
            await_copies<0>();
            if (k + STAGE < order)
                fetch(k + STAGE);
#pragma unroll(COLUMNS == 1 ? 2 : 1)
            for (int step = 0; step < STAGE; step += STRIDE)
                substitute<ROWS>(x, slot, k + step, stages[k / STAGE % 2u][step]);
        }
    each_held<SLOTS, COLUMNS>(order, b.cols - first,
                              [&](int slot, int c, int row) { b(row, first + c) = x[slot][c]; });
}

template <class V, int COLUMNS>
axeb_status solve_by(queue *q, view l, view b, swaps s) {
    constexpr int SLOTS = SMALL_TRIANGLE / WARP;
    auto kernel = l.cols > SMALL_TRIANGLE / 2 ? solve_block_row<V, SLOTS, COLUMNS>
                                              : solve_block_row<V, SLOTS / 2, COLUMNS>;
    grid shape = {divide_up(b.cols, SOLVERS * COLUMNS), THREADS, COLUMNS == 1};
    return launch(q, shape, kernel, matrix<V>(l), matrix<V>(b), s);
}

} // namespace

// One column to a warp ends soonest, and four cost least.
axeb_status solve_swapped_row(queue *q, view l, view b, swaps s) {
    return with_type(b.type, [&](auto zero) {
        using V = decltype(zero);
        return b.cols <= FEW_COLUMNS ? solve_by<V, 1>(q, l, b, s) : solve_by<V, 4>(q, l, b, s);
    });
}
