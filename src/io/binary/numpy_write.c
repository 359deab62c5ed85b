#include "numpy_write.h"

#include <stdio.h>
#include <string.h>

#include "archive/zip_write.h"
#include "npy.h"
#include "span.h"

/* An array to be written: `items` as they are, or else the values of a matrix. */
typedef struct array_plan {
    char kind;
    int64_t size, count;
    char shape[48];
    bool by_columns;
    const void *items;
    const double *values;
    int width;
} array_plan;

static array_plan plan_of_items(char kind, int64_t size, int64_t count, const void *items) {
    array_plan a = {.kind = kind, .size = size, .count = count, .items = items};
    (void)snprintf(a.shape, sizeof a.shape, "%lld,", (long long)count);
    return a;
}

static array_plan plan_of_values(const axeb_data *d, const double *values, int64_t count,
                                 bool single) {
    bool is_complex = d->format.field == AXEB_FIELD_COMPLEX;
    array_plan a =
        plan_of_items(is_complex ? 'c' : 'f', (single ? 4 : 8) << is_complex, count, NULL);
    a.values = values, a.width = d->width;
    return a;
}

static array_plan plan_of_dense(const axeb_data *d, bool single) {
    array_plan a = plan_of_values(d, d->dense, d->rows * d->cols, single);
    a.by_columns = d->cols != 1;
    if (a.by_columns)
        (void)snprintf(a.shape, sizeof a.shape, "%lld, %lld", (long long)d->rows,
                       (long long)d->cols);
    return a;
}

/* Blanks and a newline fill it up to a multiple of 64 bytes. */
static axeb_status put_header(const array_plan *a, byte_sink to) {
    enum { BYTES = 128, TEXT_AT = 10 };
    char header[BYTES + 64] = NPY_MAGIC "\1";
    header[TEXT_AT - 2] = BYTES - TEXT_AT;
    int length = snprintf(header + TEXT_AT, sizeof header - TEXT_AT,
                          "{'descr': '%c%c%d', 'fortran_order': %s, 'shape': (%s), }",
                          __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', a->kind, (int)a->size,
                          a->by_columns ? "True" : "False", a->shape);
    memset(header + TEXT_AT + length, ' ', (size_t)(BYTES - TEXT_AT - length));
    header[BYTES - 1] = '\n';
    return to.put(to.state, header, BYTES);
}

static axeb_status put_values(const array_plan *a, byte_sink to) {
    enum { BATCH = 256 };
    int width = a->kind == 'c' ? 2 : 1;
    bool single = a->size == 4L * width;
    double doubles[2 * BATCH] = {0};
    float singles[2 * BATCH];
    for (int64_t first = 0; first < a->count; first += BATCH) {
        int64_t count = smaller(BATCH, a->count - first);
        for (int64_t k = 0; k < count; k++)
            value_set(width, doubles, k, value_at(a->width, a->values, first + k));
        for (int64_t k = 0; single && k < count * width; k++)
            singles[k] = (float)doubles[k];
        TRY(to.put(to.state, single ? (void *)singles : doubles, (size_t)(count * a->size)));
    }
    return AXEB_OK;
}

static axeb_status put_array(const void *plan, byte_sink to) {
    const array_plan *a = plan;
    TRY(put_header(a, to));
    return a->items ? to.put(to.state, a->items, (size_t)(a->count * a->size)) : put_values(a, to);
}

axeb_status npy_write(output *out, const axeb_data *d, bool single) {
    array_plan a = plan_of_dense(d, single);
    return put_array(&a, output_sink(out));
}

static axeb_status write_csr(output *out, const axeb_data *d, bool single) {
    int64_t nnz = d->offsets[d->rows], sizes[] = {d->rows, d->cols};
    array_plan indices = plan_of_items('i', sizeof *d->columns, nnz, d->columns);
    array_plan indptr = plan_of_items('i', sizeof *d->offsets, d->rows + 1, d->offsets);
    array_plan format = {.kind = 'S', .size = 3, .count = 1, .items = "csr"};
    array_plan shape = plan_of_items('i', sizeof *sizes, 2, sizes);
    array_plan data = plan_of_values(d, d->values, nnz, single);
    zip_entry entries[] = {{.name = "indices.npy", put_array, &indices},
                           {.name = "indptr.npy", put_array, &indptr},
                           {.name = "format.npy", put_array, &format},
                           {.name = "shape.npy", put_array, &shape},
                           {.name = "data.npy", put_array, &data}};
    return zip_write(out, entries, sizeof entries / sizeof *entries);
}

axeb_status npz_write(output *out, const axeb_data *d, bool single) {
    if (d->format.layout == AXEB_COORDINATE)
        return write_csr(out, d, single);
    array_plan a = plan_of_dense(d, single);
    return zip_write(out, &(zip_entry){.name = "arr_0.npy", put_array, &a}, 1);
}
