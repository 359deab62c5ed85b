/* The five sparse formats of scipy.sparse.save_npz. */
#include "coo_stream.h"
#include "span.h"

typedef struct sparse_file {
    const npz *arrays;
    const input *in;
    filling *filling;
    const npy_array *data;
    bool is_vector; /* which becomes a column */
} sparse_file;

static axeb_status find(const sparse_file *s, const char *name, const npy_array **array) {
    *array = npz_find(s->arrays, name);
    if (!*array)
        return REJECT(s->in,
                      "the sparse matrix lacks the array \"%s\", and has only %s; save it with "
                      "scipy.sparse.save_npz",
                      name, s->arrays->names.text);
    return AXEB_OK;
}

/* A negative count accepts any. */
static axeb_status find_indices(const sparse_file *s, const char *name, int64_t count,
                                const npy_array **array) {
    TRY(find(s, name, array));
    const numbers *items = &(*array)->items;
    if (!numbers_are_whole(items) || !numbers_are_known(items))
        return REJECT(s->in, "%s has the type '%s', but must hold integers", name, (*array)->type);
    if (count >= 0 && items->count != count)
        return REJECT(s->in, "%s has %lld items, but the other arrays call for %lld", name,
                      (long long)items->count, (long long)count);
    return AXEB_OK;
}

static axeb_status require_axes(const sparse_file *s, int axes) {
    if (s->data->axes != axes)
        return REJECT(s->in, "data has %d dimensions, but must have %d in this format",
                      s->data->axes, axes);
    return AXEB_OK;
}

static axeb_status check_offsets(const sparse_file *s, const numbers *offsets, int64_t most) {
    for (int64_t k = 0, before = 0; k < offsets->count; k++) {
        long long offset = whole_at(offsets, k);
        if (k == 0 && offset != 0)
            return REJECT(s->in, "indptr starts at %lld, not at 0", offset);
        if (offset < before)
            return REJECT(s->in, "indptr decreases at item %lld, from %lld to %lld", (long long)k,
                          (long long)before, offset);
        if (offset > most)
            return REJECT(s->in, "item %lld of indptr is %lld, beyond the %lld indices",
                          (long long)k, offset, (long long)most);
        before = offset;
    }
    return AXEB_OK;
}

/* Block k, at that place among the blocks. Except in BSR, a block is one entry. */
static axeb_status add_block(const sparse_file *s, int64_t row, int64_t col, int64_t k) {
    int64_t rows = s->data->shape[1], cols = s->data->shape[2];
    if (larger(row, col) > INT32_MAX || smaller(row, col) < 0)
        return filling_add(s->filling, row, col, k); /* which refuses it */
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < cols; j++)
            TRY(filling_add(s->filling, row * rows + i, col * cols + j,
                            npy_place(s->data, k, i, j)));
    return AXEB_OK;
}

static axeb_status add_compressed(const sparse_file *s, int64_t runs, bool by_columns) {
    const npy_array *indptr = NULL, *indices = NULL;
    TRY(find_indices(s, "indptr", runs + 1, &indptr));
    TRY(find_indices(s, "indices", s->data->shape[0], &indices));
    TRY(check_offsets(s, &indptr->items, indices->items.count));
    for (int64_t run = 0, k = 0; run < runs; run++)
        for (int64_t end = whole_at(&indptr->items, run + 1); k < end; k++) {
            int64_t index = whole_at(&indices->items, k);
            TRY(by_columns ? add_block(s, index, run, k) : add_block(s, run, index, k));
        }
    return AXEB_OK;
}

static axeb_status add_csc(const sparse_file *s) {
    TRY(require_axes(s, 1));
    return add_compressed(s, s->filling->data->cols, true);
}

static axeb_status add_csr(const sparse_file *s) {
    TRY(require_axes(s, 1));
    return s->is_vector ? add_csc(s) : add_compressed(s, s->filling->data->rows, false);
}

static axeb_status add_bsr(const sparse_file *s) {
    const axeb_data *d = s->filling->data;
    long long rows = s->data->shape[1], cols = s->data->shape[2];
    TRY(require_axes(s, 3));
    if (rows == 0 || cols == 0 || d->rows % rows != 0 || d->cols % cols != 0 ||
        larger(rows, cols) > INT32_MAX)
        return REJECT(s->in, "blocks of %lld x %lld do not tile the declared %lld x %lld", rows,
                      cols, (long long)d->rows, (long long)d->cols);
    return add_compressed(s, d->rows / rows, false);
}

