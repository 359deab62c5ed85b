/* A permuted and scaled copy of a matrix. */
#include "arrange.h"
#include "reorder.h"

static void scale_row(const csr *a, int32_t row, scales by, const int64_t *sources, const csr *b,
                      span entries) {
    double row_scale = by.rows ? by.rows[row] : 1;
    for (int64_t p = entries.begin; p < entries.end; p++) {
        int64_t source = sources[p - entries.begin];
        double column_scale = by.columns ? by.columns[a->columns[source]] : 1;
        scalar x = scalar_at(a->type, a->values, source);
        set_scalar(b->type, b->values, p,
                   (scalar){x.re * row_scale * column_scale, x.im * row_scale * column_scale});
    }
}

static axeb_status fill(arena *scratch, const csr *a, const int32_t *rows, const int32_t *columns,
                        scales by, const csr *b) {
    int32_t *position = NULL;
    int64_t *sources = NULL;
    TRY(TAKE(scratch, position, a->rows));
    TRY(TAKE(scratch, sources, measure_in_order(a, rows, b->offsets)));
    invert_order(a->rows, columns, position);

    for (int32_t k = 0; k < a->rows; k++) {
        span entries = {b->offsets[k], b->offsets[k + 1]};
        renumber_row(a, row_at(rows, k), position, b->columns + entries.begin, sources);
        scale_row(a, row_at(rows, k), by, sources, b, entries);
        b->lower[k] = (int32_t)(first_entry_from(b, k, k) - entries.begin);
    }
    return AXEB_OK;
}

axeb_status arrange_copy(arena *memory, const csr *a, const int32_t *rows, const int32_t *columns,
                         scales by, csr *b) {
    *b = (csr){a->type, a->rows, a->cols, .nnz = a->nnz};
    TRY(TAKE(memory, b->offsets, (int64_t)a->rows + 1));
    TRY(TAKE(memory, b->columns, a->nnz));
    TRY(TAKE(memory, b->lower, a->rows));
    TRY(arena_take(memory, &b->values, a->nnz, type_size(a->type)));

    arena scratch = {.heap = memory->heap};
    axeb_status status = fill(&scratch, a, rows, columns, by, b);
    arena_clear(&scratch);
    return status;
}
