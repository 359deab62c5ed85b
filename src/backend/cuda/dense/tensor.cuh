// The FP64 tensor cores of compute capability 9.0.
#pragma once

#include "arithmetic.cuh"

template <class Real>
struct alignas(2 * sizeof(Real)) pair_of {
    Real x, y;
};

// A warp adds a 16 x 8 matrix a times an 8 x 8 one to `sum`. Lane 4 g + t has two of the eight
// terms: in `a` the first for rows g and g + 8 and then the second, and in b both for column g. Of
// the sum it has columns 2 t and 2 t + 1, in row g and then in row g + 8.
__device__ inline void add_product(double (&sum)[4], const double (&a)[4], pair_of<double> b) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3},"
                 " {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+d"(sum[0]), "+d"(sum[1]), "+d"(sum[2]), "+d"(sum[3])
                 : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b.x), "d"(b.y));
#endif
}

// The same for four terms, of which a lane has one.
__device__ inline void add_product(double (&sum)[4], double upper, double lower, double b) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5},"
                 " {%6}, {%0, %1, %2, %3};"
                 : "+d"(sum[0]), "+d"(sum[1]), "+d"(sum[2]), "+d"(sum[3])
                 : "d"(upper), "d"(lower), "d"(b));
#endif
}

// Calls f with a zero of the tag's real type, and with how many of them make a number.
template <class F>
auto with_parts(axeb_type type, F f) {
    return with_type(type, [&](auto zero) {
        return f(decltype(weight(zero))(),
                 std::integral_constant<int, 1 + number<decltype(zero)>::is_complex>());
    });
}

template <class Real, int PARTS>
matrix<Real> as_real(view a) {
    a.rows *= PARTS, a.stride *= PARTS;
    return matrix<Real>(a);
}

inline bool is_aligned(view a) {
    return (uintptr_t(a.values) | a.stride * type_size(a.type)) % 16 == 0;
}
