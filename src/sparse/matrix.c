#include "matrix.h"

#include <inttypes.h>

static axeb_status read_index(queue *q, int bits, const void *indices, int64_t k, int64_t *index) {
    union {
        int32_t narrow;
        int64_t wide;
    } element = {0};
    TRY(q->backend->copy(q, &element, (const char *)indices + k * (bits / 8), (size_t)bits / 8));
    *index = index_at(bits, &element, 0);
    return AXEB_OK;
}

static axeb_status refuse_offset(const matrix *a, const axeb_csr *source, int64_t k) {
    int64_t offset = 0;
    TRY(read_index(a->queue, source->offset_bits, source->offsets, k, &offset));
    return FAIL(a->queue->message, AXEB_BAD_ARGUMENT,
                "offsets[%" PRId64 "] is %" PRId64 ", but offsets must rise from the base, %d, to "
                "base + nnz, %" PRId64 "; it bounds row %" PRId64,
                k, offset, source->base, source->base + source->nnz, row_name(a, larger(k - 1, 0)));
}

static axeb_status refuse_column(const matrix *a, const axeb_csr *source, int64_t position) {
    int64_t column = 0, offset = 0;
    TRY(read_index(a->queue, source->column_bits, source->columns, position, &column));
    span rows = {0, source->rows};
    while (span_length(rows) > 1) {
        int64_t middle = rows.begin + span_length(rows) / 2;
        TRY(read_index(a->queue, 64, a->csr.offsets, middle, &offset));
        *(offset <= position ? &rows.begin : &rows.end) = middle;
    }
    return FAIL(a->queue->message, AXEB_BAD_ARGUMENT,
                "columns[%" PRId64 "] is %" PRId64 ", outside %d to %" PRId64 ", in row %" PRId64,
                position, column, source->base, source->base + source->cols - 1,
                row_name(a, rows.begin));
}

static axeb_status take_pattern(matrix *a) {
    TRY(TAKE(&a->memory, a->csr.offsets, (int64_t)a->csr.rows + 1));
    TRY(TAKE(&a->memory, a->csr.columns, a->csr.nnz));
    return TAKE(&a->memory, a->csr.lower, a->csr.rows);
}

static axeb_status take_values(matrix *a) {
    return arena_take(&a->memory, &a->csr.values, a->csr.nnz, type_size(a->csr.type));
}

static axeb_status import_pattern(matrix *a, const axeb_csr *source, numbering columns) {
    queue *q = a->queue;
    pattern_faults faults;
    TRY(q->backend->import_pattern(q, source, columns, &a->csr, &faults));
    if (faults.bad_offset != NOWHERE)
        return refuse_offset(a, source, faults.bad_offset);
    if (faults.bad_column != NOWHERE)
        return refuse_column(a, source, faults.bad_column);
    a->gap = faults.gap;
    if (faults.unsorted == NOWHERE)
        return AXEB_OK;

    TRY(TAKE(&a->memory, a->merge.runs, source->nnz + 1));
    TRY(TAKE(&a->memory, a->merge.sources, source->nnz));
    return q->backend->sort_pattern(q, &a->csr, &a->merge, &a->gap);
}

static numbering plainly(int64_t count) {
    return (numbering){.own = {0, count}};
}

axeb_status matrix_init_slab(matrix *a, queue *q, const axeb_csr *source, numbering columns) {
    *a = (matrix){.queue = q,
                  .memory = {.heap = q->memory},
                  .csr = {.type = source->type,
                          .rows = (int32_t)source->rows,
                          .cols = numbering_length(columns),
                          .nnz = source->nnz,
                          .first_own = columns.before},
                  .given_nnz = source->nnz,
                  .base = source->base,
                  .names = {.own = span_shifted((span){0, source->rows}, columns.own.begin)}};
    TRY(take_pattern(a));
    TRY(import_pattern(a, source, columns));
    TRY(take_values(a));
    return matrix_set_values(a, source->values);
}

axeb_status matrix_init(matrix *a, queue *q, const axeb_csr *source) {
    return matrix_init_slab(a, q, source, plainly(source->cols));
}

axeb_status matrix_reserve_block(matrix *block, const matrix *slab, numbering names,
                                 int64_t most_nnz) {
    int32_t order = numbering_length(names);
    *block = (matrix){.queue = slab->queue,
                      .memory = {.heap = slab->queue->memory},
                      .csr = {slab->csr.type, order, order, .nnz = most_nnz},
                      .base = slab->base,
                      .names = names};
    TRY(take_pattern(block));
    return take_values(block);
}

