/* Sparse matrices as back ends hold them, and the index arithmetic that all back ends share. */
#ifndef AXEB_SPARSE_ROWS_H
#define AXEB_SPARSE_ROWS_H

#include "numbering.h"
#include "scalar.h"

/* A sparse matrix: 0-based, with columns ascending strictly in each row. */
typedef struct csr {
    axeb_type type;
    int32_t rows, cols;
    int64_t nnz;
    int64_t *offsets;
    int32_t *columns;
    void *values;
    int32_t *lower;     /* for each row, how many of its columns are left of the diagonal */
    int32_t first_own;  /* in a rank's rows of a larger system, how many ghost columns come first */
    bool has_long_rows; /* a hint that a back end may leave for itself */
} csr;

/* Where a row's first entry lies that is not left of `column`, or else where the row ends. */
PORTABLE int64_t first_entry_from(const csr *a, int32_t row, int32_t column) {
    int64_t low = a->offsets[row], end = a->offsets[row + 1];
    while (low < end) {
        int64_t middle = (low + end) >> 1;
        if (a->columns[middle] < column)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

enum { NO_ENTRY = -1 };

PORTABLE int64_t find_entry(const csr *a, int32_t row, int32_t column) {
    int64_t p = first_entry_from(a, row, column);
    return p < a->offsets[row + 1] && a->columns[p] == column ? p : (int64_t)NO_ENTRY;
}

/* The column of a caller's entry, counted from 0. It may be anything. */
PORTABLE int64_t source_column(const axeb_csr *source, int64_t p) {
    uint64_t given = (uint64_t)index_at(source->column_bits, source->columns, p);
    return (int64_t)(given - (uint64_t)source->base);
}

/* Whether one of a rank's rows multiplies a ghost. */
PORTABLE bool row_meets_ghost(const csr *a, int64_t row) {
    int64_t begin = a->offsets[row], end = a->offsets[row + 1];
    return begin < end &&
           (a->columns[begin] < a->first_own || a->columns[end - 1] - a->first_own >= a->rows);
}

/* Some rows of `a`, with their columns renumbered. Entries that `to` has no number for are left
 * out. */
typedef struct excerpt {
    csr a;
    int32_t rows;
    const int32_t *which; /* NULL for 0, 1, ... */
    numbering from, to;
} excerpt;

PORTABLE span excerpt_entries(const excerpt *e, int64_t k) {
    int64_t row = e->which ? e->which[k] : k;
    span entries = {e->a.offsets[row], e->a.offsets[row + 1]};
    return entries;
}

PORTABLE int32_t excerpt_column(const excerpt *e, int64_t p) {
    return numbering_local(e->to, numbering_global(e->from, e->a.columns[p]));
}

PORTABLE int64_t excerpt_row_length(const excerpt *e, int64_t k) {
    span entries = excerpt_entries(e, k);
    int64_t length = span_length(entries);
    if (row_meets_ghost(&e->a, e->which ? e->which[k] : k))
        for (int64_t p = entries.begin; p < entries.end; p++)
            length -= excerpt_column(e, p) == UNNUMBERED;
    return length;
}

#endif
