/* Kernels are written once, in an .inc file that each_type.h includes for every scalar type. */
#ifndef AXEB_TYPES_H
#define AXEB_TYPES_H

#include <complex.h>
#include <math.h>

#include "scalar.h"

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

/* Inside an .inc file: this type's copy of a function. */
#define TYPED(name) JOIN(name, SUFFIX)

/* Outside: the copy for a type tag. */
#define FOR_TYPE(type, name)                                                                       \
    (type_is_complex(type) ? (type_is_single(type) ? name##_c : name##_z)                          \
                           : (type_is_single(type) ? name##_s : name##_d))

/* These take any type: the compiler drops the zero imaginary part of a real number. */
static inline bool is_finite(double complex x) {
    return isfinite(creal(x)) && isfinite(cimag(x));
}

static inline scalar scalar_from(double complex x) {
    return (scalar){creal(x), cimag(x)};
}

static inline double complex complex_from(scalar x) {
    union {
        scalar parts;
        double complex whole;
    } same = {x};
    return same.whole;
}

#endif
