#include "pieces.h"

#include <string.h>

axeb_status pieces_open(pieces *p, market_reader *array, int64_t bytes) {
    const axeb_data *matrix = array->data;
    size_t size = data_value_size(matrix);
    int64_t most = smaller(bytes / (int64_t)size, matrix->rows * matrix->cols);
    *p = (pieces){{.heap = matrix->arena.heap}, matrix, array, .most = larger(most, 1)};
    if (matrix->format.symmetry != AXEB_GENERAL)
        TRY(arena_take(&p->arena, &p->mirrored, p->most, size));
    return arena_take(&p->arena, &p->values, p->most, size);
}

void pieces_close(pieces *p) {
    arena_clear(&p->arena);
}

static piece blank_piece(const pieces *p, int64_t rows, int64_t cols) {
    memset(p->values, 0, (size_t)(rows * cols) * data_value_size(p->matrix));
    return (piece){p->row, p->col, {data_type(p->matrix), rows, cols, rows, p->values}};
}

/* The row at which the pieces of that column start: the top, or in a triangle the diagonal. */
static int64_t top_of(const pieces *p, int64_t col) {
    return p->mirrored ? col : 0;
}

/* Whole columns, or a stretch of one that is too long. */
static piece cut_columns(pieces *p) {
    const axeb_data *d = p->matrix;
    int64_t rows = smaller(d->rows - p->row, p->most);
    int64_t cols = p->row == top_of(p, p->col) ? smaller(p->most / rows, d->cols - p->col) : 1;
    piece next = blank_piece(p, rows, cols);
    p->row += rows;
    if (p->row == d->rows)
        p->col += cols, p->row = top_of(p, p->col);
    return next;
}

/* The mirror image of a piece, without the square on the diagonal, which is its own. */
static piece mirror_of(const pieces *p, piece stored) {
    int64_t rows = stored.values.cols, first = larger(stored.row, stored.col + rows);
    int64_t cols = stored.row + stored.values.rows - first;
    return (piece){stored.col, first, {stored.values.type, rows, cols, rows, p->mirrored}};
}

static bool covers(piece p, int64_t row, int64_t col) {
    return row >= p.row && row < p.row + p.values.rows && col >= p.col &&
           col < p.col + p.values.cols;
}

static void set(piece p, int width, int64_t row, int64_t col, scalar value) {
    value_set(width, p.values.values, row - p.row + (col - p.col) * p.values.stride, value);
}

static axeb_status read_columns(pieces *p, piece *next) {
    market_reader *r = p->array;
    const axeb_data *d = p->matrix;
    *next = cut_columns(p);
    if (p->mirrored)
        p->mirror = mirror_of(p, *next);
    while (r->count < r->header.entries && covers(*next, r->next.row, r->next.col)) {
        entry e;
        TRY(market_take_entry(r, &e));
        set(*next, d->width, e.row, e.col, e.value);
        if (p->mirrored && e.row != e.col)
            set(covers(*next, e.col, e.row) ? *next : p->mirror, d->width, e.col, e.row,
                value_mirrored(d->format.symmetry, e.value));
    }
    return AXEB_OK;
}

axeb_status pieces_next(pieces *p, piece *next) {
    *next = p->mirror;
    p->mirror = (piece){0};
    if (!view_is_empty(next->values))
        return AXEB_OK;
    if (p->row == p->matrix->rows || p->col == p->matrix->cols)
        return market_require_end(p->array);
    return read_columns(p, next);
}
