/* Public calls on sparse matrices. */
#include "devices.h"
#include "sparse_arguments.h"

static axeb_status convert(call *c, axeb_csr *source, axeb_type type) {
    void *values = NULL;
    TRY(arena_take(&c->copies, &values, source->nnz, type_size(type)));
    TRY(c->queue->backend->convert(c->queue, source->nnz, source->type, source->values, type,
                                   values));
    source->type = type, source->values = values;
    return AXEB_OK;
}

static axeb_status import(call *c, axeb_csr source, axeb_type type, matrix *a) {
    TRY(call_csr_input(c, &source));
    if (type != source.type)
        TRY(convert(c, &source, type));
    axeb_status status = matrix_init(a, c->queue, &source);
    if (status != AXEB_OK)
        matrix_free(a);
    return status;
}

static axeb_status place(axeb_sparse *a, const axeb_csr *source, axeb_type type) {
    queue *q = NULL;
    call c;
    TRY(choose_queue(a->context, home_of(a->context, arrays_of(source).of, CSR_ARRAYS),
                     source->nnz < WORTH_A_GPU ? too_small_to_start : NULL, &q, &a->device_reason));
    TRY(call_begin(&c, a->context, q));
    return call_end(&c, import(&c, *source, type, &a->matrix));
}

axeb_status axeb_sparse_create_as(axeb_context *context, const axeb_csr *source, axeb_type type,
                                  axeb_sparse **a) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, a);
    *a = NULL;
    REQUIRE(context, source);
    TRY(check_csr_shape(context, source));
    if (!type_is_known(type))
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "%d is no axeb_type", type);
    if (type_is_complex(source->type) && !type_is_complex(type))
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "complex values need a complex type");

    axeb_sparse *made = NULL;
    TRY(NEW_OWNER(&context->host, made));
    made->context = context;
    axeb_status status = place(made, source, type);
    if (status == AXEB_OK)
        *a = made;
    else
        arena_clear(&made->self);
    return status;
}

axeb_status axeb_sparse_create(axeb_context *context, const axeb_csr *source, axeb_sparse **a) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, a);
    *a = NULL;
    REQUIRE(context, source);
    return axeb_sparse_create_as(context, source, source->type, a);
}

static void release(void *handle) {
    matrix_free(&((axeb_sparse *)handle)->matrix);
}

void axeb_sparse_destroy(axeb_sparse *a) {
    if (a)
        destroy_handle(a, a, release);
}

static axeb_status set_values(call *c, axeb_sparse *a, const void *values) {
    TRY(call_input(c, scalars(a, "values", values, a->matrix.given_nnz), &values));
    return matrix_set_values(&a->matrix, values);
}

axeb_status axeb_sparse_set_values(axeb_sparse *a, const void *values) {
    call c;
    TRY(call_on(&c, a));
    return call_end(&c, set_values(&c, a, values));
}

axeb_status axeb_sparse_view(const axeb_sparse *a, axeb_csr *out) {
    if (!a)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(a->context, out);
    *out = matrix_view(&a->matrix);
    return AXEB_OK;
}

static axeb_status export_arrays(call *c, const axeb_sparse *a, const int64_t *offsets,
                                 const int32_t *columns, const void *values) {
    const csr *own = &a->matrix.csr;
    int64_t rows = own->rows;
    if (offsets)
        TRY(call_export(c, (array){"offsets", offsets, rows + 1, sizeof *offsets}, own->offsets));
    if (columns)
        TRY(call_export(c, (array){"columns", columns, own->nnz, sizeof *columns}, own->columns));
    return values ? call_export(c, scalars(a, "values", values, own->nnz), own->values) : AXEB_OK;
}

axeb_status axeb_sparse_export(const axeb_sparse *a, int64_t *offsets, int32_t *columns,
                               void *values) {
    call c;
    TRY(call_on(&c, a));
    return call_end(&c, export_arrays(&c, a, offsets, columns, values));
}

const char *axeb_sparse_device(const axeb_sparse *a) {
    return a ? a->matrix.queue->name : "";
}

const char *axeb_sparse_device_reason(const axeb_sparse *a) {
    return a ? a->device_reason.text : "";
}

static axeb_status multiply(call *c, const axeb_sparse *a, const void *given_alpha, const void *x,
                            const void *given_beta, void *y) {
    const csr *own = &a->matrix.csr;
    scalar alpha = {1, 0}, beta = {0, 0};
    TRY(read_scalar(a->context, own->type, "alpha", given_alpha, &alpha));
    TRY(read_scalar(a->context, own->type, "beta", given_beta, &beta));
    if (x && x == y && own->rows > 0 && own->cols > 0)
        return FAIL(&a->context->message, AXEB_BAD_ARGUMENT, "x and y must not overlap");
    TRY(call_input(c, scalars(a, "x", x, own->cols), &x));
    TRY(call_output(c, scalars(a, "y", y, own->rows), scalar_size(beta) != 0, &y));
    return c->queue->backend->multiply(c->queue, own, alpha, x, beta, y);
}

axeb_status axeb_sparse_multiply(const axeb_sparse *a, const void *alpha, const void *x,
                                 const void *beta, void *y) {
    call c;
    TRY(call_capturable(&c, a));
    return call_end(&c, multiply(&c, a, alpha, x, beta, y));
}
