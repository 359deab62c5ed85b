/* The public calls that read or generate a matrix. */
#include "devices.h"
#include "generate/generate.h"
#include "market/market.h"
#include "source.h"

/* The matrix has a heap, and so a message, but no context to give REQUIRE. */
static axeb_status refuse_null_view(const axeb_data *data, const char *function) {
    return FAIL(data->arena.heap->message, AXEB_BAD_ARGUMENT, "%s: out is NULL", function);
}

const char *axeb_layout_name(axeb_layout layout) {
    return market_layout_name((int)layout);
}

const char *axeb_field_name(axeb_field field) {
    return market_field_name((int)field);
}

const char *axeb_symmetry_name(axeb_symmetry symmetry) {
    return market_symmetry_name((int)symmetry);
}

static axeb_status load(heap *host, queue *cpu, const char *name, int64_t length, axeb_data **d) {
    if (names_generator(name)) {
        TRY(watch_tell(host->watch, AXEB_READING, NAN));
        TRY(data_create(host, cpu, d));
        return generate(*d, name);
    }
    input in;
    axeb_status status = input_open(&in, host, name);
    in.vector_length = length;
    if (status == AXEB_OK)
        status = source_read(&in, cpu, d);
    input_close(&in);
    return status;
}

static axeb_status load_for(const char *function, axeb_context *context, const char *name,
                            int64_t length, axeb_data **data) {
    if (data)
        *data = NULL;
    if (!context)
        return AXEB_BAD_ARGUMENT;
    if (!data || !name)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "%s: %s is NULL", function,
                    data ? "name" : "data");
    if (length < 0)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "%s: length is negative", function);
    axeb_data *d = NULL;
    queue *cpu = NULL;
    TRY(open_cpu(context, &cpu));
    axeb_status status = load(&context->host, cpu, name, length, &d);
    if (status == AXEB_OK)
        *data = d;
    else
        axeb_data_destroy(d);
    return status;
}

axeb_status axeb_data_load(axeb_context *context, const char *name, axeb_data **data) {
    return load_for(__func__, context, name, 0, data);
}

axeb_status axeb_data_load_vectors(axeb_context *context, const char *name, int64_t length,
                                   axeb_data **data) {
    return load_for(__func__, context, name, length, data);
}

void axeb_data_destroy(axeb_data *data) {
    data_destroy(data);
}

const char *axeb_data_file_format(const axeb_data *data) {
    return data ? file_format_name(data->file) : NULL;
}

const char *axeb_data_warning(const axeb_data *data) {
    return file_doubt_text(data ? data->doubt : NO_DOUBT);
}

axeb_data *axeb_data_sides(axeb_data *data) {
    return data ? data->sides : NULL;
}

axeb_format axeb_data_format(const axeb_data *data) {
    return data ? data->format : (axeb_format){0};
}

axeb_status axeb_data_make_complex(axeb_data *data) {
    return data ? data_make_complex(data) : AXEB_BAD_ARGUMENT;
}

axeb_status axeb_data_csr(axeb_data *data, axeb_csr *out) {
    if (!data)
        return AXEB_BAD_ARGUMENT;
    if (!out)
        return refuse_null_view(data, __func__);
    TRY(data_need_sparse(data));
    *out = data_csr(data);
    return AXEB_OK;
}

axeb_status axeb_data_dense(axeb_data *data, axeb_dense *out) {
    if (!data)
        return AXEB_BAD_ARGUMENT;
    if (!out)
        return refuse_null_view(data, __func__);
    TRY(data_need_dense(data));
    *out = (axeb_dense){.type = data_type(data),
                        .rows = data->rows,
                        .cols = data->cols,
                        .stride = data->rows,
                        .values = data->dense};
    return AXEB_OK;
}
