/* axeb factor ilu0 */
#include <stdlib.h>
#include <string.h>

#include "factor.h"

typedef struct incomplete {
    const matrix *a;
    axeb_sparse *sparse;
    axeb_ilu *ilu;
    double *factors; /* L and U, on A's pattern */

    /* Room for one part at a time. */
    int64_t *offsets;
    int32_t *columns;
    double *values;
} incomplete;

static axeb_status factor(cli *c, factoring *f, incomplete *in) {
    /* The factors are never applied, so the range of single precision must not stop them. */
    TRY(library(c, axeb_set_option(c->context, "factor-precision", "double")));
    TRY(view_matrix(c, f->data, &f->a));
    TRY(require_square(c, f->name, &f->a, "ILU(0)"));
    report_matrix(c, f->name, &f->a);
    TRY(send_to_device(c, &f->a, &in->sparse, &f->placement));
    TRY(library(c, axeb_ilu_analyse(in->sparse, &in->ilu)));
    axeb_status status = library(c, axeb_ilu_factor(in->ilu));
    int64_t row = 0;
    if (axeb_ilu_zero_pivot(in->ilu, &row) != AXEB_PIVOT_FINE)
        f->zero_pivot_row = row;
    return status;
}

/* The value of A's entry k in a part, or NULL if it has no place there. The diagonal is complete,
 * or the factorization would have failed. */
static const double *value_in(const incomplete *in, part p, int64_t row, int64_t k) {
    static const double one[2] = {1, 0};
    int64_t column = in->a->columns[k];
    if (p != UPPER && column == row)
        return one;
    bool inside = (p == LOWER && column < row) || (p == UPPER && column >= row);
    return inside ? in->factors + k * in->a->width : NULL;
}

static axeb_status write_part(cli *c, const incomplete *in, part p, const char *path) {
    const matrix *a = in->a;
    int64_t next = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        for (int64_t k = a->offsets[i]; k < a->offsets[i + 1]; k++) {
            const double *value = value_in(in, p, i, k);
            if (!value)
                continue;
            in->columns[next] = a->columns[k];
            memcpy(in->values + next++ * a->width, value, (size_t)a->width * sizeof *value);
        }
        in->offsets[i + 1] = next;
    }
    matrix m = {a->rows, a->cols, next, a->width, in->offsets, in->columns, in->values};
    axeb_format format = {.field = p == PERMUTATION || a->width == 1 ? AXEB_FIELD_REAL
                                                                     : AXEB_FIELD_COMPLEX};
    return write_matrix(c, &m, path, format);
}

static axeb_status factor_and_write(cli *c, factoring *f, incomplete *in) {
    TRY(factor(c, f, in));
    in->factors = allocate(c, f->a.nnz * f->a.width, sizeof *in->factors);
    in->values = allocate(c, f->a.nnz * f->a.width, sizeof *in->values);
    in->columns = allocate(c, f->a.nnz, sizeof *in->columns);
    in->offsets = allocate(c, f->a.rows + 1, sizeof *in->offsets);
    if (!in->factors || !in->values || !in->columns || !in->offsets)
        return AXEB_OUT_OF_MEMORY;
    TRY(library(c, axeb_ilu_factors(in->ilu, in->factors)));
    for (part p = LOWER; p < PARTS; p++) {
        TRY(write_part(c, in, p, f->paths[p]));
        f->written[p] = true;
    }
    return AXEB_OK;
}

axeb_status factor_ilu(cli *c, factoring *f) {
    incomplete in = {.a = &f->a};
    axeb_status status = factor_and_write(c, f, &in);
    free(in.factors), free(in.values), free(in.columns), free(in.offsets);
    axeb_ilu_destroy(in.ilu);
    axeb_sparse_destroy(in.sparse);
    return status;
}
