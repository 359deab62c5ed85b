// The four scalar types in kernels, and the choice among them by tag.
#pragma once

#include <type_traits>

#include "complex.cuh"
#include "scalar.h"

// Calls f with a zero of the tag's type.
template <class F>
auto with_type(axeb_type type, F f) {
    switch (type) {
    case AXEB_FLOAT:
        return f(float());
    case AXEB_DOUBLE:
        return f(double());
    case AXEB_COMPLEX_FLOAT:
        return f(complex_of<float>());
    default:
        return f(complex_of<double>());
    }
}

template <class V>
struct number {
    using single = float;
    using wide = double;
    static __host__ __device__ V from(scalar s) { return V(s.re); }
    static __device__ scalar widen(V x) { return {x, 0}; }
    static constexpr bool is_complex = false;
    static constexpr axeb_type tag = sizeof(V) == 4 ? AXEB_FLOAT : AXEB_DOUBLE;
};

template <class Real>
struct number<complex_of<Real>> {
    using single = complex_of<float>;
    using wide = complex_of<double>;
    static __host__ __device__ complex_of<Real> from(scalar s) { return {Real(s.re), Real(s.im)}; }
    static __device__ scalar widen(complex_of<Real> x) { return {x.real(), x.imag()}; }
    static constexpr bool is_complex = true;
    static constexpr axeb_type tag = sizeof(Real) == 4 ? AXEB_COMPLEX_FLOAT : AXEB_COMPLEX_DOUBLE;
};

// Calls f with zeros of the tag's type and of the type that stores its factors.
template <class F>
auto with_storage(axeb_type type, bool narrow, F f) {
    return with_type(type, [&](auto zero) {
        return narrow ? f(zero, typename number<decltype(zero)>::single()) : f(zero, zero);
    });
}

template <class V>
__device__ bool is_finite(V x) {
    scalar s = number<V>::widen(x);
    return isfinite(s.re) && isfinite(s.im);
}

// A load of data that is read once, which should not push vectors out of the cache.
template <class T>
__device__ T load_once(const T *address) {
    using word =
        std::conditional_t<alignof(T) == 4, int, std::conditional_t<alignof(T) == 8, int2, int4>>;
    word words[sizeof(T) / sizeof(word)];
    for (size_t k = 0; k < sizeof(T) / sizeof(word); k++)
        words[k] = __ldcs(reinterpret_cast<const word *>(address) + k);
    T x;
    memcpy(&x, words, sizeof x);
    return x;
}

__device__ inline void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}
