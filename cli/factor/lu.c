/* axeb factor lu */
#include <stdlib.h>
#include <string.h>

#include "factor.h"
#include "options.h"

typedef struct complete {
    axeb_dense lu;
    int width;
    int64_t steps;
    int32_t *pivots;

    /* Room for one part at a time. */
    double *values;
    int64_t *offsets;
    int32_t *columns;
} complete;

static axeb_status write_triangle(cli *c, const complete *f, part p, const char *path) {
    int64_t rows = p == LOWER ? f->lu.rows : f->steps, cols = p == LOWER ? f->steps : f->lu.cols;
    const double one[2] = {1, 0}, zero[2] = {0, 0}, *lu = f->lu.values;
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++) {
            const double *value = lu + (i + j * f->lu.stride) * f->width;
            if (p == LOWER ? i <= j : i > j)
                value = i == j ? one : zero;
            memcpy(f->values + (i + j * rows) * f->width, value, (size_t)f->width * sizeof *value);
        }
    axeb_dense triangle = {f->lu.type, rows, cols, rows, f->values};
    return library(c, axeb_write_dense(c->context, path, &triangle, NULL));
}

/* P is the identity with the pivots' swaps made in its rows. */
static axeb_status write_permutation(cli *c, const complete *f, const char *path) {
    int64_t n = f->lu.rows;
    for (int64_t i = 0; i < n; i++)
        f->offsets[i + 1] = i + 1, f->columns[i] = (int32_t)i, f->values[i] = 1;
    for (int64_t k = 0; k < f->steps; k++) {
        int32_t displaced = f->columns[k];
        f->columns[k] = f->columns[f->pivots[k] - 1];
        f->columns[f->pivots[k] - 1] = displaced;
    }
    return write_matrix(c, &(matrix){n, n, n, 1, f->offsets, f->columns, f->values}, path,
                        (axeb_format){0});
}

static axeb_status take_room(cli *c, complete *f) {
    int64_t rows = f->lu.rows, cols = f->lu.cols;
    f->steps = rows < cols ? rows : cols;
    f->pivots = allocate(c, f->steps, sizeof *f->pivots);
    f->values = allocate(c, rows * (cols > 0 ? cols : 1), (size_t)f->width * sizeof *f->values);
    f->offsets = allocate(c, rows + 1, sizeof *f->offsets);
    f->columns = allocate(c, rows, sizeof *f->columns);
    return f->pivots && f->values && f->offsets && f->columns ? AXEB_OK : AXEB_OUT_OF_MEMORY;
}

static axeb_status factor(cli *c, factoring *f, complete *full) {
    int info = 0;
    for (int64_t k = 0; k < full->steps; k++)
        full->pivots[k] = (int32_t)(k + 1);
    axeb_pivots pivots = {32, full->pivots};
    axeb_status status =
        library(c, axeb_getrf(c->context, &full->lu,
                              option_is(c, "no-pivot", "on") ? NULL : &pivots, &info));
    place(c, &f->placement, axeb_dense_device(c->context), axeb_dense_device_reason(c->context));
    if (info > 0)
        f->zero_pivot_row = info;
    if (status == AXEB_ZERO_PIVOT)
        explain(c, "leave out --no-pivot");
    return status;
}

static axeb_status factor_and_write(cli *c, factoring *f, complete *full) {
    TRY(view_dense(c, f, &full->lu));
    full->width = f->a.width;
    TRY(take_room(c, full));

    axeb_status status = factor(c, f, full);
    if (status != AXEB_OK && status != AXEB_SINGULAR)
        return status;
    for (part p = LOWER; p < PARTS; p++) {
        TRY(p == PERMUTATION ? write_permutation(c, full, f->paths[p])
                             : write_triangle(c, full, p, f->paths[p]));
        f->written[p] = true;
    }
    if (status == AXEB_SINGULAR)
        explain(c, "its factors were written");
    return status;
}

axeb_status factor_lu(cli *c, factoring *f) {
    complete full = {0};
    axeb_status status = factor_and_write(c, f, &full);
    free(full.pivots), free(full.values), free(full.offsets), free(full.columns);
    return status;
}
