// C -= A B on the FP64 tensor cores of compute capability 9.0, for the updates that cuBLAS is slow
// at: small ones, complex ones, single precision, and doubles whose columns do not align to 16
// bytes.
#include "copies.cuh"
#include "warp_sums.cuh"

namespace {

constexpr int STAGES = 4;
constexpr int64_t SMALL_PRODUCT = 1 << 19, DEEP_PRODUCT = 512;

using small_tile = tiling<2, 2, 1, 2>;
using medium_tile = tiling<2, 2, 4, 4>;
using large_tile = tiling<2, 4, 4, 4>;

// It is narrower, to leave registers for a third sum.
using complex_tile = tiling<2, 2, 4, 3>;

template <class Real, class Tile>
using tile_sums = Real[Tile::COLS][Tile::ROWS + 16 / sizeof(Real)];

template <class Real>
struct operands {
    matrix<Real> a, b, c;
};

#if __CUDA_ARCH__ >= 900

// PARTS is 2 for complex matrices. RUN reals are copied at once.
template <class Real, int PARTS, class Tile, int RUN>
class tile_product {
    using stage = ::stage<Real, PARTS, Tile>;
    using pair = pair_of<Real>;
    static constexpr int MINE = Tile::ROWS * Tile::COLS / Tile::THREADS;
    static constexpr int BATCH = MINE < 16 ? MINE : 16;
    using batch = Real[BATCH];
    using results = tile_sums<Real, Tile>;

  public:
    // Tiles are taken in bands, so that those under way share their operands in the cache.
    __device__ tile_product(const operands<Real> &m, stage *stages) : m(m), stages(stages) {
        constexpr int BAND = 12;
        int tiles_down = divide_up(m.c.rows, Tile::ROWS),
            per_band = BAND * (gridDim.x / tiles_down);
        int first = blockIdx.x / per_band * BAND, height = min(BAND, tiles_down - first);
        top = (first + blockIdx.x % per_band % height) * Tile::ROWS;
        left = blockIdx.x % per_band / height * Tile::COLS;
    }

    // A small tile is wanted soon, and has registers to spare for C.
    __device__ void run() {
        batch old;
#pragma unroll
        for (int s = 0; s < STAGES - 1; s++)
            fetch(s);
        if (Tile::IS_SMALL)
            load_c(old, 0);
        else
            prefetch_c();
        add_up();
        cudaTriggerProgrammaticLaunchCompletion();

        auto &tile = *reinterpret_cast<results *>(stages);
        spread(tile);
#pragma unroll 1
        for (int first = 0; first < MINE; first += BATCH) {
            if (!Tile::IS_SMALL)
                load_c(old, first);
            each_in_batch(first, [&](int n, int i, int j, Real *, bool) { old[n] -= tile[j][i]; });
            each_in_batch(first, [&](int n, int, int, Real *c, bool exists) {
                if (exists)
                    *c = old[n];
            });
        }
    }

  private:
    const operands<Real> &m;
    stage *stages;
    int top, left; // of the tile
    std::conditional_t<std::is_same_v<Tile, complex_tile>, gauss_sums<Tile>, plain_sums<Tile>> sums;

    // Half of a stage is held back, to keep the tensor cores busy while the next is loaded.
    __device__ void add_up() {
        half_stage<Real, PARTS, Tile> first, held;
        auto take_step = [&](int s, bool holds) {
            await_copies<STAGES - 2>();
            first.load(stages[s % unsigned(STAGES)], 0);
            if (holds)
                sums.add(held);
            held.load(stages[s % unsigned(STAGES)], 1);
            fetch(s + STAGES - 1);
            sums.add(first);
        };
        take_step(0, false);
#pragma unroll 1
        for (int s = 1; s * DEPTH < m.b.rows; s++)
            take_step(s, true);
        sums.add(held);
        await_copies<0>();
    }

    static __device__ int run_of(int remaining) {
        return max(min(remaining, RUN), 0);
    }

    __device__ void fetch(int step) {
        constexpr int A_RUNS = Tile::ROWS / RUN, B_RUNS = DEPTH / RUN;
        constexpr int A_APART = Tile::THREADS / A_RUNS, B_APART = Tile::THREADS / B_RUNS;
        stage &to = stages[step % unsigned(STAGES)];
        int i = threadIdx.x % A_RUNS * RUN, k = threadIdx.x / A_RUNS, first = step * DEPTH / PARTS;
        const Real *from = &m.a(top + i, first + k);
        int run = run_of(m.a.rows - top - i), terms = m.a.cols - first - k;
#pragma unroll
        for (int turn = 0; turn < DEPTH / PARTS;
             turn += A_APART, from = stepped(from, A_APART * m.a.stride))
            if (A_APART <= DEPTH / PARTS || k < DEPTH / PARTS)
                copy_later<RUN>(&to.a[turn + k][i], from, turn < terms ? run : 0);

        int j = threadIdx.x / B_RUNS, columns = m.b.cols - left - j;
        k = threadIdx.x % B_RUNS * RUN, first = step * DEPTH;
        from = &m.b(first + k, left + j), run = run_of(m.b.rows - first - k);
#pragma unroll
        for (int turn = 0; turn < Tile::COLS;
             turn += B_APART, from = stepped(from, B_APART * m.b.stride))
            if (turn + B_APART <= Tile::COLS || turn + j < Tile::COLS)
                copy_later<RUN>(&to.b_at(k, j) + turn * DEPTH, from, turn < columns ? run : 0);
        commit_copies();
    }

    __device__ void prefetch_c() const {
        constexpr int LINE = 128 / sizeof(Real), LINES = Tile::ROWS / LINE;
        for (int t = threadIdx.x; t < LINES * Tile::COLS; t += Tile::THREADS)
            if (int i = top + t % LINES * LINE, j = left + t / LINES; i < m.c.rows && j < m.c.cols)
                prefetch(&m.c(i, j));
    }

