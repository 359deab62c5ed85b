#include "vectors.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "gpu.h"

bool type_is_single(void) {
    return test.type == AXEB_FLOAT || test.type == AXEB_COMPLEX_FLOAT;
}

bool type_is_complex(void) {
    return test.type == AXEB_COMPLEX_FLOAT || test.type == AXEB_COMPLEX_DOUBLE;
}

size_t type_size(void) {
    return (type_is_single() ? sizeof(float) : sizeof(double)) * (type_is_complex() ? 2 : 1);
}

double type_epsilon(void) {
    return type_is_single() ? FLT_EPSILON : DBL_EPSILON;
}

number rounded(number z) {
    if (type_is_single()) {
        /* Without volatile, GCC 12's vectorizer drops the round trip through float. */
        volatile float re = (float)creal(z), im = (float)cimag(z);
        z = re + im * I;
    }
    return type_is_complex() ? z : creal(z);
}

/* MurmurHash3's finalizer. */
double uniform(int64_t seed, int64_t k) {
    uint64_t h = ((uint64_t)seed << 40) + (uint64_t)k + 1;
    h = (h ^ h >> 33) * 0xFF51AFD7ED558CCDU;
    h = (h ^ h >> 33) * 0xC4CEB9FE1A85EC53U;
    return ((double)(h >> 12) + 0.5) * 0x1p-52;
}

int64_t random_below(int64_t bound, int64_t seed, int64_t k) {
    return (int64_t)(uniform(seed, k) * (double)bound);
}

number random_number(int64_t seed, int64_t k) {
    return rounded(1.4 * (uniform(seed, 2 * k) - 0.5 + (uniform(seed, 2 * k + 1) - 0.5) * I));
}

vector zeros(int64_t length) {
    return (vector){length, scratch(length, sizeof(number))};
}

vector random_vector(int64_t length, int64_t seed) {
    vector x = zeros(length);
    for (int64_t k = 0; k < length; k++)
        x.at[k] = random_number(seed, k);
    return x;
}

vector scaled(number factor, vector x) {
    return plus(zeros(x.length), factor, x);
}

vector plus(vector x, number factor, vector y) {
    vector sum = zeros(x.length);
    for (int64_t k = 0; k < x.length; k++)
        sum.at[k] = x.at[k] + factor * y.at[k];
    return sum;
}

double norm(vector x) {
    long double squares = 0;
    for (int64_t k = 0; k < x.length; k++) {
        long double re = creal(x.at[k]), im = cimag(x.at[k]);
        squares += re * re + im * im;
    }
    return (double)sqrtl(squares);
}

double distance(vector actual, vector expected) {
    double worst = 0, largest = DBL_MIN;
    for (int64_t k = 0; k < expected.length; k++) {
        double difference = magnitude(actual.at[k] - expected.at[k]);
        if (isnan(difference))
            return NAN;
        worst = difference > worst ? difference : worst;
        largest = magnitude(expected.at[k]) > largest ? magnitude(expected.at[k]) : largest;
    }
    return worst / largest;
}

/* Only GPU memory waits for the stream, since results in host memory must be complete already. */
void *copy_bytes(void *to, const void *from, size_t bytes) {
    if (bytes == 0)
        return to;
    if (!gpu_holds(to) && !gpu_holds(from))
        return memcpy(to, from, bytes);
    gpu_copy(to, from, bytes, test.stream);
    gpu_wait(test.stream);
    return to;
}

static void *allocate(size_t bytes) {
    if (test.gpu_arrays)
        return defer(gpu_free, gpu_allocate(bytes));
    return memset(scratch(1, bytes), 0xFF, bytes);
}

void *place(const void *host, size_t bytes) {
    return copy_bytes(allocate(bytes), host, bytes);
}

void *fetch(const void *array, size_t bytes) {
    return copy_bytes(scratch(1, bytes), array, bytes);
}

void *index_array(const int64_t *indices, int64_t count, int base, int bits) {
    int64_t *wide = scratch(count, sizeof *wide);
    int32_t *narrow = scratch(count, sizeof *narrow);
    for (int64_t k = 0; k < count; k++) {
        wide[k] = indices[k] + base;
        narrow[k] = (int32_t)wide[k];
    }
    return place(bits == 64 ? (void *)wide : narrow, (size_t)(count * bits / 8));
}

static size_t bytes_of(int64_t length) {
    return (size_t)length * type_size();
}

void *host_array(vector x) {
    void *host = scratch(x.length, type_size());
    for (int64_t k = 0; k < x.length; k++)
        store(host, k, x.at[k]);
    return host;
}

void *array_of(vector x) {
    return test.gpu_arrays ? place(host_array(x), bytes_of(x.length)) : host_array(x);
}

void *blank_array(int64_t length) {
    return allocate(bytes_of(length));
}

vector read_array(const void *array, int64_t length) {
    const void *host = fetch(array, bytes_of(length));
    vector x = zeros(length);
    for (int64_t k = 0; k < length; k++)
        x.at[k] = load(host, k);
    return x;
}

void write_array(void *array, vector x) {
    copy_bytes(array, host_array(x), bytes_of(x.length));
}

void *arriving_late(vector x) {
    void *source = array_of(x), *array = blank_array(x.length);
    gpu_pause(test.stream);
    gpu_copy(array, source, bytes_of(x.length), test.stream);
    return array;
}

bool same_bits(const void *array, const void *other, int64_t length) {
    size_t bytes = bytes_of(length);
    return memcmp(fetch(array, bytes), fetch(other, bytes), bytes) == 0;
}

void expect_near(const void *array, vector expected, double tolerance, const char *file, int line) {
    double error = distance(read_array(array, expected.length), expected);
    expect_at_most(error, tolerance, "the relative error", file, line);
}
