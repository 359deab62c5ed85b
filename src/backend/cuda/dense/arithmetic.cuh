// Typed views, and the arithmetic of elimination.
#pragma once

#include "dense.h"
#include "threads.cuh"

template <class V>
struct matrix {
    V *values;
    int64_t stride;
    int rows, cols;

    explicit matrix(view a)
        : values(static_cast<V *>(a.values)), stride(a.stride), rows(a.rows), cols(a.cols) {}
    __device__ V &operator()(int row, int col) const { return values[row + col * stride]; }
};

// Opaque, or the compiler would keep every address of a loop in a register of its own, and run out.
template <class V>
__device__ V *stepped(V *address, int64_t step) {
    address += step;
    asm volatile("" : "+l"(address));
    __builtin_assume(__isGlobal(address));
    return address;
}

// c - a b
template <class Real>
__device__ Real minus_product(Real c, Real a, Real b) {
    return fma(-a, b, c);
}

template <class Real>
__device__ complex_of<Real> minus_product(complex_of<Real> c, complex_of<Real> a,
                                          complex_of<Real> b) {
    return {fma(a.imag(), b.imag(), fma(-a.real(), b.real(), c.real())),
            fma(-a.imag(), b.real(), fma(-a.real(), b.imag(), c.imag()))};
}

// What LAPACK compares pivots by.
template <class Real>
__device__ Real weight(Real x) {
    return fabs(x);
}

template <class Real>
__device__ Real weight(complex_of<Real> x) {
    return fabs(x.real()) + fabs(x.imag());
}

template <class Real>
__device__ Real conjugate(Real x) {
    return x;
}

template <class Real>
__device__ complex_of<Real> conjugate(complex_of<Real> x) {
    return conj(x);
}

// Newton's method without the library's branch for extreme numbers, so that it can overlap other
// work.
__device__ inline double ordinary_inverse(double x) {
    double y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    double error = fma(-x, y, 1.0);
    y = fma(y, fma(error, error, error), y);
    return fma(y, fma(-x, y, 1.0), y);
}

__device__ inline float ordinary_inverse(float x) {
    float y;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return fma(y, fma(-x, y, 1.0f), y);
}

// A number on an axis is not squared, so that it rounds as in LAPACK and equal rows cancel alike.
template <class Real>
__device__ complex_of<Real> ordinary_inverse(complex_of<Real> x) {
    Real re = x.real(), im = x.imag();
    bool on_axis = (re == 0) | (im == 0);
    complex_of<Real> above(on_axis ? Real(im == 0) : re, on_axis ? -Real(im != 0) : -im);
    return above * ordinary_inverse(on_axis ? re + im : fma(re, re, im * im));
}

// Zero unless x is so far from the ends of its range that even its square is safe.
template <class V>
__device__ V inverse_or_zero(V x) {
    auto size = weight(x);
    constexpr decltype(size) limit = sizeof size == 4 ? 0x1p60 : 0x1p500;
    V inverse = ordinary_inverse(x);
    return size > 1 / limit && size < limit ? inverse : V(0);
}

// For divisors of any size.
template <class Real>
__device__ __noinline__ Real careful_quotient(Real x, Real by) {
    return x / by;
}

template <class Real>
__device__ __noinline__ complex_of<Real> careful_quotient(complex_of<Real> x, complex_of<Real> by) {
    auto scaled = [](complex_of<Real> z, int power) {
        return complex_of<Real>(ldexp(z.real(), power), ldexp(z.imag(), power));
    };
    int above, below;
    frexp(fmax(fabs(x.real()), fabs(x.imag())), &above);
    frexp(fmax(fabs(by.real()), fabs(by.imag())), &below);
    return scaled(scaled(x, -above) * ordinary_inverse(scaled(by, -below)), above - below);
}

// The multiplier of an entry below a pivot. A zero pivot leaves it as it is, as in LAPACK.
template <class V>
__device__ V multiplier_of(V entry, V pivot, V inverse) {
    if (inverse != V(0))
        return entry * inverse;
    return pivot == V(0) ? entry : careful_quotient(entry, pivot);
}
