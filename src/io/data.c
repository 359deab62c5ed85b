#include "data.h"

#include <math.h>
#include <string.h>

#include "node.h"

const char *file_format_name(file_format format) {
    static const char *const names[] = {
        [FILE_NONE] = "generated",         [FILE_MARKET] = "Matrix Market",
        [FILE_HARWELL] = "Harwell-Boeing", [FILE_RUTHERFORD] = "Rutherford-Boeing",
        [FILE_NPY] = "NumPy .npy",         [FILE_NPZ] = "NumPy .npz",
        [FILE_PETSC] = "PETSc binary",     [FILE_TABLE] = "text table"};
    return names[format];
}

const char *file_doubt_text(file_doubt doubt) {
    if (doubt == MAY_BE_HALF)
        return "the Mat is read as upper triangular, but PETSc writes a symmetric SBAIJ one so "
               "too; if it is that, convert it to AIJ before saving";
    return doubt == MAY_BE_CUT ? "no line break follows the last number, so it may be cut short"
                               : "";
}

axeb_status data_create(heap *host, struct queue *cpu, axeb_data **d) {
    TRY(NEW_OWNER(host, *d));
    (*d)->cpu = cpu;
    return AXEB_OK;
}

axeb_status data_create_sides(axeb_data *d) {
    TRY(data_create(d->arena.heap, d->cpu, &d->sides));
    d->sides->file = d->file;
    return AXEB_OK;
}

void data_destroy(axeb_data *d) {
    if (!d)
        return;
    data_destroy(d->sides);
    arena_clear(&d->arena);
}

static axeb_status check_bytes(const axeb_data *d, const char *form, double bytes) {
    enum { SURE_TO_FIT = 1 << 24 };
    double memory = bytes > SURE_TO_FIT ? (double)machine_memory() : 0;
    if (memory > 0 && bytes > memory)
        return FAIL(d->arena.heap->message, AXEB_OUT_OF_MEMORY,
                    "the %s %lld x %lld matrix needs %.0f GB of memory; this machine has %.0f GB",
                    form, (long long)d->rows, (long long)d->cols, ceil(1e-9 * bytes),
                    floor(1e-9 * memory));
    return AXEB_OK;
}

axeb_status data_check_sparse_room(const axeb_data *d, int64_t nnz, double fraction) {
    double bytes = (double)d->rows * sizeof *d->offsets +
                   (double)nnz * (double)(sizeof *d->columns + data_value_size(d));
    return check_bytes(d, "sparse", fraction * bytes);
}

axeb_status data_take_sparse(axeb_data *d, int64_t nnz) {
    TRY(data_check_sparse_room(d, nnz, 1));
    /* A failed call may be repeated, so these replace what it left. The offsets come last, as
     * they mark the form present. */
    TRY(arena_resize(&d->arena, &d->columns, nnz, sizeof *d->columns));
    TRY(arena_resize(&d->arena, &d->values, nnz, data_value_size(d)));
    TRY(TAKE(&d->arena, d->offsets, d->rows + 1));
    memset(d->offsets, 0, (size_t)(d->rows + 1) * sizeof *d->offsets);
    return AXEB_OK;
}

axeb_status data_check_dense_room(const axeb_data *d, double fraction) {
    return check_bytes(d, "dense",
                       fraction * (double)(d->rows * d->cols) * (double)data_value_size(d));
}

axeb_status data_take_unset_dense(axeb_data *d) {
    TRY(data_check_dense_room(d, 1));
    return arena_take(&d->arena, &d->dense, d->rows * d->cols, data_value_size(d));
}

axeb_status data_take_dense(axeb_data *d) {
    TRY(data_take_unset_dense(d));
    memset(d->dense, 0, (size_t)(d->rows * d->cols) * data_value_size(d));
    return AXEB_OK;
}

axeb_csr data_csr(const axeb_data *d) {
    return (axeb_csr){.type = data_type(d),
                      .offset_bits = 64,
                      .column_bits = 32,
                      .rows = d->rows,
                      .cols = d->cols,
                      .nnz = d->offsets[d->rows],
                      .offsets = d->offsets,
                      .columns = d->columns,
                      .values = d->values};
}

