/* What untyped code needs to know about the four scalar types. */
#ifndef AXEB_SCALAR_H
#define AXEB_SCALAR_H

#include <axeb/axeb.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "portable.h"

/* A value of any of the four types. */
typedef struct scalar {
    double re, im;
} scalar;

static inline bool type_is_known(axeb_type type) {
    return type >= AXEB_FLOAT && type <= AXEB_COMPLEX_DOUBLE;
}

PORTABLE bool type_is_complex(axeb_type type) {
    return type == AXEB_COMPLEX_FLOAT || type == AXEB_COMPLEX_DOUBLE;
}

PORTABLE bool type_is_single(axeb_type type) {
    return type == AXEB_FLOAT || type == AXEB_COMPLEX_FLOAT;
}

static inline size_t type_size(axeb_type type) {
    return (type_is_single(type) ? sizeof(float) : sizeof(double)) << type_is_complex(type);
}

static inline axeb_type type_narrowed(axeb_type type) {
    return type_is_complex(type) ? AXEB_COMPLEX_FLOAT : AXEB_FLOAT;
}

/* The gap between 1 and the next number of that type. */
static inline double type_epsilon(axeb_type type) {
    return type_is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

/* The least positive number of that type, and the gap between its subnormal numbers. */
static inline double type_least(axeb_type type) {
    return type_is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
}

static inline double type_least_normal(axeb_type type) {
    return type_is_single(type) ? FLT_MIN : DBL_MIN;
}

static inline bool value_is_zero(scalar value) {
    return value.re == 0 && value.im == 0;
}

/* Whether rounding to single precision would leave fewer digits than it does of other numbers. */
PORTABLE bool is_below_single(scalar x) {
    return fabs(x.re) < FLT_MIN && fabs(x.im) < FLT_MIN && (x.re != 0 || x.im != 0);
}

/* Element k of an array. */
PORTABLE scalar scalar_at(axeb_type type, const void *values, int64_t k) {
    const float *singles = (const float *)values;
    const double *doubles = (const double *)values;
    int64_t first = type_is_complex(type) ? 2 * k : k;
    scalar value = {type_is_single(type) ? singles[first] : doubles[first], 0};
    if (type_is_complex(type))
        value.im = type_is_single(type) ? singles[first + 1] : doubles[first + 1];
    return value;
}

static inline void set_real_part(axeb_type type, void *values, int64_t k, double value) {
    int64_t first = type_is_complex(type) ? 2 * k : k;
    if (type_is_single(type))
        ((float *)values)[first] = (float)value;
    else
        ((double *)values)[first] = value;
}

static inline void set_scalar(axeb_type type, void *values, int64_t k, scalar value) {
    set_real_part(type, values, k, value.re);
    if (type_is_complex(type))
        set_real_part(type_is_single(type) ? AXEB_FLOAT : AXEB_DOUBLE, values, 2 * k + 1, value.im);
}

/* Element k of an array of 32- or 64-bit indices. */
PORTABLE int64_t index_at(int bits, const void *indices, int64_t k) {
    return bits == 32 ? ((const int32_t *)indices)[k] : ((const int64_t *)indices)[k];
}

#endif
