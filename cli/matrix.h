/* A matrix that the command has loaded, and its way to a device. */
#ifndef CLI_MATRIX_H
#define CLI_MATRIX_H

#include <complex.h>

#include "cli.h"

/* The typed arrays of a view from axeb_data_csr(). Without offsets it is a dense view: `values`
 * holds whole columns, and `nnz` counts those that are not zero. */
typedef struct matrix {
    int64_t rows, cols, nnz;
    int width; /* doubles in a value: 1, or 2 if complex */
    const int64_t *offsets;
    const int32_t *columns;
    const double *values;
} matrix;

matrix matrix_of(axeb_csr view);

/* The sparse view; and the one that the source had, which costs no memory. */
axeb_status view_matrix(cli *c, axeb_data *data, matrix *a);
axeb_status view_as_stored(cli *c, axeb_data *data, matrix *a);

/* The right-hand sides that came in the same file; 0 if none did. */
axeb_status count_sides(cli *c, axeb_data *data, int64_t *count);

static inline axeb_type matrix_type(const matrix *a) {
    return a->width == 2 ? AXEB_COMPLEX_DOUBLE : AXEB_DOUBLE;
}

/* These values in A's type, with no gaps between the columns. */
static inline axeb_dense packed(const matrix *a, int64_t rows, int64_t cols, double *values) {
    return (axeb_dense){matrix_type(a), rows, cols, rows, values};
}

static inline double complex matrix_value(const matrix *a, int64_t k) {
    return a->width == 2 ? a->values[2 * k] + a->values[2 * k + 1] * I : a->values[k];
}

/* Adds the sum of each row, or of each row of the transpose, to `sums`. */
void add_rows(const matrix *a, bool transposed, double *sums);

axeb_status require_square(cli *c, const char *name, const matrix *a, const char *work);

/* Where the work is done, and why if "auto" took the CPU. Empty until that is known. */
typedef struct placement {
    char device[16], reason[1024];
} placement;

/* Notes both, and gives them their line of the readable report. */
void place(const cli *c, placement *p, const char *device, const char *reason);

/* Shares A's values, and has indices of its own that count from 1, so that the library's messages
 * number rows as files do. */
typedef struct csr_from_one {
    axeb_csr csr;
    void *offsets;
    int32_t *columns;
} csr_from_one;

/* Call free_indices() after a failure too. */
axeb_status count_from_one(cli *c, const matrix *a, csr_from_one *copy);
void free_indices(const csr_from_one *copy);

/* Both hand the library such a copy. */
axeb_status send_to_device(cli *c, const matrix *a, axeb_sparse **sparse, placement *p);
axeb_status write_matrix(cli *c, const matrix *a, const char *path, axeb_format format);

/* A line of the readable report. */
void report_matrix(const cli *c, const char *name, const matrix *a);

/* Keys of the JSON object. Null while the struct is still all zeros. */
void json_sizes(json *j, const matrix *a);
void json_placement(json *j, const placement *p);

#endif