axeb_status matrix_survey_block(matrix *block, int64_t nnz) {
    block->csr.nnz = block->given_nnz = nnz;
    axeb_csr itself = matrix_view(block);
    return import_pattern(block, &itself, plainly(itself.cols));
}

axeb_status matrix_init_rearranged(matrix *copy, const matrix *a, const int32_t *order,
                                   axeb_op op) {
    TRY(matrix_reserve_block(copy, a, a->names, a->csr.nnz));
    copy->original = a, copy->order = order, copy->op = op;
    TRY(a->queue->backend->rearrange(a->queue, &a->csr, order, op, &copy->csr));
    copy->version = a->version;
    return matrix_survey_block(copy, a->csr.nnz);
}

axeb_status matrix_refresh(matrix *copy) {
    const matrix *a = copy->original;
    if (copy->version != a->version)
        TRY(a->queue->backend->rearrange(a->queue, &a->csr, copy->order, copy->op, &copy->csr));
    copy->version = a->version;
    return AXEB_OK;
}

/* A device that cannot be read fails the next call too, so that is not reported here. */
int64_t row_name(const matrix *a, int64_t row) {
    for (; a->original; a = a->original)
        if (a->order)
            (void)read_index(a->queue, 32, a->order, row, &row);
    return numbering_global(a->names, row) + a->base;
}

axeb_csr matrix_view(const matrix *a) {
    const csr *own = &a->csr;
    return (axeb_csr){.type = own->type,
                      .offset_bits = 64,
                      .column_bits = 32,
                      .rows = own->rows,
                      .cols = own->cols,
                      .nnz = own->nnz,
                      .offsets = own->offsets,
                      .columns = own->columns,
                      .values = own->values};
}

/* The margin is whole cache lines, so that the own elements align as any block does. */
axeb_status take_vector(const matrix *a, arena *memory, void **x) {
    enum { GRAIN = 32 };
    int64_t margin = divide_up(a->csr.first_own, GRAIN) * GRAIN;
    size_t size = type_size(a->csr.type);
    char *block = NULL;
    TRY(arena_take(memory, &block, margin + a->csr.cols - a->csr.first_own, size));
    *x = block + (size_t)margin * size;
    return AXEB_OK;
}

void matrix_free(matrix *a) {
    arena_clear(&a->memory);
}

axeb_status require_finite(queue *q, axeb_type type, int64_t length, const void *x,
                           const char *name) {
    int64_t position = NOWHERE;
    TRY(q->backend->find_non_finite(q, type, length, x, &position));
    if (position != NOWHERE)
        return FAIL(q->message, AXEB_NON_FINITE, "%s[%" PRId64 "] is NaN or infinite", name,
                    position);
    return AXEB_OK;
}

/* Finite duplicates can add up to infinity, so the sums are checked before `to` is touched. */
static axeb_status add_duplicates(const matrix *a, arena *scratch, const void *values, void *to) {
    queue *q = a->queue;
    void *added = NULL;
    TRY(arena_take(scratch, &added, a->csr.nnz, type_size(a->csr.type)));
    TRY(q->backend->merge_values(q, &a->csr, &a->merge, values, added));
    TRY(require_finite(q, a->csr.type, a->csr.nnz, added, "with duplicates added up, values"));
    return q->backend->copy(q, to, added, value_bytes(a));
}

axeb_status matrix_arrange(const matrix *a, const void *values, void *to) {
    queue *q = a->queue;
    TRY(require_finite(q, a->csr.type, a->given_nnz, values, "values"));
    if (a->csr.nnz < a->given_nnz) {
        arena scratch = {.heap = q->memory};
        axeb_status status = add_duplicates(a, &scratch, values, to);
        arena_clear(&scratch);
        return status;
    }
    if (a->merge.runs)
        return q->backend->merge_values(q, &a->csr, &a->merge, values, to);
    return values == to ? AXEB_OK : q->backend->copy(q, to, values, value_bytes(a));
}

axeb_status matrix_set_values(matrix *a, const void *values) {
    TRY(matrix_arrange(a, values, a->csr.values));
    a->version++;
    return AXEB_OK;
}

axeb_status matrix_require_square(const matrix *a, const char *purpose) {
    if (a->csr.rows != a->csr.cols)
        return FAIL(a->queue->message, AXEB_BAD_ARGUMENT,
                    "%s needs a square matrix, and this one is %d x %d", purpose, a->csr.rows,
                    a->csr.cols);
    return AXEB_OK;
}
