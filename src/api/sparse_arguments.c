#include "sparse_arguments.h"

#include <inttypes.h>

#include "dense_arguments.h"

axeb_status check_csr_shape(axeb_context *context, const axeb_csr *source) {
    message *m = &context->message;
    if (!type_is_known(source->type))
        return FAIL(m, AXEB_BAD_ARGUMENT, "the type is %d, which is no axeb_type", source->type);
    if (source->base != 0 && source->base != 1)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the index base is %d, not 0 or 1", source->base);
    if (!is_index_width(source->offset_bits) || !is_index_width(source->column_bits))
        return FAIL(m, AXEB_BAD_ARGUMENT, "offset_bits and column_bits are %d and %d, not 32 or 64",
                    source->offset_bits, source->column_bits);
    if (source->rows < 0 || source->rows > INT32_MAX || source->cols < 0 ||
        source->cols > INT32_MAX)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "the matrix is %" PRId64 " x %" PRId64 ", but rows and cols run from 0 to %d",
                    source->rows, source->cols, INT32_MAX);
    int64_t most = source->offset_bits == 32 ? INT32_MAX - source->base : INT64_MAX / 32;
    if (source->nnz < 0 || source->nnz > most)
        return FAIL(m, AXEB_BAD_ARGUMENT, "nnz is %" PRId64 ", outside 0 to %" PRId64, source->nnz,
                    most);
    if (!source->offsets || (source->nnz > 0 && (!source->columns || !source->values)))
        return FAIL(m, AXEB_BAD_ARGUMENT, "the matrix's %s are NULL",
                    !source->offsets   ? "offsets"
                    : !source->columns ? "columns"
                                       : "values");
    return AXEB_OK;
}

axeb_status read_scalar(axeb_context *context, axeb_type type, const char *name, const void *given,
                        scalar *value) {
    TRY(require_on_host(context, name, given));
    if (given)
        *value = scalar_at(type, given, 0);
    return AXEB_OK;
}

axeb_status require_sparse_method(axeb_context *context, const char *dense_call) {
    int64_t method = context->options.method;
    if (method >= METHOD_LU)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "the method %s takes a dense matrix; call %s",
                    method == METHOD_LU   ? "lu"
                    : method == METHOD_QR ? "qr"
                                          : "refine",
                    dense_call);
    return AXEB_OK;
}
