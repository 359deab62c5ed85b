#include "dense_matrices.h"

#include <float.h>
#include <string.h>

axeb_dense shaped(int64_t rows, int64_t cols, void *array) {
    return (axeb_dense){test.type, rows, cols, rows > 0 ? rows : 1, array};
}

vector entries_of(dense a) {
    return read_array(a.values, a.rows * a.cols);
}

dense zero_dense(int64_t rows, int64_t cols) {
    return shaped(rows, cols, scratch(rows * cols, type_size()));
}

dense identity_dense(int64_t n) {
    dense a = zero_dense(n, n);
    for (int64_t k = 0; k < n; k++)
        put(a, k, k, 1);
    return a;
}

dense copy_of(dense a) {
    return shaped(a.rows, a.cols, fetch(a.values, (size_t)(a.rows * a.cols) * type_size()));
}

dense resized(dense a, int64_t rows, int64_t cols) {
    dense b = zero_dense(rows, cols);
    for (int64_t j = 0; j < least(cols, a.cols); j++)
        memcpy(address_of(b, 0, j), address_of(a, 0, j), (size_t)least(rows, a.rows) * type_size());
    return b;
}

dense transformed(axeb_op op, dense a) {
    if (op == AXEB_PLAIN)
        return copy_of(a);
    dense b = zero_dense(a.cols, a.rows);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            put(b, j, i, op == AXEB_TRANSPOSE ? get(a, i, j) : conj(get(a, i, j)));
    return b;
}

dense with_error(dense a, int64_t i, int64_t j, number error) {
    dense wrong = copy_of(a);
    put(wrong, i, j, get(a, i, j) + error);
    return wrong;
}

dense poisoned(dense a, int64_t i, int64_t j, int kind) {
    set_subject("poison %d at (%ld, %ld) of %ld x %ld", kind, i + 1, j + 1, a.rows, a.cols);
    a = copy_of(a);
    size_t part = type_is_single() ? sizeof(float) : sizeof(double);
    char *target = (char *)address_of(a, i, j) + (kind % 2 ? type_size() - part : 0);
    const number poisons[] = {NAN, INFINITY, -INFINITY};
    if (kind == POISONS - 1)
        memset(target, 0xFF, part);
    else
        memcpy(target, host_array((vector){1, (number[]){poisons[kind]}}), part);
    return a;
}

dense randomize(dense a, int64_t seed) {
    int64_t count = a.rows * a.cols;
    bool is_complex = type_is_complex();
#pragma omp parallel for if (count > 1 << 23)
    for (int64_t k = 0; k < count; k++)
        store(a.values, k,
              uniform(seed, k) - 0.5 + (is_complex ? uniform(seed, count + k) - 0.5 : 0) * I);
    return a;
}

dense random_dense(int64_t rows, int64_t cols, int64_t seed) {
    return randomize(zero_dense(rows, cols), seed);
}

dense dominant(int64_t rows, int64_t cols) {
    dense a = random_dense(rows, cols, 1);
    for (int64_t k = 0; k < steps_of(a); k++)
        put(a, k, k, get(a, k, k) + (double)(k % 2 ? 1 : -1) * (double)(steps_of(a) + 1));
    return a;
}

dense wilkinson(int64_t n) {
    dense a = zero_dense(n, n);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            put(a, i, j, i == j || j == n - 1 ? 1 : -(i > j));
    return a;
}

dense near_identity(int64_t n) {
    dense a = grade(random_dense(n, n, 1), -8, 0, 0);
    for (int64_t i = 0; i < n; i++)
        put(a, i, i, 1);
    return a;
}

dense too_large_to_refine(int64_t rows, int64_t cols, int64_t column) {
    dense b = random_dense(rows, cols, 2);
    for (int64_t i = 0; i < rows; i++)
        put(b, i, column, 0x1p1023 / (double)rows * 2.5);
    return b;
}

/* Of magnitude 1. The last two have a smaller modulus, which must not decide a tie. */
static number random_weight(int64_t seed, int64_t k, int64_t choices) {
    const number weights[] = {1, -1, I, -I, 0.5 + 0.5 * I, 0.5 - 0.5 * I};
    return weights[random_below(type_is_complex() ? choices : 2, seed, k)];
}

/* A matrix whose rows are runs of ones is totally unimodular: elimination leaves only 0, 1 and -1
 * in it, and weights on its rows and columns carry through. Each run joins two column boundaries,
 * and the first rows form a tree over those, which gives full rank. */
dense tied(int64_t rows, int64_t cols) {
    dense a = zero_dense(rows, cols);
    number *column_weights = zeros(cols).at;
    for (int64_t j = 0; j < cols; j++)
        column_weights[j] = random_weight(1, j, 4);
    for (int64_t i = 0; i < rows; i++) {
        int64_t end = 1 + (i < cols ? i : random_below(cols, 2, i));
        number weight = random_weight(3, i, 6) / (random_below(rows, 4, i) < 4 * cols ? 1 : 2);
        for (int64_t j = random_below(end, 5, i); j < end; j++)
            put(a, i, j, weight * column_weights[j]);
    }
    for (int64_t j = rows; j < cols; j++)
        memcpy(address_of(a, 0, j), address_of(a, 0, j % rows), (size_t)rows * type_size());
    return shuffle_rows(a);
}

dense tied_and_singular(int64_t rows, int64_t cols) {
    dense a = tied(rows, cols);
    for (int64_t j = steps_of(a) / 2; j < steps_of(a); j += 7)
        memcpy(address_of(a, 0, j), address_of(a, 0, j / 3), (size_t)rows * type_size());
    return a;
}

dense shuffle_rows(dense a) {
    int64_t *with = scratch(a.rows, sizeof *with);
    for (int64_t i = 0; i < a.rows; i++)
        with[i] = random_below(i + 1, 6, i);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            number kept = get(a, i, j);
            put(a, i, j, get(a, with[i], j));
            put(a, with[i], j, kept);
        }
    return a;
}

dense grade(dense a, int first, int down, int across) {
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            int64_t exponent = first + down * i / a.rows + across * j / a.cols;
            put(a, i, j, get(a, i, j) * ldexp(1, (int)exponent));
        }
    return a;
}

dense clear_column(dense a, int64_t j) {
    memset(address_of(a, 0, j), 0, (size_t)a.rows * type_size());
    return a;
}

int extreme_exponent(void) {
    return type_is_single() ? 96 : 960;
}

int overflowing_exponent(void) {
    return type_is_single() ? FLT_MAX_EXP : DBL_MAX_EXP;
}

int subnormal_exponent(void) {
    return (type_is_single() ? FLT_MIN_EXP : DBL_MIN_EXP) - 12;
}
