// y = A x, straight from CSR.
//
// A warp takes a run of rows and streams their entries in chunks, so loads are whole and many are
// in flight however ragged the rows. The products pass through shared memory to each row's lanes.
#include "csr.h"
#include "pieces.cuh"
#include "residual.h"

namespace {

constexpr int PER_LANE = 8, CHUNK = PER_LANE * WARP, LONG_SHARE = 32;

template <class V>
constexpr int BLOCKS_PER_MULTIPROCESSOR = sizeof(V) > 8 ? 2 : 4;

template <class V>
__device__ void form_products(const csr &a, int64_t first, int count, const V *x, V *products) {
    const int32_t *columns = a.columns + first + lane_index();
    const V *values = static_cast<const V *>(a.values) + first + lane_index();
    int32_t column[PER_LANE];
    V value[PER_LANE];
#pragma unroll
    for (int i = 0; i < PER_LANE; i++) {
        bool inside = i * WARP + lane_index() < count;
        column[i] = inside ? load_once(columns + i * WARP) : -1;
        value[i] = inside ? load_once(values + i * WARP) : V(0);
    }
#pragma unroll
    for (int i = 0; i < PER_LANE; i++)
        value[i] *= column[i] >= 0 ? x[column[i]] : V(0);
#pragma unroll
    for (int i = 0; i < PER_LANE; i++)
        products[i * WARP + lane_index()] = value[i];
}

// A lane's share of the sum of products `begin` to `end`, which are its row's. The whole warp helps
// with a row that is long for its lanes.
template <class V>
__device__ V sum_share(const V *products, int begin, int end, int lanes) {
    const int member = lane_index() & (lanes - 1);
    const bool is_long = end - begin > LONG_SHARE * lanes;
    V sum = V(0);
    for (int k = begin + member; k < end && !is_long; k += lanes)
        sum += products[k];
    for (unsigned rest = __ballot_sync(ALL_LANES, is_long && member == 0); rest; rest &= rest - 1) {
        int owner = __ffs(rest) - 1, its_end = __shfl_sync(ALL_LANES, end, owner);
        V part = V(0);
        for (int k = __shfl_sync(ALL_LANES, begin, owner) + lane_index(); k < its_end; k += WARP)
            part += products[k];
        part = lanes_sum(part, WARP);
        sum = lane_index() == owner ? part : sum;
    }
    return sum;
}

// What the kernels know of a product besides its vectors.
struct sharing {
    int shift; // a row has 2^shift lanes
    runs part;
    pieces cut;
    scratchpad *pad;
};

// For each row, one thread calls finish(row, that row of A x, that row of `beside` or zero). If
// IN_PIECES, sum_pieces() has run.
template <bool IN_PIECES, class V, class Finish>
__device__ void for_each_product(const csr &a, const sharing &s, const V *x, const V *beside,
                                 Finish finish) {
    __shared__ V shared[BLOCK / WARP][CHUNK];
    V *products = shared[threadIdx.x / WARP];
    int lanes = 1 << s.shift, member = lane_index() & (lanes - 1);

    for (int64_t k = thread_index() / WARP; k < s.part.count; k += thread_count() / WARP) {
        int64_t t = (s.part.which ? s.part.which[k] : k) * WARP + lane_index();
        int64_t row = min(t >> s.shift, int64_t(a.rows));
        int64_t begin = a.offsets[row], end = a.offsets[row + (row < a.rows)];
        bool finishes = row < a.rows && member == 0;
        V other = finishes && beside ? beside[row] : V(0), sum = V(0);

        auto stream = [&](int64_t first, int64_t last) {
            for (; first < last; first += CHUNK) {
                int count = min(last - first, int64_t(CHUNK));
                auto within = [&](int64_t p) {
                    return int(min(max(p - first, 0L), int64_t(count)));
                };
                form_products(a, first, count, x, products);
                __syncwarp();
                sum += sum_share(products, within(begin), within(end), lanes);
                __syncwarp();
            }
        };
        int64_t first = from_lane(begin, 0);
        if constexpr (IN_PIECES) {
            span mine = s.cut.within({begin, end});
            for (unsigned rest = __ballot_sync(ALL_LANES, member == 0 && mine.begin < mine.end);
                 rest; rest &= rest - 1) {
                int owner = __ffs(rest) - 1;
                span its = {from_lane(mine.begin, owner), from_lane(mine.end, owner)};
                stream(first, s.cut.start_of(its.begin));
                V middle = sum_of_pieces<V>(s.pad, its);
                sum += lane_index() == owner ? middle : V(0);
                first = s.cut.start_of(its.end);
            }
        }
        stream(first, from_lane(end, WARP - 1));
        sum = lanes_sum(sum, lanes);
        if (finishes)
            finish(row, sum, other);
    }
}

template <class V, bool IN_PIECES>
__global__ void __launch_bounds__(BLOCK, BLOCKS_PER_MULTIPROCESSOR<V>)
    multiply(csr a, sharing how, V alpha, const V *x, V beta, V *y) {
    for_each_product<IN_PIECES>(
        a, how, x, beta == V(0) ? nullptr : y,
        [&](int64_t row, V sum, V old) { y[row] = alpha * sum + beta * old; });
}

template <class V, bool IN_PIECES>
__global__ void __launch_bounds__(BLOCK, BLOCKS_PER_MULTIPROCESSOR<V>)
    product_step(csr a, sharing how, const V *x, V *y, step s) {
    follow_last_kernel();
    if (*s.gate)
        return;
    step_sums sums;
    bool with_itself = s.partner == y;
    for_each_product<IN_PIECES>(a, how, x,
                                with_itself ? nullptr : static_cast<const V *>(s.partner),
                                [&](int64_t row, V sum, V partner) {
                                    y[row] = sum;
                                    sums.add(with_itself ? sum : partner, sum);
                                });
    sums.conclude(s, how.pad);
}

__device__ void merge_lanes(long_sum &s, int distance) {
    long_sum_merge(&s, {from_other_lane(s.rounded, distance), from_other_lane(s.lost, distance),
                        from_other_lane(s.doubt, distance)});
}

// Runs once a cycle, so a thread will do for a row that is not long.
template <class V>
__global__ void residual(csr a, const V *b, const V *x, V *r) {
    using N = number<V>;
    share_rows(a, thread_index(), 0, [&](int32_t row, bool exists, int member, int lanes) {
        span entries = {a.offsets[row] + member, exists ? a.offsets[row + 1] : 0};
        row_sum sum = sum_of_entries(N::tag, &a, entries, lanes, x);
        for (int distance = 1; distance < lanes; distance *= 2)
            merge_lanes(sum.re, distance), merge_lanes(sum.im, distance);
        if (exists && member == 0)
            r[row] = N::from(row_sum_short_of(sum, N::widen(b[row])));
    });
}

// A small matrix leaves lanes to spare, and they spread its long rows over more warps.
int lane_shift_on(queue *q, const csr *a) {
    int shift = lane_shift_for(a, PER_LANE);
    while (1 << shift < WARP && int64_t(a->rows) << shift < gpu_of(q)->multiprocessors * BLOCK)
        shift++;
    return shift;
}

// Calls launch_rows(a zero of the type, the grid, the sharing), after any kernel for long rows.
template <class Launch>
axeb_status launch_product(queue *q, const csr *a, runs part, const void *x, const int32_t *gate,
                           Launch launch_rows) {
    sharing how = {lane_shift_on(q, a), part, pieces(a), gpu_of(q)->pad};
    return with_type(a->type, [&](auto zero) {
        using V = decltype(zero);
        int64_t warps = a->has_long_rows ? a->nnz >> how.cut.shift : 0;
        TRY(launch(q, early(grid{divide_up(warps, WARPS)}), sum_pieces<V>, *a, how.cut, x, gate,
                   how.pad));
        return launch_rows(zero, striding(q, part.count * WARP, BLOCKS_PER_MULTIPROCESSOR<V>), how);
    });
}

} // namespace

