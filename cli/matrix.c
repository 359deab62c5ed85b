#include "matrix.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

matrix matrix_of(axeb_csr view) {
    return (matrix){.rows = view.rows,
                    .cols = view.cols,
                    .nnz = view.nnz,
                    .width = view.type == AXEB_COMPLEX_DOUBLE ? 2 : 1,
                    .offsets = view.offsets,
                    .columns = view.columns,
                    .values = view.values};
}

axeb_status view_matrix(cli *c, axeb_data *data, matrix *a) {
    axeb_csr view;
    TRY(library(c, axeb_data_csr(data, &view)));
    *a = matrix_of(view);
    return AXEB_OK;
}

/* Adding all ones carries into the sign unless the other bits are zero. The compiler has vectors
 * for that, and none for a count of comparisons. */
static inline int64_t count_nonzeros(const double *values, int64_t count, int width) {
    uint64_t nonzeros = 0;
    for (int64_t k = 0; k < count; k++) {
        uint64_t re = 0, im = 0;
        memcpy(&re, &values[k * width], sizeof re);
        memcpy(&im, &values[k * width + width - 1], sizeof im);
        nonzeros += (((re | im) & INT64_MAX) + INT64_MAX) >> 63;
    }
    return (int64_t)nonzeros;
}

axeb_status view_as_stored(cli *c, axeb_data *data, matrix *a) {
    if (axeb_data_format(data).layout != AXEB_ARRAY)
        return view_matrix(c, data, a);
    axeb_dense view;
    TRY(library(c, axeb_data_dense(data, &view)));
    int width = view.type == AXEB_COMPLEX_DOUBLE ? 2 : 1;
    const double *values = view.values;
    int64_t count = view.rows * view.cols;
    int64_t nnz = width == 1 ? count_nonzeros(values, count, 1) : count_nonzeros(values, count, 2);
    *a = (matrix){view.rows, view.cols, nnz, width, .values = values};
    return AXEB_OK;
}

axeb_status count_sides(cli *c, axeb_data *data, int64_t *count) {
    matrix sides = {0};
    if (axeb_data_sides(data))
        TRY(view_as_stored(c, axeb_data_sides(data), &sides));
    *count = sides.cols;
    return AXEB_OK;
}

static void add_value(const matrix *a, int64_t k, double *sums, int64_t to) {
    for (int part = 0; part < a->width; part++)
        sums[to * a->width + part] += a->values[k * a->width + part];
}

void add_rows(const matrix *a, bool transposed, double *sums) {
    if (a->offsets) {
        for (int64_t i = 0; i < a->rows; i++)
            for (int64_t k = a->offsets[i]; k < a->offsets[i + 1]; k++)
                add_value(a, k, sums, transposed ? a->columns[k] : i);
    } else if (transposed) {
        for (int64_t j = 0; j < a->cols; j++)
            for (int64_t i = 0; i < a->rows; i++)
                add_value(a, i + j * a->rows, sums, j);
    } else {
        int64_t length = a->rows * a->width;
        for (int64_t j = 0; j < a->cols; j++)
            for (int64_t i = 0; i < length; i++)
                sums[i] += a->values[i + j * length];
    }
}

axeb_status require_square(cli *c, const char *name, const matrix *a, const char *work) {
    if (a->rows == a->cols)
        return AXEB_OK;
    return FAIL(c, AXEB_BAD_ARGUMENT,
                "%s is %" PRId64 " x %" PRId64 ", but %s needs a square matrix", name, a->rows,
                a->cols, work);
}

void place(const cli *c, placement *p, const char *device, const char *reason) {
    snprintf(p->device, sizeof p->device, "%s", device);
    snprintf(p->reason, sizeof p->reason, "%s", reason);
    if (*reason)
        report_line(c, "device", "%s (%s)", device, reason);
    else if (*device)
        report_line(c, "device", "%s", device);
}

axeb_status count_from_one(cli *c, const matrix *a, csr_from_one *copy) {
    int bits = a->nnz < INT32_MAX ? 32 : 64;
    copy->offsets = allocate(c, a->rows + 1, (size_t)bits / 8);
    copy->columns = copy->offsets ? allocate(c, a->nnz, sizeof *copy->columns) : NULL;
    if (!copy->columns)
        return AXEB_OUT_OF_MEMORY;
    for (int64_t i = 0; i <= a->rows; i++) {
        if (bits == 32)
            ((int32_t *)copy->offsets)[i] = (int32_t)(a->offsets[i] + 1);
        else
            ((int64_t *)copy->offsets)[i] = a->offsets[i] + 1;
    }
    for (int64_t k = 0; k < a->nnz; k++)
        copy->columns[k] = a->columns[k] + 1;
    copy->csr = (axeb_csr){.type = matrix_type(a),
                           .base = 1,
                           .offset_bits = bits,
                           .column_bits = 32,
                           .rows = a->rows,
                           .cols = a->cols,
                           .nnz = a->nnz,
                           .offsets = copy->offsets,
                           .columns = copy->columns,
                           .values = a->values};
    return AXEB_OK;
}

void free_indices(const csr_from_one *copy) {
    free(copy->offsets), free(copy->columns);
}

axeb_status send_to_device(cli *c, const matrix *a, axeb_sparse **sparse, placement *p) {
    csr_from_one copy;
    axeb_status status = count_from_one(c, a, &copy);
    if (status == AXEB_OK)
        status = library(c, axeb_sparse_create(c->context, &copy.csr, sparse));
    place(c, p, axeb_sparse_device(*sparse), axeb_sparse_device_reason(*sparse));
    free_indices(&copy);
    return status;
}

axeb_status write_matrix(cli *c, const matrix *a, const char *path, axeb_format format) {
    csr_from_one copy;
    axeb_status status = count_from_one(c, a, &copy);
    if (status == AXEB_OK)
        status = library(c, axeb_write_csr(c->context, path, &copy.csr, &format));
    free_indices(&copy);
    return status;
}

void report_matrix(const cli *c, const char *name, const matrix *a) {
    report_line(c, "matrix", "%s: %" PRId64 " x %" PRId64 ", %" PRId64 " %s entries", name, a->rows,
                a->cols, a->nnz, a->width == 2 ? "complex" : "real");
}

void json_sizes(json *j, const matrix *a) {
    json_count(j, "rows", a->width ? a->rows : -1);
    json_count(j, "cols", a->width ? a->cols : -1);
    json_count(j, "nnz", a->width ? a->nnz : -1);
}

void json_placement(json *j, const placement *p) {
    json_text(j, "device", *p->device ? p->device : NULL);
    json_text(j, "device_reason", *p->device ? p->reason : NULL);
}
