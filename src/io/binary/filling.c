#include "filling.h"

#include <endian.h>

#include "sizes.h"
#include "span.h"

enum { PACKED_ENTRY = 4 }; /* the fewest bytes that one is likely to take in an archive */

static axeb_field field_of(const numbers *values) {
    if (values->kind == 'c')
        return AXEB_FIELD_COMPLEX;
    return values->kind == 'f' ? AXEB_FIELD_REAL : AXEB_FIELD_INTEGER;
}

axeb_status filling_begin(filling *f, axeb_layout layout, int64_t rows, int64_t cols) {
    axeb_data *d = f->data;
    d->format = (axeb_format){layout, field_of(&f->values), AXEB_GENERAL};
    d->width = d->format.field == AXEB_FIELD_COMPLEX ? 2 : 1;
    if (!data_set_sizes(d, rows, cols, f->values.count))
        return blame_file(f->in), AXEB_BAD_FILE;
    f->assembly.expected = f->values.count, f->assembly.likely = input_length(f->in) / PACKED_ENTRY;
    if (layout == AXEB_ARRAY || !f->values.bytes)
        return AXEB_OK;
    list_piece *list = f->assembly.list.pieces;
    list->capacity = f->values.count;
    TRY(TAKE(&d->arena, list->rows, list->capacity));
    return TAKE(&d->arena, list->cols, list->capacity);
}

/* Until the list has values, its entry k stands for value k. */
axeb_status filling_copy_values(filling *f) {
    axeb_data *d = f->data;
    list_piece *list = f->assembly.list.pieces;
    if (list->values)
        return AXEB_OK;
    TRY(arena_take(&d->arena, &list->values, list->capacity, data_value_size(d)));
    for (int64_t k = 0; k < list->count; k++)
        value_set(d->width, list->values, k, number_at(&f->values, k));
    return AXEB_OK;
}

static inline axeb_status check_position(const filling *f, int64_t row, int64_t col, int64_t k) {
    const axeb_data *d = f->data;
    if (row < 0 || row >= d->rows || col < 0 || col >= d->cols)
        return REJECT(f->in,
                      "entry %lld is in row %lld, column %lld, counted from 0, which is outside "
                      "the declared %lld x %lld",
                      (long long)k, (long long)row, (long long)col, (long long)d->rows,
                      (long long)d->cols);
    return AXEB_OK;
}

axeb_status filling_add(filling *f, int64_t row, int64_t col, int64_t k) {
    list_piece *list = f->assembly.list.pieces;
    TRY(check_position(f, row, col, k));
    if (!list->values && k == list->count) {
        list->rows[k] = (int32_t)row, list->cols[k] = (int32_t)col, list->count++;
        return AXEB_OK;
    }
    TRY(filling_copy_values(f));
    piece_add(f->data, list, (entry){row, col, number_at(&f->values, k)});
    return AXEB_OK;
}

axeb_status filling_add_value(filling *f, int64_t row, int64_t col, int64_t k, scalar value) {
    TRY(check_position(f, row, col, k));
    return assembly_add(f->data, &f->assembly, (entry){row, col, value});
}

static axeb_status require_finite(const filling *f) {
    entry e;
    if (data_find_non_finite(f->data, &e))
        return REJECT(f->in, "the value in row %lld, column %lld, counted from 0, is not finite",
                      (long long)e.row, (long long)e.col);
    return AXEB_OK;
}

axeb_status filling_assemble(filling *f) {
    TRY(assemble(f->data, &f->assembly));
    return require_finite(f);
}

static inline void copy_number(axeb_data *d, int64_t to, const numbers *n, int64_t k) {
    if (n->kind == 'f' && n->size == sizeof(double) && n->big_endian == (BYTE_ORDER == BIG_ENDIAN))
        memcpy(d->dense + to, n->bytes + k * n->size, sizeof(double));
    else
        value_set(d->width, d->dense, to, number_at(n, k));
}

/* A few rows at a time, so that rows are read and columns are written in whole cache lines. */
axeb_status fill_dense(filling f, int64_t rows, int64_t cols, bool by_columns) {
    axeb_data *d = f.data;
    TRY(filling_begin(&f, AXEB_ARRAY, rows, cols));
    TRY(data_take_unset_dense(d));
    int64_t band = by_columns ? rows : 16;
    for (int64_t top = 0; top < rows; top += band)
        for (int64_t j = 0; j < cols; j++)
            for (int64_t i = top; i < smaller(top + band, rows); i++)
                copy_number(d, i + j * rows, &f.values, by_columns ? i + j * rows : i * cols + j);
    return require_finite(&f);
}