/* The array "coords" has a row for each dimension. */
static axeb_status add_coords(const sparse_file *s) {
    const npy_array *coords = NULL;
    int64_t count = s->data->items.count, axes = s->is_vector ? 1 : 2;
    TRY(find_indices(s, "coords", axes * count, &coords));
    if (coords->axes != 2 || coords->shape[0] != axes)
        return REJECT(s->in, "coords must have a row for each dimension of the matrix");
    for (int64_t k = 0; k < count; k++) {
        int64_t row = whole_at(&coords->items, npy_place(coords, 0, k, 0));
        int64_t col = s->is_vector ? 0 : whole_at(&coords->items, npy_place(coords, 1, k, 0));
        TRY(filling_add(s->filling, row, col, k));
    }
    return AXEB_OK;
}

/* Some versions store a vector as one row. */
static axeb_status add_coo(const sparse_file *s) {
    const npy_array *rows = NULL, *cols = NULL;
    TRY(require_axes(s, 1));
    if (npz_find(s->arrays, "coords"))
        return add_coords(s);
    TRY(find_indices(s, "row", s->data->items.count, s->is_vector ? &cols : &rows));
    TRY(find_indices(s, "col", s->data->items.count, s->is_vector ? &rows : &cols));
    if (s->data->is_left)
        return coo_stream_entries(s->in, (const npy_array *[]){rows, cols, s->data}, s->filling);
    for (int64_t k = 0; k < s->data->items.count; k++)
        TRY(filling_add(s->filling, whole_at(&rows->items, k), whole_at(&cols->items, k), k));
    return AXEB_OK;
}

/* Each diagonal has a value for each column. Zeros are padding, and SciPy leaves them out too. */
static axeb_status add_dia(const sparse_file *s) {
    const axeb_data *d = s->filling->data;
    const npy_array *offsets = NULL;
    TRY(require_axes(s, 2));
    TRY(find_indices(s, "offsets", s->data->shape[0], &offsets));
    for (int64_t n = 0; n < offsets->items.count; n++) {
        int64_t offset = smaller(whole_at(&offsets->items, n), d->cols);
        int64_t end = smaller(smaller(s->data->shape[1], d->cols), d->rows + offset);
        for (int64_t j = larger(offset, 0); j < end; j++) {
            int64_t k = npy_place(s->data, n, j, 0);
            if (!value_is_zero(number_at(&s->data->items, k)))
                TRY(filling_add(s->filling, j - offset, j, k));
        }
    }
    return AXEB_OK;
}

/* The name is three bytes, or three UTF-32 characters. */
static bool spells(const numbers *text, const char *name) {
    int64_t step = text->kind == 'U' ? 4 : 1;
    bool same = text->count == 1 && text->size == 3 * step;
    for (int k = 0; k < 3 && same; k++)
        same = bits_at(text->bytes + k * step, step, text->big_endian) == (uint64_t)name[k];
    return same;
}

bool scipy_can_stream(const npz *file) {
    const npy_array *format = npz_find(file, "format");
    return format && spells(&format->items, "coo") && !npz_find(file, "coords") &&
           npz_is_left(file, "row") && npz_is_left(file, "col") && npz_is_left(file, "data");
}

static axeb_status begin(sparse_file *s) {
    const npy_array *shape = NULL;
    TRY(find(s, "data", &s->data));
    TRY(npy_require_numbers(s->data, s->in));
    TRY(find_indices(s, "shape", -1, &shape));
    s->is_vector = shape->items.count == 1;
    if (!s->is_vector && shape->items.count != 2)
        return REJECT(s->in, "the sparse array has %lld dimensions; a matrix has 2, and a vector 1",
                      (long long)shape->items.count);
    s->filling->values = s->data->items;
    return filling_begin(s->filling, AXEB_COORDINATE, whole_at(&shape->items, 0),
                         s->is_vector ? 1 : whole_at(&shape->items, 1));
}

axeb_status scipy_add_entries(const npz *file, filling *f) {
    static const struct {
        char name[4];
        axeb_status (*add)(const sparse_file *s);
    } formats[] = {
        {"csr", add_csr}, {"csc", add_csc}, {"coo", add_coo}, {"bsr", add_bsr}, {"dia", add_dia}};
    sparse_file s = {.arrays = file, .in = file->in, .filling = f};
    const npy_array *format = NULL;
    TRY(find(&s, "format", &format));
    TRY(begin(&s));
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++)
        if (spells(&format->items, formats[k].name))
            return formats[k].add(&s);
    return REJECT(s.in, "the sparse format is none of csr, csc, coo, bsr and dia");
}
