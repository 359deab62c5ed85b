#include "store.h"

#include "binary/numpy_write.h"
#include "market/market.h"
#include "table/table.h"

/* From 2^53 on, a double may already be a rounded integer. */
static bool fits_field(const axeb_data *d, entry e) {
    if (d->format.field == AXEB_FIELD_COMPLEX)
        return true;
    if (e.value.im != 0)
        return false;
    if (d->format.field == AXEB_FIELD_INTEGER)
        return e.value.re == floor(e.value.re) && fabs(e.value.re) < 0x1p53;
    return d->format.field == AXEB_FIELD_REAL || e.value.re == 1;
}

static bool fits_symmetry(const axeb_data *d, entry e) {
    if (d->format.symmetry == AXEB_GENERAL)
        return true;
    scalar implied = value_mirrored(d->format.symmetry, data_at(d, e.col, e.row));
    return implied.re == e.value.re && implied.im == e.value.im;
}

static axeb_status check_nothing_is_lost(const axeb_data *d, const char *path, int base) {
    message *m = d->arena.heap->message;
    const char *lossy = market_symmetry_name((int)d->format.symmetry);
    if (d->format.symmetry != AXEB_GENERAL && d->rows != d->cols)
        return FAIL(m, AXEB_BAD_ARGUMENT, "cannot write %s as %s: the matrix is not square", path,
                    lossy);
    entry e;
    if (data_find_non_finite(d, &e))
        return FAIL(m, AXEB_NON_FINITE, "cannot write %s: row %lld, column %lld is not finite",
                    path, (long long)e.row + base, (long long)e.col + base);
    if (data_find_refused(d, fits_field, &e))
        lossy = market_field_name((int)d->format.field);
    else if (!data_find_refused(d, fits_symmetry, &e))
        return AXEB_OK;
    return FAIL(m, AXEB_BAD_ARGUMENT,
                "cannot write %s as %s: that would lose the value in row %lld, column %lld", path,
                lossy, (long long)e.row + base, (long long)e.col + base);
}

/* Only Matrix Market has triangles, patterns and integers, and only it and .npz are sparse. */
static axeb_status fit_format(axeb_data *d, const char *path, target_format kind) {
    message *m = d->arena.heap->message;
    axeb_format *f = &d->format;
    if (kind != TARGET_MARKET)
        *f = (axeb_format){kind == TARGET_NPZ ? f->layout : AXEB_ARRAY,
                           f->field == AXEB_FIELD_COMPLEX ? f->field : AXEB_FIELD_REAL,
                           AXEB_GENERAL};
    if (market_conflict(*f))
        return FAIL(m, AXEB_BAD_ARGUMENT, "cannot write %s: %s", path, market_conflict(*f));
    if ((kind == TARGET_CSV || kind == TARGET_TEXT) && d->rows * d->cols == 0)
        return FAIL(m, AXEB_BAD_ARGUMENT, "cannot write %s: a table cannot be %lld x %lld", path,
                    (long long)d->rows, (long long)d->cols);
    if (f->symmetry == AXEB_HERMITIAN && f->field != AXEB_FIELD_COMPLEX)
        f->symmetry = AXEB_SYMMETRIC; /* the format has no real hermitian */
    return AXEB_OK;
}

static axeb_status write_as(output *out, const axeb_data *d, target_format kind, bool single) {
    switch (kind) {
    case TARGET_NPY:
        return npy_write(out, d, single);
    case TARGET_NPZ:
        return npz_write(out, d, single);
    case TARGET_CSV:
        return table_write(out, d, ',');
    case TARGET_TEXT:
        return table_write(out, d, ' ');
    default:
        return market_write(out, d);
    }
}

axeb_status store(axeb_data *d, const char *path, axeb_type type, int base) {
    target_format kind = target_format_of(path);
    TRY(fit_format(d, path, kind));
    TRY(d->format.layout == AXEB_COORDINATE ? data_need_sparse(d) : data_need_dense(d));
    TRY(check_nothing_is_lost(d, path, base));

    output out;
    axeb_status status = output_open(&out, d->arena.heap, path);
    if (status == AXEB_OK)
        status = write_as(&out, d, kind, type_is_single(type));
    if (status == AXEB_OK)
        status = output_commit(&out);
    output_close(&out);
    return status;
}
