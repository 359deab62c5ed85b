/* The steps of putting a matrix in host memory in another order. A NULL order is the identity. */
#ifndef AXEB_REORDER_H
#define AXEB_REORDER_H

#include "sort.h"
#include "sparse_rows.h"

static inline int32_t row_at(const int32_t *order, int64_t k) {
    return order ? order[k] : (int32_t)k;
}

static inline void invert_order(int32_t count, const int32_t *order, int32_t *position) {
    for (int32_t k = 0; k < count; k++)
        position[row_at(order, k)] = k;
}

/* Finds the offsets of a's rows in that order, and returns the length of the longest. */
static inline int64_t measure_in_order(const csr *a, const int32_t *order, int64_t *offsets) {
    int64_t longest = offsets[0] = 0;
    for (int32_t k = 0; k < a->rows; k++) {
        int64_t length = a->offsets[row_at(order, k) + 1] - a->offsets[row_at(order, k)];
        offsets[k + 1] = offsets[k] + length, longest = larger(longest, length);
    }
    return longest;
}

/* Lists the positions of a row's columns in ascending order, and which of a's entries each is. */
static inline void renumber_row(const csr *a, int32_t row, const int32_t *position,
                                int32_t *columns, int64_t *sources) {
    int64_t first = a->offsets[row], length = a->offsets[row + 1] - first;
    bool sorted = true;
    for (int64_t k = 0; k < length; k++) {
        columns[k] = position[a->columns[first + k]], sources[k] = first + k;
        sorted &= k == 0 || columns[k - 1] < columns[k];
    }
    if (!sorted)
        sort_row(columns, sources, length);
}

#endif
