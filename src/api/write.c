/* The public calls that write a matrix. The writer gets a checked, tidy copy in double precision,
 * so it need not know the many forms that a caller's arrays can take. */
#include "assembly/assemble.h"
#include "context.h"
#include "dense_arguments.h"
#include "sparse_arguments.h"
#include "store.h"
#include "target.h"

static axeb_status require_host(axeb_context *context, const void *array) {
    return require_on_host(context, "a matrix that is written", array);
}

static axeb_status copy_offsets(axeb_data *d, const axeb_csr *a, message *m) {
    if (index_at(a->offset_bits, a->offsets, 0) != a->base ||
        index_at(a->offset_bits, a->offsets, a->rows) != a->nnz + a->base)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the offsets must run from %d to %lld", a->base,
                    (long long)a->nnz + a->base);
    TRY(data_take_sparse(d, a->nnz));
    for (int64_t i = 0; i < a->rows; i++) {
        int64_t end = index_at(a->offset_bits, a->offsets, i + 1);
        if (end < d->offsets[i] + a->base)
            return FAIL(m, AXEB_BAD_ARGUMENT, "the offsets decrease at row %lld",
                        (long long)i + a->base);
        if (end > a->nnz + a->base)
            return FAIL(m, AXEB_BAD_ARGUMENT, "row %lld ends beyond the last entry",
                        (long long)i + a->base);
        d->offsets[i + 1] = end - a->base;
    }
    return AXEB_OK;
}

static axeb_status copy_csr(axeb_data *d, const axeb_csr *a, message *m) {
    TRY(copy_offsets(d, a, m));
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t k = d->offsets[i]; k < d->offsets[i + 1]; k++) {
            int64_t column = index_at(a->column_bits, a->columns, k);
            if (column < a->base || column >= a->cols + a->base)
                return FAIL(m, AXEB_BAD_ARGUMENT, "row %lld has column %lld, outside %lld x %lld",
                            (long long)i + a->base, (long long)column, (long long)a->rows,
                            (long long)a->cols);
            d->columns[k] = (int32_t)(column - a->base);
            value_set(d->width, d->values, k, scalar_at(a->type, a->values, k));
        }
    return tidy_rows(d);
}

static axeb_status copy_dense(axeb_data *d, const axeb_dense *a) {
    TRY(data_take_dense(d));
    for (int64_t j = 0; j < a->cols; j++)
        for (int64_t i = 0; i < a->rows; i++)
            value_set(d->width, d->dense, i + j * a->rows,
                      scalar_at(a->type, a->values, i + j * a->stride));
    return AXEB_OK;
}

/* Sets the width and the format, whose zero members follow the matrix. */
static axeb_status choose_format(axeb_data *d, axeb_type type, axeb_layout layout,
                                 const axeb_format *asked) {
    axeb_format f = asked ? *asked : (axeb_format){0};
    if (!f.layout)
        f.layout = layout;
    if (!f.field)
        f.field = type_is_complex(type) ? AXEB_FIELD_COMPLEX : AXEB_FIELD_REAL;
    if (!f.symmetry)
        f.symmetry = AXEB_GENERAL;
    if (!axeb_layout_name(f.layout) || !axeb_field_name(f.field) || !axeb_symmetry_name(f.symmetry))
        return FAIL(d->arena.heap->message, AXEB_BAD_ARGUMENT,
                    "unknown format: layout %d, field %d, symmetry %d", (int)f.layout, (int)f.field,
                    (int)f.symmetry);
    d->format = f;
    d->width = type_is_complex(type) ? 2 : 1;
    return AXEB_OK;
}

static axeb_status write_and_free(axeb_data *d, axeb_status copied, const char *path,
                                  axeb_type type, int base) {
    axeb_status status = copied == AXEB_OK ? store(d, path, type, base) : copied;
    arena_clear(&d->arena);
    return status;
}

axeb_status axeb_write_csr(axeb_context *context, const char *path, const axeb_csr *matrix,
                           const axeb_format *format) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, path);
    REQUIRE(context, matrix);
    TRY(check_csr_shape(context, matrix));
    TRY(require_host(context, matrix->offsets));
    TRY(require_host(context, matrix->columns));
    TRY(require_host(context, matrix->values));
    axeb_data d = {.arena = {.heap = &context->host}, .rows = matrix->rows, .cols = matrix->cols};
    TRY(choose_format(&d, matrix->type, AXEB_COORDINATE, format));
    return write_and_free(&d, copy_csr(&d, matrix, &context->message), path, matrix->type,
                          matrix->base);
}

axeb_status axeb_write_dense(axeb_context *context, const char *path, const axeb_dense *matrix,
                             const axeb_format *format) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, path);
    REQUIRE(context, matrix);
    TRY(check_dense(&context->message, "the matrix", matrix));
    TRY(require_host(context, matrix->values));
    axeb_data d = {.arena = {.heap = &context->host}, .rows = matrix->rows, .cols = matrix->cols};
    TRY(choose_format(&d, matrix->type, AXEB_ARRAY, format));
    return write_and_free(&d, copy_dense(&d, matrix), path, matrix->type, 1);
}

axeb_status axeb_write_check(axeb_context *context, const char *path) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, path);
    return target_check(path, FOR_A_MATRIX, &context->message);
}

axeb_status axeb_write_bytes(axeb_context *context, const char *path, const void *bytes,
                             size_t count) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, path);
    REQUIRE(context, bytes);
    TRY(require_on_host(context, "bytes that are written", bytes));
    target t;
    axeb_status status = target_open(&t, path, FOR_ANY_BYTES, &context->message);
    if (status == AXEB_OK)
        status = target_write(&t, bytes, count);
    if (status == AXEB_OK)
        status = target_commit(&t);
    target_close(&t);
    return status;
}

axeb_status axeb_write_bytes_check(axeb_context *context, const char *path) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, path);
    return target_check(path, FOR_ANY_BYTES, &context->message);
}
