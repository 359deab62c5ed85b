#include "filling.h"

#include "sizes.h"
#include "span.h"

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
    if (layout == AXEB_ARRAY)
        return AXEB_OK;
    f->list.capacity = f->values.count;
    TRY(TAKE(&d->arena, f->list.rows, f->list.capacity));
    return TAKE(&d->arena, f->list.cols, f->list.capacity);
}

/* Until the list has values, its entry k stands for value k. */
axeb_status filling_copy_values(filling *f) {
    axeb_data *d = f->data;
    if (f->list.values)
        return AXEB_OK;
    TRY(arena_take(&d->arena, &f->list.values, f->list.capacity, data_value_size(d)));
    for (int64_t k = 0; k < f->list.count; k++)
        value_set(d->width, f->list.values, k, number_at(&f->values, k));
    return AXEB_OK;
}

axeb_status filling_add(filling *f, int64_t row, int64_t col, int64_t k) {
    axeb_data *d = f->data;
    if (row < 0 || row >= d->rows || col < 0 || col >= d->cols)
        return REJECT(f->in,
                      "entry %lld is in row %lld, column %lld, counted from 0, which is outside "
                      "the declared %lld x %lld",
                      (long long)k, (long long)row, (long long)col, (long long)d->rows,
                      (long long)d->cols);
    if (!f->list.values && k == f->list.count) {
        f->list.rows[k] = (int32_t)row, f->list.cols[k] = (int32_t)col, f->list.count++;
        return AXEB_OK;
    }
    TRY(filling_copy_values(f));
    return entry_list_add(d, &f->list, (entry){row, col, number_at(&f->values, k)},
                          f->values.count);
}

static axeb_status require_finite(const filling *f) {
    entry e;
    if (data_find_refused(f->data, entry_is_finite, &e))
        return REJECT(f->in, "the value in row %lld, column %lld, counted from 0, is not finite",
                      (long long)e.row, (long long)e.col);
    return AXEB_OK;
}

axeb_status filling_assemble(filling *f) {
    TRY(assemble(f->data, &f->list));
    return require_finite(f);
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
                value_set(d->width, d->dense, i + j * rows,
                          number_at(&f.values, by_columns ? i + j * rows : i * cols + j));
    return require_finite(&f);
}