axeb_status gpu_multiply(queue *q, const csr *a, scalar alpha, const void *x, scalar beta,
                         void *y) {
    runs all = {nullptr, divide_up(a->rows, rows_in_a_run(q, a))};
    return launch_product(q, a, all, x, nullptr, [&](auto zero, grid shape, sharing how) {
        using V = decltype(zero);
        return launch(q, shape, a->has_long_rows ? multiply<V, true> : multiply<V, false>, *a, how,
                      number<V>::from(alpha), x, number<V>::from(beta), y);
    });
}

axeb_status gpu_residual(queue *q, const csr *a, const void *b, const void *x, void *r) {
    return with_type(
        a->type, [&](auto v) { return launch(q, a->rows, residual<decltype(v)>, *a, b, x, r); });
}

int32_t rows_in_a_run(queue *q, const csr *a) {
    return WARP >> lane_shift_on(q, a);
}

axeb_status launch_product_step(queue *q, const csr *a, runs part, const void *x, void *y,
                                const step *s) {
    return launch_product(q, a, part, x, s->gate, [&](auto zero, grid shape, sharing how) {
        using V = decltype(zero);
        return launch(q, early(shape),
                      a->has_long_rows ? product_step<V, true> : product_step<V, false>, *a, how, x,
                      y, *s);
    });
}