    __device__ void spread(results &tile) const {
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
#pragma unroll
            for (int j = 0; j < 2 * Tile::ACROSS; j++) {
                int col = Tile::col() + j / 2 * 8 + lane_index() % 4 * 2 + j % 2;
                pair_of<double> sum = sums.at(i, j);
                reinterpret_cast<pair &>(tile[col][Tile::row() + 16 * i]) = {Real(sum.x),
                                                                             Real(sum.y)};
            }
        __syncthreads();
    }

    // Visits (n, row and column in the tile, address in C, whether it exists) for a batch of this
    // thread's entries. Each column is turned so that warps write whole sectors of the cache,
    // however C is aligned.
    template <class Visit>
    __device__ void each_in_batch(int first, Visit visit) const {
        constexpr int APART = Tile::THREADS / Tile::ROWS;
        int j = threadIdx.x / Tile::ROWS + first * APART, rows = m.c.rows - top,
            cols = m.c.cols - left;
        Real *column = &m.c(top, left + j);
#pragma unroll
        for (int n = 0; n < BATCH; n++, j += APART, column += APART * m.c.stride) {
            int turn =
                RUN * sizeof(Real) < 16 ? unsigned(uintptr_t(column)) % 32 / sizeof(Real) : 0;
            int i = (threadIdx.x - turn) % Tile::ROWS;
            visit(n, i, j, column + i, (i < rows) & (j < cols));
        }
    }

    __device__ void load_c(batch &old, int first) const {
        each_in_batch(
            first, [&](int n, int, int, const Real *c, bool exists) { old[n] = exists ? *c : 0; });
    }
};

#endif

template <class Real, int PARTS, class Tile, int RUN>
__global__ void __launch_bounds__(Tile::THREADS)
    subtract_product(const __grid_constant__ operands<Real> m) {
#if __CUDA_ARCH__ >= 900
    extern __shared__ uint4 memory[];
    tile_product<Real, PARTS, Tile, RUN> tile(m,
                                              reinterpret_cast<stage<Real, PARTS, Tile> *>(memory));
    cudaGridDependencySynchronize();
    tile.run();
#endif
}

// The results take the place of the stages.
template <class Real, int PARTS, class Tile, int RUN>
axeb_status subtract_in_tiles(queue *q, view a, view b, view c) {
    auto kernel = subtract_product<Real, PARTS, Tile, RUN>;
    operands<Real> m = {as_real<Real, PARTS>(a), as_real<Real, PARTS>(b), as_real<Real, PARTS>(c)};
    grid shape = {divide_up(m.c.rows, Tile::ROWS) * divide_up(m.c.cols, Tile::COLS), Tile::THREADS,
                  Tile::IS_SMALL};
    shape.shared_bytes =
        std::max(STAGES * sizeof(stage<Real, PARTS, Tile>), sizeof(tile_sums<Real, Tile>));
    if (!Tile::IS_SMALL)
        TRY(allow_shared_memory(q, kernel, shape.shared_bytes));
    return launch(q, shape, kernel, m);
}

bool are_aligned(view a, view b, view c) {
    return is_aligned(a) && is_aligned(b) && is_aligned(c);
}

template <class Real, int PARTS, class Tile>
axeb_status subtract_as_aligned(queue *q, view a, view b, view c) {
    return are_aligned(a, b, c)
               ? subtract_in_tiles<Real, PARTS, Tile, 16 / sizeof(Real)>(q, a, b, c)
               : subtract_in_tiles<Real, PARTS, Tile, PARTS>(q, a, b, c);
}

template <class Real, int PARTS>
axeb_status subtract_fastest(queue *q, view a, view b, view c) {
    using usual_tile = std::conditional_t<PARTS == 2, complex_tile, medium_tile>;
    bool is_deep = b.rows >= DEEP_PRODUCT;
    if (c.rows * c.cols * PARTS <= SMALL_PRODUCT)
        return subtract_as_aligned<Real, PARTS, small_tile>(q, a, b, c);
    if constexpr (std::is_same_v<Real, float>) {
        return subtract_as_aligned<Real, PARTS, usual_tile>(q, a, b, c);
    } else if constexpr (PARTS == 2) {
        if (is_deep)
            return subtract_in_tiles<double, 2, usual_tile, 2>(q, a, b, c);
    } else if (!are_aligned(a, b, c)) {
        return is_deep ? subtract_in_tiles<double, 1, large_tile, 1>(q, a, b, c)
                       : subtract_in_tiles<double, 1, usual_tile, 1>(q, a, b, c);
    }
    return blas_multiply(q, c, LOSES, as_it_is(a), as_it_is(b));
}

bool repays_splitting(view c, int64_t terms) {
    constexpr double LEAST_TERMS = 128, LEAST_PRODUCTS = 1 << 28;
    double parts = type_is_complex(c.type) ? 2 : 1;
    return parts * terms >= LEAST_TERMS &&
           parts * c.rows * parts * terms * c.cols >= LEAST_PRODUCTS;
}

} // namespace

axeb_status subtract_in_update(queue *q, view a, view b, view c) {
    if (gpu_of(q)->splits_products && repays_splitting(c, a.cols))
        return subtract_by_halves(q, a, b, fold_at(c, c.rows));
    if (!gpu_of(q)->fast_doubles || view_is_empty(c) || std::max(c.rows, c.cols) > INT32_MAX / 4)
        return blas_multiply(q, c, LOSES, as_it_is(a), as_it_is(b));
    return with_parts(c.type, [&](auto real, auto parts) {
        return subtract_fastest<decltype(real), decltype(parts)::value>(q, a, b, c);
    });
}
