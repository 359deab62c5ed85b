/* The matrix that readers and generators make and writers take. */
#ifndef AXEB_DATA_H
#define AXEB_DATA_H

#include "arena.h"
#include "scalar.h"

typedef enum file_format {
    FILE_NONE, /* a generated problem */
    FILE_MARKET,
    FILE_HARWELL,
    FILE_RUTHERFORD,
    FILE_NPY,
    FILE_NPZ,
    FILE_PETSC,
    FILE_TABLE
} file_format;

const char *file_format_name(file_format format);

/* Why a file that was read may not hold the matrix that was meant. */
typedef enum file_doubt { NO_DOUBT, MAY_BE_CUT, MAY_BE_HALF } file_doubt;

const char *file_doubt_text(file_doubt doubt);

/* Holds the sparse form, the dense form or both. */
struct axeb_data {
    arena arena;
    struct queue *cpu; /* lends its threads; may be NULL */
    axeb_format format;
    int64_t rows, cols;
    int width; /* doubles in a value: 1, or 2 if complex */

    int64_t *offsets; /* NULL without the sparse form */
    int32_t *columns;
    double *values;

    double *dense; /* by columns, without gaps */

    file_format file;
    file_doubt doubt;
    axeb_data *sides; /* owned; NULL unless right-hand sides came in the same file */
};

/* An empty matrix that its own arena holds. */
axeb_status data_create(heap *host, struct queue *cpu, axeb_data **d);
axeb_status data_create_sides(axeb_data *d);

/* Frees the arena and the sides. Accepts NULL. */
void data_destroy(axeb_data *d);

static inline scalar value_at(int width, const double *values, int64_t k) {
    return (scalar){values[k * width], width == 2 ? values[2 * k + 1] : 0};
}

static inline void value_set(int width, double *values, int64_t k, scalar value) {
    values[k * width] = value.re;
    if (width == 2)
        values[2 * k + 1] = value.im;
}

/* The value at (j, i) that a symmetry implies, given the one at (i, j). */
static inline scalar value_mirrored(axeb_symmetry symmetry, scalar value) {
    if (symmetry == AXEB_SKEW_SYMMETRIC)
        return (scalar){-value.re, -value.im};
    return symmetry == AXEB_HERMITIAN ? (scalar){value.re, -value.im} : value;
}

static inline bool may_be_on_diagonal(axeb_symmetry symmetry, scalar value) {
    return symmetry == AXEB_SKEW_SYMMETRIC ? value_is_zero(value)
                                           : symmetry != AXEB_HERMITIAN || value.im == 0;
}

/* The first row of column j that a file of this symmetry stores. */
static inline int64_t first_stored_row(axeb_symmetry symmetry, int64_t j) {
    return symmetry == AXEB_GENERAL ? 0 : j + (symmetry == AXEB_SKEW_SYMMETRIC);
}

static inline axeb_type data_type(const axeb_data *d) {
    return d->width == 2 ? AXEB_COMPLEX_DOUBLE : AXEB_DOUBLE;
}

static inline size_t data_value_size(const axeb_data *d) {
    return (size_t)d->width * sizeof(double);
}

/* Refuse a form if the fraction that this machine is to hold is larger than its memory. An
 * allocator may grant that, and the system would then kill the process as it fills it. */
axeb_status data_check_sparse_room(const axeb_data *d, int64_t nnz, double fraction);
axeb_status data_check_dense_room(const axeb_data *d, double fraction);

/* Allocate a form. The offsets and the dense values start as zeros, unless they are unset. */
axeb_status data_take_sparse(axeb_data *d, int64_t nnz);
axeb_status data_take_dense(axeb_data *d);
axeb_status data_take_unset_dense(axeb_data *d);

/* Make a form from the other one, unless it is there. */
axeb_status data_need_sparse(axeb_data *d);
axeb_status data_need_dense(axeb_data *d);

axeb_status data_make_complex(axeb_data *d);

/* A view of the sparse form. */
axeb_csr data_csr(const axeb_data *d);

/* In the dense form. */
int64_t data_count_nonzeros(const axeb_data *d);

/* The value at (i, j), from either form. Rows must be sorted. */
scalar data_at(const axeb_data *d, int64_t i, int64_t j);

typedef struct entry {
    int64_t row, col;
    scalar value;
} entry;

/* Looks among the stored entries for one that `accepts` turns down, and puts it in *found. */
typedef bool (*entry_test)(const axeb_data *d, entry e);
bool data_find_refused(const axeb_data *d, entry_test accepts, entry *found);

/* The same for a value that is not finite. */
bool data_find_non_finite(const axeb_data *d, entry *found);

#endif
