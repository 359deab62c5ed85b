/* Untyped windows on dense matrices. */
#ifndef AXEB_VIEW_H
#define AXEB_VIEW_H

#include "scalar.h"
#include "span.h"

typedef axeb_dense view;

static inline view view_packed(axeb_type type, int64_t rows, int64_t cols, void *values) {
    view a = {type, rows, cols, rows, values};
    return a;
}

/* From its first entry to the end of its last column's stride. */
static inline int64_t view_bytes(view a) {
    return a.stride * a.cols * (int64_t)type_size(a.type);
}

static inline view view_part(view a, int64_t row, int64_t col, int64_t rows, int64_t cols) {
    if (rows > 0 && cols > 0)
        a.values = (char *)a.values + (row + col * a.stride) * (int64_t)type_size(a.type);
    a.rows = rows, a.cols = cols;
    return a;
}

static inline view view_rows(view a, span rows) {
    return view_part(a, rows.begin, 0, span_length(rows), a.cols);
}

static inline view view_columns(view a, span columns) {
    return view_part(a, 0, columns.begin, a.rows, span_length(columns));
}

static inline view view_column(view a, int64_t j) {
    return view_part(a, 0, j, a.rows, 1);
}

/* Those rows of the same columns. */
static inline view view_square(view a, span lines) {
    return view_rows(view_columns(a, lines), lines);
}

/* Those columns, from `row` down. */
static inline view view_below(view a, int64_t row, span columns) {
    return view_part(a, row, columns.begin, a.rows - row, span_length(columns));
}

/* The diagonal, as one row. */
static inline view view_diagonal(view a) {
    a.cols = smaller(a.rows, a.cols), a.rows = 1, a.stride++;
    return a;
}

/* The same shape in single precision, without values. */
static inline view view_narrowed(view a) {
    return view_packed(type_narrowed(a.type), a.rows, a.cols, NULL);
}

static inline bool view_is_empty(view a) {
    return a.rows == 0 || a.cols == 0;
}

#endif
