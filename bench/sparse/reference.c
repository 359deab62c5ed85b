#include "reference.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* All arithmetic is complex, so that one text serves both types. */
typedef double complex scalar;

/* Smaller matrices get one thread, so that none is left spinning beside a timed run on the CPU. */
enum { MANY_ENTRIES = 10000000 };

static scalar get(const axeb_csr *a, const void *array, int64_t i) {
    return a->type == AXEB_DOUBLE ? ((const double *)array)[i] : ((const scalar *)array)[i];
}

static void put(const axeb_csr *a, void *array, int64_t i, scalar value) {
    if (a->type == AXEB_DOUBLE)
        ((double *)array)[i] = creal(value);
    else
        ((scalar *)array)[i] = value;
}

static double squared(scalar z) {
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* The sum of a_k x[column of k] for k in [begin, end). Sets *size to the sum of their squares. */
static inline scalar sum_of_products(const axeb_csr *a, int32_t begin, int32_t end, const void *x,
                                     double *size) {
    const int32_t *columns = a->columns;
    scalar sum = 0;
    *size = 0;
    for (int32_t k = begin; k < end; k++) {
        scalar term = get(a, a->values, k) * get(a, x, columns[k]);
        sum += term;
        *size += squared(term);
    }
    return sum;
}

void reference_multiply(const axeb_csr *a, const void *x, void *y) {
    const int32_t *offsets = a->offsets;
#pragma omp parallel for if (a->nnz > MANY_ENTRIES)
    for (int32_t i = 0; i < (int32_t)a->rows; i++) {
        double size;
        put(a, y, i, sum_of_products(a, offsets[i], offsets[i + 1], x, &size));
    }
}

double reference_distance(const axeb_csr *a, const void *x, const void *expected) {
    double difference = 0;
    double norm = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        difference += squared(get(a, x, i) - get(a, expected, i));
        norm += squared(get(a, expected, i));
    }
    return sqrt(difference / norm);
}

double reference_residual(const axeb_csr *a, const void *b, const void *x, double *noise) {
    const int32_t *offsets = a->offsets;
    double residual = 0;
    double terms = 0;
    double norm = 0;
#pragma omp parallel for if (a->nnz > MANY_ENTRIES) reduction(+ : residual, terms, norm)
    for (int32_t i = 0; i < (int32_t)a->rows; i++) {
        double size;
        scalar product = sum_of_products(a, offsets[i], offsets[i + 1], x, &size);
        residual += squared(get(a, b, i) - product);
        terms += size;
        norm += squared(get(a, b, i));
    }
    *noise = 2 * DBL_EPSILON * sqrt(terms / norm);
    return residual == 0 ? 0 : sqrt(residual / norm);
}

