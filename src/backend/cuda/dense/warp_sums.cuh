// A warp's part of a product A B on FP64 tensor cores, from operands in shared memory. A complex
// matrix is laid out as a real one of twice the height, so PARTS reals make a number.
#pragma once

#include "tensor.cuh"

constexpr int DEPTH = 16;

// A block's tile, in warps and in each warp's 16 x 8 fragments.
template <int WARPS_DOWN_, int WARPS_ACROSS, int DOWN_, int ACROSS_>
struct tiling {
    static constexpr int WARPS_DOWN = WARPS_DOWN_, DOWN = DOWN_, ACROSS = ACROSS_;
    static constexpr int THREADS = WARPS_DOWN * WARPS_ACROSS * WARP;
    static constexpr int ROWS = WARPS_DOWN * DOWN * 16, COLS = WARPS_ACROSS * ACROSS * 8;
    static constexpr bool IS_SMALL = DOWN == 1;

    // Within the tile: this lane's first pair of rows, and this warp's first column.
    static __device__ int row() {
        return threadIdx.x / WARP % WARPS_DOWN * DOWN * 16 + lane_index() / 4 * 2;
    }
    static __device__ int col() { return threadIdx.x / WARP / WARPS_DOWN * ACROSS * 8; }
};

// DEPTH terms of the sum for one tile. A is padded and B is shuffled so that no banks conflict.
template <class Real, int PARTS, class Tile>
struct alignas(16) stage {
    using pair = pair_of<Real>;

    Real a[DEPTH / PARTS][Tile::ROWS + PARTS * 16 / sizeof(Real)];
    Real b[Tile::COLS][DEPTH];

    __device__ Real &b_at(int k, int col) { return b[col][k ^ (col * int(sizeof(Real)) & 8)]; }

    // Any numbering of rows and terms serves, so a lane's are neighbours, which one load brings.
    static __device__ int term_in(int half) { return half * DEPTH / 2 + lane_index() % 4 * 2; }
    __device__ pair rows_of_a(int k, int fragment) {
        return reinterpret_cast<pair &>(a[k / PARTS][Tile::row() + 16 * fragment]);
    }
    __device__ pair terms_of_b(int k, int fragment) {
        Real *first = &b_at(k, Tile::col() + lane_index() / 4);
        return reinterpret_cast<pair &>(first[8 * fragment * DEPTH]);
    }
};

// Half of a stage. An entry of a complex A stands for [re -im; im re].
template <class Real, int PARTS, class Tile>
struct half_stage {
    pair_of<Real> a[Tile::DOWN][2], b[Tile::ACROSS];

    __device__ void load(stage<Real, PARTS, Tile> &s, int half) {
        int k = s.term_in(half);
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++) {
            pair_of<Real> p = a[i][0] = s.rows_of_a(k, i);
            a[i][1] = PARTS == 2 ? pair_of<Real>{-p.y, p.x} : s.rows_of_a(k + 1, i);
        }
#pragma unroll
        for (int j = 0; j < Tile::ACROSS; j++)
            b[j] = s.terms_of_b(k, j);
    }
};

// Each kind of sums is in double precision, whatever the operands. at(i, j) is a lane's pair of
// rows in fragment i, in the lane's column j.

template <class Tile>
struct plain_sums {
    double sums[Tile::DOWN][Tile::ACROSS][4] = {};

    template <class Half>
    __device__ void add(const Half &f) {
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
#pragma unroll
            for (int j = 0; j < Tile::ACROSS; j++)
                add_product(sums[i][j], {f.a[i][0].x, f.a[i][0].y, f.a[i][1].x, f.a[i][1].y},
                            {f.b[j].x, f.b[j].y});
    }

    __device__ pair_of<double> at(int i, int j) const {
        return {sums[i][j / 2][j % 2], sums[i][j / 2][j % 2 + 2]};
    }
};

// Three real products make a complex one. The imaginary part is the usual sum, so it stays accurate
// however small it is:
//
//     (a + ib)(c + id) = (a + b)(c - d) + ad - bc  +  i (ad + bc)
template <class Tile>
struct gauss_sums {
    using sums = double[Tile::DOWN / 2][Tile::ACROSS][4];
    sums ad = {}, bc = {}, mixed = {};

    template <class Half>
    __device__ void add(const Half &f) {
        double a[Tile::DOWN], b[Tile::DOWN], c[Tile::ACROSS], d[Tile::ACROSS];
        double a_and_b[Tile::DOWN], c_less_d[Tile::ACROSS];
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
            a[i] = f.a[i][0].x, b[i] = f.a[i][0].y, a_and_b[i] = a[i] + b[i];
#pragma unroll
        for (int j = 0; j < Tile::ACROSS; j++)
            c[j] = f.b[j].x, d[j] = f.b[j].y, c_less_d[j] = c[j] - d[j];
        multiply(ad, a, d), multiply(bc, b, c), multiply(mixed, a_and_b, c_less_d);
    }

    static __device__ void multiply(sums &to, const double *left, const double *right) {
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i += 2)
#pragma unroll
            for (int j = 0; j < Tile::ACROSS; j++)
                add_product(to[i / 2][j], left[i], left[i + 1], right[j]);
    }

    __device__ pair_of<double> at(int i, int j) const {
        auto of = [&](const sums &s) { return s[i / 2][j / 2][i % 2 * 2 + j % 2]; };
        return {of(mixed) + (of(ad) - of(bc)), of(ad) + of(bc)};
    }
};
