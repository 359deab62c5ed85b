// C -= L U in single precision, on the FP16 tensor cores. A number is the sum of a high and a low
// half, and three of the four products of halves matter. They are the thirds of one long product:
//
//     [low(L) S, high(L), high(L) S]  [high(U); low(U) S; high(U)] / S
//
// The scale S keeps the low halves clear of FP16's subnormal numbers. The small terms come first,
// since tensor cores cut their sums off instead of rounding them. A complex matrix is taken as a
// real one, as in warp_sums.cuh.
#include <cuda_fp16.h>

#include "tensor.cuh"

namespace {

constexpr float SCALE = 1024;

constexpr int GRAIN = 64, COLUMNS_TOGETHER = 4;

// `values` has room for three matrices like `padded`, each `third` after the last.
struct halved {
    __half *values;
    int64_t stride, third;
    int rows, cols;
};

enum role { OF_L, OF_COMPLEX_L, OF_U };

template <role ROLE>
__device__ void store_halves(halved to, int row, int col, float2 x) {
    constexpr float BEFORE = ROLE == OF_U ? 1 : SCALE, AFTER = SCALE / BEFORE;
    auto thirds = reinterpret_cast<__half2 *>(to.values + row + col * to.stride);
    __half2 high = __floats2half2_rn(x.x * BEFORE, x.y * BEFORE);
    float2 kept = __half22float2(high);
    __half2 low =
        __floats2half2_rn((x.x * BEFORE - kept.x) * AFTER, (x.y * BEFORE - kept.y) * AFTER);
    thirds[0] = ROLE == OF_U ? high : low;
    thirds[to.third / 2] = ROLE == OF_U ? low : __floats2half2_rn(kept.x / SCALE, kept.y / SCALE);
    thirds[to.third] = high;
}

// A thread takes two rows of a few columns. What lies beyond `from` becomes zero.
template <role ROLE>
__device__ void halve_entries(halved to, matrix<float> from, int64_t thread) {
    int pairs = to.rows / 2, row = thread % pairs * 2;
    int64_t first = thread / pairs * COLUMNS_TOGETHER;
    float2 x[COLUMNS_TOGETHER];
#pragma unroll
    for (int c = 0; c < COLUMNS_TOGETHER; c++) {
        int rows = first + c < from.cols ? from.rows : 0;
        x[c] = {row < rows ? from(row, first + c) : 0,
                row + 1 < rows ? from(row + 1, first + c) : 0};
    }
#pragma unroll
    for (int c = 0; c < COLUMNS_TOGETHER && first + c < to.cols; c++)
        if constexpr (ROLE == OF_COMPLEX_L) {
            store_halves<ROLE>(to, row, 2 * (first + c), x[c]);
            store_halves<ROLE>(to, row, 2 * (first + c) + 1, {-x[c].y, x[c].x});
        } else {
            store_halves<ROLE>(to, row, first + c, x[c]);
        }
}

__host__ __device__ int64_t blocks_for(halved h) {
    return divide_up(h.rows / 2 * divide_up(h.cols, COLUMNS_TOGETHER), BLOCK);
}

template <role ROLE_OF_L>
__global__ void halve_both(halved l_halves, matrix<float> l, halved u_halves, matrix<float> u) {
    int64_t thread_of_u = thread_index() - blocks_for(l_halves) * BLOCK;
    follow_last_kernel();
    if (thread_of_u < 0)
        halve_entries<ROLE_OF_L>(l_halves, l, thread_index());
    else
        halve_entries<OF_U>(u_halves, u, thread_of_u);
}

int64_t padded(int64_t length) {
    return divide_up(length, GRAIN) * GRAIN;
}

folded rows_of(folded c, span rows) {
    int64_t fold = c.upper.rows;
    return {view_rows(c.upper, {smaller(rows.begin, fold), smaller(rows.end, fold)}),
            view_columns(c.lower, {larger(rows.begin - fold, 0), larger(rows.end - fold, 0)})};
}

folded columns_of(folded c, span columns) {
    return {view_columns(c.upper, columns), view_rows(c.lower, columns)};
}

template <int PARTS>
axeb_status subtract_halves(queue *q, halved l, halved u, folded c) {
    view upper = {AXEB_FLOAT, PARTS * c.upper.rows, u.cols, PARTS * c.upper.stride, c.upper.values};
    view right = view_packed(AXEB_FLOAT, u.stride, u.cols, u.values);
    auto left = [&](int64_t first, int64_t rows) {
        return view{AXEB_FLOAT, rows, right.rows, l.stride, l.values + first};
    };
    TRY(blas_add_halves(q, as_it_is(upper), -1 / SCALE, left(0, upper.rows), right));
    return blas_add_halves(q, {c.lower, AXEB_TRANSPOSE}, -1 / SCALE, left(upper.rows, c.lower.cols),
                           right);
}

template <int PARTS>
axeb_status subtract_in_room(queue *q, view l, view u, folded c) {
    loan room = tools_of(q)->room;
    int64_t rows = padded(PARTS * l.rows), terms = padded(PARTS * l.cols);
    if (3 * terms * (rows + u.cols) * int64_t(sizeof(__half)) > room.bytes) {
        if (std::max(rows, u.cols) <= GRAIN * PARTS)
            return blas_subtract(q, l, u, c);
        bool by_rows = rows > u.cols;
        span all = {0, by_rows ? l.rows : u.cols}, first = span_first_half(all, GRAIN);
        for (span part : {first, span{first.end, all.end}})
            TRY(by_rows
                    ? subtract_in_room<PARTS>(q, view_rows(l, part), u, rows_of(c, part))
                    : subtract_in_room<PARTS>(q, l, view_columns(u, part), columns_of(c, part)));
        return AXEB_OK;
    }
    auto values = static_cast<__half *>(room.address);
    halved l_halves = {values, rows, rows * terms, int(rows), int(terms / PARTS)};
    halved u_halves = {values + 3 * rows * terms, 3 * terms, terms, int(terms), int(u.cols)};
    TRY(launch(q, early(grid{blocks_for(l_halves) + blocks_for(u_halves)}),
               halve_both < PARTS == 2 ? OF_COMPLEX_L : OF_L >, l_halves, as_real<float, PARTS>(l),
               u_halves, as_real<float, PARTS>(u)));
    return subtract_halves<PARTS>(q, l_halves, u_halves, c);
}

} // namespace

axeb_status subtract_by_halves(queue *q, view l, view u, folded c) {
    return type_is_complex(l.type) ? subtract_in_room<2>(q, l, u, c)
                                   : subtract_in_room<1>(q, l, u, c);
}
