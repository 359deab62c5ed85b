// A value is its own ready flag. Memory is filled with all ones, a NaN that post() never writes,
// and a reader polls the value itself: a dependency costs one trip to L2 and no fence.
#pragma once

#include "numbers.cuh"

// Only memory is ever made pending. A variable must not start so: ptxas 13.0 has been seen to drop
// an assignment of this constant to a float.
template <class V>
__device__ void make_pending(V *address) {
    V x;
    memset(&x, 0xFF, sizeof x);
    *address = x;
}

__device__ inline bool is_pending(float x) {
    return __float_as_int(x) == -1;
}

__device__ inline bool is_pending(double x) {
    return __double2hiint(x) == -1;
}

template <class Real>
__device__ bool is_pending(complex_of<Real> x) {
    return is_pending(x.real()) || is_pending(x.imag());
}

template <class V, int COUNT>
__device__ bool any_is_pending(const V (&x)[COUNT]) {
    bool any = false;
#pragma unroll
    for (const V &one : x)
        any |= is_pending(one);
    return any;
}

template <class T>
__device__ T peek(const T *address) {
    return *const_cast<const volatile T *>(address);
}

template <class Real>
__device__ complex_of<Real> peek(const complex_of<Real> *address) {
    const Real *parts = reinterpret_cast<const Real *>(address);
    return {peek(parts), peek(parts + 1)};
}

template <class V>
__device__ V await(const V *address) {
    V seen = peek(address);
    while (is_pending(seen))
        seen = peek(address);
    return seen;
}

// A NaN from the input may have the pending pattern, and would hang its readers.
template <class Real>
__device__ void post(Real *address, Real x) {
    *const_cast<volatile Real *>(address) = is_pending(x) ? Real(NAN) : x;
}

template <class Real>
__device__ void post(complex_of<Real> *address, complex_of<Real> x) {
    Real *parts = reinterpret_cast<Real *>(address);
    post(parts, x.real()), post(parts + 1, x.imag());
}
