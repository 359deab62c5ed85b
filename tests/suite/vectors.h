/* Tests compute with vectors of double complex numbers. axeb gets arrays: the same numbers in the
 * type and the memory under test. Both last until the test ends. */
#ifndef AXEB_TEST_VECTORS_H
#define AXEB_TEST_VECTORS_H

#include <complex.h>
#include <math.h>

#include "harness.h"

typedef double complex number;

typedef struct vector {
    int64_t length;
    number *at;
} vector;

#define VECTOR(...) ((vector){COUNT(((number[]){__VA_ARGS__})), (number[]){__VA_ARGS__}})

/* ---- The type under test ---- */

bool type_is_single(void);
bool type_is_complex(void);
size_t type_size(void);
double type_epsilon(void);
/* The nearest number of that type. */
number rounded(number z);

/* Element k of a host array. */
static inline void store(void *host, int64_t k, number z) {
    if (test.type == AXEB_FLOAT)
        ((float *)host)[k] = (float)creal(z);
    else if (test.type == AXEB_DOUBLE)
        ((double *)host)[k] = creal(z);
    else if (test.type == AXEB_COMPLEX_FLOAT)
        ((float complex *)host)[k] = (float complex)z;
    else
        ((number *)host)[k] = z;
}

static inline number load(const void *host, int64_t k) {
    if (test.type == AXEB_FLOAT)
        return ((const float *)host)[k];
    if (test.type == AXEB_DOUBLE)
        return ((const double *)host)[k];
    if (test.type == AXEB_COMPLEX_FLOAT)
        return ((const float complex *)host)[k];
    return ((const number *)host)[k];
}

/* |re| + |im|, by which LAPACK chooses pivots. */
static inline double magnitude(number z) {
    return fabs(creal(z)) + fabs(cimag(z));
}

/* ---- Vectors ---- */

/* Uniform in (0, 1), and the same for the same arguments. */
double uniform(int64_t seed, int64_t k);
int64_t random_below(int64_t bound, int64_t seed, int64_t k);
/* Of the type under test, and inside the unit circle. */
number random_number(int64_t seed, int64_t k);

vector zeros(int64_t length);
vector random_vector(int64_t length, int64_t seed);
vector scaled(number factor, vector x);
/* x + factor y */
vector plus(vector x, number factor, vector y);
double norm(vector x);

/* The largest difference over the largest expected entry; NaN if an entry is. */
double distance(vector actual, vector expected);

/* ---- Arrays ---- */

/* Between any two memories. Returns `to`. */
void *copy_bytes(void *to, const void *from, size_t bytes);
/* Copies bytes into the memory under test, and back from either memory. */
void *place(const void *host, size_t bytes);
void *fetch(const void *array, size_t bytes);

/* The indices plus `base`, as 32- or 64-bit integers. */
void *index_array(const int64_t *indices, int64_t count, int base, int bits);

void *host_array(vector x);
void *array_of(vector x);
/* Has every bit set, which makes it NaN. */
void *blank_array(int64_t length);
/* NaN until the caller's stream, after a pause, fills it. Work on another stream reads the NaN. */
void *arriving_late(vector x);
vector read_array(const void *array, int64_t length);
/* The array may be in either memory. */
void write_array(void *array, vector x);

bool same_bits(const void *array, const void *other, int64_t length);

#define assert_near(array, expected, tolerance)                                                    \
    expect_near(array, expected, tolerance, __FILE__, __LINE__)
#define assert_exact(array, expected) assert_near(array, expected, 0)
/* Equal but for the rounding errors of a well-conditioned computation. */
#define assert_close(array, expected) assert_near(array, expected, ROUNDINGS *type_epsilon())
enum { ROUNDINGS = 128 };

void expect_near(const void *array, vector expected, double tolerance, const char *file, int line);

#endif
