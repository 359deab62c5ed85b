// Householder QR of a narrow strip of any height, rank and scale, on any GPU. The strip stays in
// memory, and the grid meets once for each column: one pass applies a reflector, and sums the next
// column's products with itself and with the others. Sums are in double, of scaled columns.
#include <cooperative_groups.h>

#include "dense/arithmetic.cuh"
#include "qr.h"

namespace {

constexpr int WIDTH = REFLECTED_AT_ONCE;

// Beside a column whose largest entry is 1, this square is far below rounding.
constexpr double NEGLIGIBLE = 0x1p-900;

// What the blocks tell each other. Meetings take turns with the two halves.
template <class Wide>
struct meeting_place {
    Wide top[2][WIDTH], of_block[2][WIDTH][BLOCK];
};

template <class V>
class strip {
    using Wide = typename number<V>::wide;

  public:
    struct shared {
        Wide of_warp[WIDTH][WARPS], totals[WIDTH];
        Wide inverse, steps[WIDTH]; // v = column * inverse; later columns lose v * steps
        double scales[WIDTH];
    };

    __device__ strip(matrix<V> a, meeting_place<Wide> &place, shared &state)
        : a(a), place(place), state(state) {}

    __device__ void find_scales() {
        Wide largest[WIDTH] = {};
        auto larger_of = [](Wide x, Wide y) { return weight(x) < weight(y) ? y : x; };
        for (int64_t row = thread_index(); row < a.rows; row += thread_count())
#pragma unroll
            for (int c = 0; c < WIDTH; c++)
                if (c < a.cols)
                    largest[c] = larger_of(largest[c], Wide(a(row, c)));
        meet(largest, 1, larger_of);
        if (int c = threadIdx.x; c < WIDTH)
            state.scales[c] = ldexp(1.0, -min(max(ilogb(weight(state.totals[c])), -1000), 1000));
        __syncthreads();
    }

    // Applies reflector j - 1, or at first the scales.
    __device__ void pass(int j) {
        Wide sums[WIDTH] = {};
        for (int64_t row = thread_index(); row < a.rows; row += thread_count()) {
            if (row < j)
                continue;
            V x[WIDTH] = {}, *entry = &a(row, j);
#pragma unroll
            for (int c = 0; c < WIDTH; c++)
                if (j + c < a.cols)
                    x[c] = entry[c * a.stride];
            Wide v = j ? Wide(entry[-a.stride] = V(Wide(entry[-a.stride]) * state.inverse)) : 0;
#pragma unroll
            for (int c = 0; c < WIDTH; c++) {
                if (j + c >= a.cols)
                    break;
                x[c] = V(j ? minus_product(Wide(x[c]), v, state.steps[c + 1])
                           : Wide(x[c]) * state.scales[c]);
                entry[c * a.stride] = row == j ? V(c == 0) : x[c];
                if (row == j)
                    place.top[j % 2][c] = x[c];
                else
                    sums[c] += conjugate(Wide(x[0])) * Wide(x[c]);
            }
        }
        if (j < a.cols)
            meet(sums, j % 2, [](Wide x, Wide y) { return x + y; });
    }

    // Thread c finds what reflector j does to column j + c.
    __device__ void choose_reflector(int j, V *tau, matrix<V> r) {
        if (int c = threadIdx.x; j + c < a.cols) {
            scalar alpha = number<Wide>::widen(place.top[j % 2][0]);
            double rest = number<Wide>::widen(state.totals[0]).re + alpha.im * alpha.im;
            bool reflects = !(rest <= NEGLIGIBLE);
            double beta =
                reflects ? -copysign(sqrt(alpha.re * alpha.re + rest), alpha.re) : alpha.re;
            Wide gap = number<Wide>::from(alpha) - beta, top = place.top[j % 2][c];
            Wide t = reflects ? -gap / beta : 0, inverse = reflects ? ordinary_inverse(gap) : 0;
            state.steps[c] = conjugate(t) * (top + conjugate(inverse) * state.totals[c]);
            if (c == 0)
                state.inverse = inverse;
            if (blockIdx.x == 0) {
                r(j + c, j) = V(0);
                r(j, j + c) =
                    V((c ? top - state.steps[c] : Wide(beta)) * (1 / state.scales[j + c]));
                if (c == 0)
                    tau[j] = V(t);
            }
        }
        __syncthreads();
    }

  private:
    matrix<V> a;
    meeting_place<Wide> &place;
    shared &state;

    // Joins the values of all threads, in a fixed order, into every block's totals.
    template <class Join>
    __device__ void meet(const Wide (&mine)[WIDTH], int half, Join join) {
        int warp = threadIdx.x / WARP;
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            if (Wide joined = over_warp(mine[c], join); lane_index() == 0)
                state.of_warp[c][warp] = joined;
        __syncthreads();
        if (int c = threadIdx.x; c < WIDTH) {
            Wide joined = 0;
            for (Wide x : state.of_warp[c])
                joined = join(joined, x);
            place.of_block[half][c][blockIdx.x] = joined;
        }
        cooperative_groups::this_grid().sync();
        for (int c = warp; c < WIDTH; c += WARPS) {
            Wide joined = 0;
            for (int block = lane_index(); block < gridDim.x; block += WARP)
                joined = join(joined, place.of_block[half][c][block]);
            if (joined = over_warp(joined, join); lane_index() == 0)
                state.totals[c] = joined;
        }
        __syncthreads();
    }
};

template <class V>
__global__ void __launch_bounds__(BLOCK, 1)
    reflect(matrix<V> a, V *tau, matrix<V> r, meeting_place<typename number<V>::wide> *place) {
    __shared__ typename strip<V>::shared state;
    strip<V> s(a, *place, state);
    s.find_scales();
#pragma unroll 1
    for (int j = 0; j <= a.cols; j++) {
        s.pass(j);
        s.choose_reflector(j, tau, r);
    }
}

} // namespace

axeb_status gpu_reflect_strip(queue *q, view a, void *tau, view r) {
    if (view_is_empty(a))
        return AXEB_OK;
    int64_t blocks =
        std::min<int64_t>({divide_up(a.rows, BLOCK), gpu_of(q)->multiprocessors, BLOCK});
    return with_type(a.type, [&](auto zero) {
        return launch_resident(q, blocks, reflect<decltype(zero)>, a, tau, r, tools_of(q)->scratch);
    });
}