int64_t data_count_nonzeros(const axeb_data *d) {
    int64_t nnz = 0;
    for (int64_t k = 0; k < d->rows * d->cols; k++)
        nnz += !value_is_zero(value_at(d->width, d->dense, k));
    return nnz;
}

axeb_status data_need_sparse(axeb_data *d) {
    if (d->offsets)
        return AXEB_OK;
    TRY(data_take_sparse(d, data_count_nonzeros(d)));

    int64_t next = 0;
    for (int64_t i = 0; i < d->rows; i++) {
        for (int64_t j = 0; j < d->cols; j++) {
            scalar value = data_at(d, i, j);
            if (value_is_zero(value))
                continue;
            d->columns[next] = (int32_t)j;
            value_set(d->width, d->values, next++, value);
        }
        d->offsets[i + 1] = next;
    }
    return AXEB_OK;
}

axeb_status data_need_dense(axeb_data *d) {
    if (d->dense)
        return AXEB_OK;
    TRY(data_take_dense(d));
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t k = d->offsets[i]; k < d->offsets[i + 1]; k++)
            value_set(d->width, d->dense, i + d->columns[k] * d->rows,
                      value_at(d->width, d->values, k));
    return AXEB_OK;
}

/* Widens only the form that the source had, so that a failure leaves the matrix real and whole. */
axeb_status data_make_complex(axeb_data *d) {
    if (d->width == 2)
        return AXEB_OK;
    bool dense = d->format.layout == AXEB_ARRAY;
    const double *reals = dense ? d->dense : d->values;
    int64_t count = dense ? d->rows * d->cols : d->offsets[d->rows];
    double *pairs = NULL;
    TRY(arena_take(&d->arena, &pairs, count, 2 * sizeof *pairs));
    for (int64_t k = 0; k < count; k++)
        value_set(2, pairs, k, value_at(1, reals, k));

    arena_drop(&d->arena, d->dense);
    arena_drop(&d->arena, d->values);
    d->dense = dense ? pairs : NULL;
    d->values = dense ? NULL : pairs;
    if (dense) {
        arena_drop(&d->arena, d->offsets);
        d->offsets = NULL;
    }
    d->width = 2;
    return AXEB_OK;
}

scalar data_at(const axeb_data *d, int64_t i, int64_t j) {
    if (d->dense)
        return value_at(d->width, d->dense, i + j * d->rows);
    int64_t low = d->offsets[i], high = d->offsets[i + 1];
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (d->columns[middle] == j)
            return value_at(d->width, d->values, middle);
        if (d->columns[middle] < j)
            low = middle + 1;
        else
            high = middle;
    }
    return (scalar){0, 0};
}

static bool find_in_sparse(const axeb_data *d, entry_test accepts, entry *found) {
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t k = d->offsets[i]; k < d->offsets[i + 1]; k++) {
            *found = (entry){i, d->columns[k], value_at(d->width, d->values, k)};
            if (!accepts(d, *found))
                return true;
        }
    return false;
}

static bool find_in_dense(const axeb_data *d, entry_test accepts, entry *found) {
    for (int64_t j = 0; j < d->cols; j++)
        for (int64_t i = 0; i < d->rows; i++) {
            *found = (entry){i, j, value_at(d->width, d->dense, i + j * d->rows)};
            if (!accepts(d, *found))
                return true;
        }
    return false;
}

bool data_find_refused(const axeb_data *d, entry_test accepts, entry *found) {
    return d->offsets ? find_in_sparse(d, accepts, found) : find_in_dense(d, accepts, found);
}

static bool entry_is_finite(const axeb_data *d, entry e) {
    (void)d;
    return isfinite(e.value.re) && isfinite(e.value.im);
}

/* Only an exponent of all ones carries into the sign. With no branch, the compiler uses vectors. */
bool data_find_non_finite(const axeb_data *d, entry *found) {
    const uint64_t unit = (uint64_t)1 << 52, exponent = 0x7ff * unit;
    const double *parts = d->offsets ? d->values : d->dense;
    int64_t count = d->width * (d->offsets ? d->offsets[d->rows] : d->rows * d->cols);
    uint64_t carries = 0;
    for (int64_t k = 0; k < count; k++) {
        uint64_t bits = 0;
        memcpy(&bits, &parts[k], sizeof bits);
        carries |= (bits & exponent) + unit;
    }
    return carries >> 63 && data_find_refused(d, entry_is_finite, found);
}
