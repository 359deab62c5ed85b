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
        return input_blame(f->in), AXEB_BAD_FILE;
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

/* ---- Dense matrices ---- */

/* So many rows are turned at a time, so that both sides use whole cache lines. */
enum { TURNED_TOGETHER = 16 };

static bool are_native(const numbers *n) {
    return n->big_endian == (BYTE_ORDER == BIG_ENDIAN) &&
           ((n->kind == 'f' && n->size == 8) || (n->kind == 'c' && n->size == 16));
}

/* Numbers k, k + step and so on become those places of the matrix. */
static inline void copy_numbers(axeb_data *d, span places, const numbers *n, int64_t k,
                                int64_t step) {
    const unsigned char *bytes = n->bytes;
    double *dense = d->dense;
    if (are_native(n) && step == 1)
        memcpy(dense + places.begin * d->width, bytes + k * n->size,
               (size_t)(span_length(places) * n->size));
    else if (are_native(n) && d->width == 1)
        for (int64_t to = places.begin; to < places.end; to++, k += step)
            memcpy(dense + to, bytes + 8 * k, sizeof *dense);
    else
        for (int64_t to = places.begin; to < places.end; to++, k += step)
            value_set(d->width, dense, to, number_at(n, k));
}

/* The numbers are the file's from `first` on, and are whole rows unless it goes by columns. */
static void place_numbers(axeb_data *d, const numbers *n, int64_t first, bool by_columns) {
    if (n->count == 0)
        return;
    if (by_columns || d->rows == 1 || d->cols == 1) {
        copy_numbers(d, (span){first, first + n->count}, n, 0, 1);
        return;
    }
    for (int64_t k = 0, rows = n->count / d->cols; k * TURNED_TOGETHER < rows; k++) {
        span band = nth_span(k, TURNED_TOGETHER, rows);
        span places = span_shifted(band, first / d->cols);
        for (int64_t j = 0; j < d->cols; j++)
            copy_numbers(d, span_shifted(places, j * d->rows), n, band.begin * d->cols + j,
                         d->cols);
    }
}

axeb_status fill_dense(filling f, int64_t rows, int64_t cols, bool by_columns) {
    TRY(filling_begin(&f, AXEB_ARRAY, rows, cols));
    TRY(data_take_unset_dense(f.data));
    place_numbers(f.data, &f.values, 0, by_columns);
    return require_finite(&f);
}

axeb_status fill_dense_from(input *in, filling f, int64_t rows, int64_t cols, bool by_columns) {
    axeb_data *d = f.data;
    const int64_t count = f.values.count, size = f.values.size;
    TRY(filling_begin(&f, AXEB_ARRAY, rows, cols));
    TRY(data_take_unset_dense(d));
    int64_t unit = by_columns || rows == 1 ? 1 : larger(TURNED_TOGETHER * cols, 1);
    int64_t batch = smaller(divide_up(INPUT_BLOCK / 4 / size, unit) * unit, count);
    unsigned char *bytes = NULL;
    TRY(TAKE(&d->arena, bytes, batch * size));
    f.values.bytes = bytes;
    for (int64_t first = 0; first < count; first += batch) {
        size_t got = 0;
        f.values.count = smaller(batch, count - first);
        TRY(input_bytes(in, bytes, (size_t)(f.values.count * size), &got));
        if ((int64_t)got < f.values.count * size)
            return refuse_early_end(in, first * size + (int64_t)got, count * size, "the array");
        place_numbers(d, &f.values, first, by_columns);
    }
    arena_drop(&d->arena, bytes);
    return require_finite(&f);
}