static int compare_columns(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static scalar entry_at(const axeb_csr *a, int32_t row, int32_t column) {
    const int32_t *offsets = a->offsets;
    const int32_t *columns = a->columns;
    size_t length = (size_t)(offsets[row + 1] - offsets[row]);
    const int32_t *found =
        bsearch(&column, columns + offsets[row], length, sizeof column, compare_columns);
    return found ? get(a, a->values, found - columns) : 0;
}

bool reference_is_symmetric(const axeb_csr *a) {
    const int32_t *offsets = a->offsets;
    const int32_t *columns = a->columns;
    for (int32_t i = 0; i < a->rows; i++)
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            if (get(a, a->values, k) != entry_at(a, columns[k], i))
                return false;
    return true;
}

bool reference_has_full_diagonal(const axeb_csr *a) {
    for (int32_t i = 0; i < a->rows; i++)
        if (entry_at(a, i, i) == 0)
            return false;
    return true;
}

static bool row_is_hermitian(const axeb_csr *a, int32_t i) {
    const int32_t *offsets = a->offsets;
    const int32_t *columns = a->columns;
    for (int32_t k = offsets[i]; k < offsets[i + 1]; k++) {
        scalar entry = get(a, a->values, k);
        if (squared(entry - conj(entry_at(a, columns[k], i))) > 1e-24 * squared(entry))
            return false;
    }
    return true;
}

bool reference_looks_definite(const axeb_csr *a) {
    double sign = copysign(1, creal(entry_at(a, 0, 0)));
    bool so_far = true;
#pragma omp parallel for if (a->nnz > MANY_ENTRIES) reduction(&& : so_far)
    for (int32_t i = 0; i < (int32_t)a->rows; i++)
        so_far = so_far && sign * creal(entry_at(a, i, i)) > 0 && row_is_hermitian(a, i);
    return so_far;
}

/* L and U on A's pattern, with U's diagonal inverted. */
typedef struct factors {
    axeb_csr csr;
    void *values;
    int32_t *diagonal; /* where each row's is */
} factors;

/* Entries that join two ranks' blocks become zeros, which elimination leaves as they are. */
static void copy_blocks(const axeb_csr *a, int ranks, void *values) {
    const int32_t *offsets = a->offsets;
    const int32_t *columns = a->columns;
    for (int rank = 0; rank < ranks; rank++) {
        int32_t begin = first_row(a->rows, rank, ranks);
        int32_t end = first_row(a->rows, rank + 1, ranks);
        for (int32_t k = offsets[begin]; k < offsets[end]; k++)
            put(a, values, k, begin <= columns[k] && columns[k] < end ? get(a, a->values, k) : 0);
    }
}

/* after[j] is one past the place of column j in the latest row that has it. */
static outcome factor_row(factors *f, int32_t i, int32_t *after) {
    const axeb_csr *a = &f->csr;
    const int32_t *offsets = a->offsets;
    const int32_t *columns = a->columns;
    void *lu = f->values;
    for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
        after[columns[k]] = k + 1;
    if (after[i] <= offsets[i])
        return ZERO_PIVOT;
    f->diagonal[i] = after[i] - 1;

    for (int32_t k = offsets[i]; k < f->diagonal[i]; k++) {
        int32_t j = columns[k];
        scalar multiplier = get(a, lu, k) * get(a, lu, f->diagonal[j]);
        put(a, lu, k, multiplier);
        for (int32_t u = f->diagonal[j] + 1; u < offsets[j + 1]; u++) {
            int32_t target = after[columns[u]] - 1;
            if (target >= offsets[i])
                put(a, lu, target, get(a, lu, target) - multiplier * get(a, lu, u));
        }
    }
    scalar pivot = get(a, lu, f->diagonal[i]);
    if (pivot == 0)
        return ZERO_PIVOT;
    put(a, lu, f->diagonal[i], 1 / pivot);
    return DONE;
}

static outcome factor(factors *f) {
    int32_t *after = allocate((size_t)f->csr.rows * sizeof *after);
    outcome result = DONE;
    for (int32_t i = 0; i < f->csr.rows && result == DONE; i++)
        result = factor_row(f, i, after);
    free(after);
    return result;
}

static void substitute(const factors *f, const void *r, void *z) {
    const axeb_csr *a = &f->csr;
    const int32_t *offsets = a->offsets;
    double size;
    for (int32_t i = 0; i < a->rows; i++)
        put(a, z, i, get(a, r, i) - sum_of_products(a, offsets[i], f->diagonal[i], z, &size));
    for (int32_t i = (int32_t)a->rows - 1; i >= 0; i--) {
        scalar sum = sum_of_products(a, f->diagonal[i] + 1, offsets[i + 1], z, &size);
        put(a, z, i, (get(a, z, i) - sum) * get(a, f->values, f->diagonal[i]));
    }
}

/* Spoils the factors. */
static double sensitivity_to_rounding(factors *f, const void *r, const void *z) {
    const axeb_csr *a = &f->csr;
    for (int64_t k = 0; k < a->nnz; k++)
        put(a, f->values, k, get(a, f->values, k) * (1 + FLT_EPSILON * uniform((uint64_t)k)));
    void *moved = allocate(vector_bytes(a));
    substitute(f, r, moved);
    double distance = reference_distance(a, moved, z);
    free(moved);
    return distance;
}

outcome reference_apply(const axeb_csr *a, int ranks, const void *r, void *z, double *sensitivity) {
    factors f = {.csr = *a,
                 .values = allocate((size_t)a->nnz * scalar_bytes(a)),
                 .diagonal = allocate((size_t)a->rows * sizeof(int32_t))};
    f.csr.values = f.values;
    copy_blocks(a, ranks, f.values);
    outcome result = factor(&f);
    if (result == DONE) {
        substitute(&f, r, z);
        *sensitivity = sensitivity_to_rounding(&f, r, z);
    }
    free(f.values);
    free(f.diagonal);
    return result;
}

outcome reference_fp32_drift(const axeb_csr *a, const void *r, const void *z, double *drift) {
    const int32_t *offsets = a->offsets;
    const int32_t *columns = a->columns;
    void *values = allocate((size_t)a->nnz * scalar_bytes(a));
    void *moved = allocate(vector_bytes(a));
    for (int32_t i = 0; i < a->rows; i++)
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            put(a, values, k, get(a, a->values, k) * (columns[k] == i ? 1 + FLT_EPSILON : 1));

    axeb_csr nudged = *a;
    nudged.values = values;
    double sensitivity;
    outcome result = reference_apply(&nudged, 1, r, moved, &sensitivity);
    *drift = reference_distance(a, moved, z);
    free(values);
    free(moved);
    return result;
}
