/* The public calls on a matrix that a grid has loaded. */
#include "grid_data.h"
#include "terms.h"

void axeb_grid_data_destroy(axeb_grid_data *data) {
    if (!data)
        return;
    axeb_grid_data_destroy(data->sides);
    arena_clear(&data->slab.arena);
    arena_clear(&data->part.arena);
    arena_clear(&data->self);
}

axeb_status axeb_grid_data_describe(const axeb_grid_data *data, axeb_grid_data_info *info) {
    if (!data)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(data->grid->context, info);
    return grid_deliver_info(data->grid, "axeb_grid_data_info", info, &data->info,
                             sizeof data->info);
}

const char *axeb_grid_data_file_format(const axeb_grid_data *data) {
    return data ? file_format_name(data->file) : NULL;
}

const char *axeb_grid_data_warning(const axeb_grid_data *data) {
    return file_doubt_text(data ? data->doubt : NO_DOUBT);
}

axeb_grid_data *axeb_grid_data_sides(axeb_grid_data *data) {
    return data ? data->sides : NULL;
}

static axeb_status check_view(const axeb_grid_data *d, axeb_type type, const void *out) {
    message *m = &d->grid->context->message;
    bool is_real = stored_width(d) == 1 && d->part.width != 2 && d->slab.width != 2;
    if (!out)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the place for the view is NULL");
    if (type != AXEB_COMPLEX_DOUBLE && !(type == AXEB_DOUBLE && is_real))
        return FAIL(m, AXEB_BAD_ARGUMENT, "the type must be %sAXEB_COMPLEX_DOUBLE",
                    is_real ? "AXEB_DOUBLE or " : "");
    return AXEB_OK;
}

static axeb_status begin_view(axeb_grid_data *d, int which, axeb_type type, const void *out) {
    if (!d)
        return AXEB_BAD_ARGUMENT;
    terms t;
    terms_init(&t, &d->grid->context->options, which);
    terms_add(&t, "the matrix", "scalar type", type);
    terms_add(&t, "the matrix", "number of rows", d->info.rows);
    terms_add(&t, "the matrix", "number of columns", d->info.cols);
    return terms_agree(&t, d->grid, check_view(d, type, out));
}

static axeb_status widen(axeb_grid_data *d, axeb_data *form, axeb_type type) {
    return type == AXEB_DOUBLE ? AXEB_OK : comm_agree(d->grid->comm, data_make_complex(form));
}

axeb_status axeb_mpi_data_dense(axeb_grid_data *data, axeb_type type, axeb_distributed *out) {
    TRY(begin_view(data, CALL_DATA_DENSE, type, out));
    slab_walk walk;
    if (!data->has_part)
        TRY(part_collect(data, slab_entries(data, &walk)));
    data->has_part = true;
    TRY(widen(data, &data->part, type));
    *out = grid_data_view(data);
    return AXEB_OK;
}

axeb_status axeb_mpi_data_csr(axeb_grid_data *data, axeb_type type, axeb_csr *own_rows,
                              int64_t *first_row) {
    TRY(begin_view(data, CALL_DATA_CSR, type, own_rows));
    part_walk walk;
    if (!data->has_slab)
        TRY(slab_collect(data, part_entries(data, &walk)));
    data->has_slab = true;
    TRY(widen(data, &data->slab, type));
    *own_rows = data_csr(&data->slab);
    if (first_row)
        *first_row = slab_rows(data).begin;
    return AXEB_OK;
}
