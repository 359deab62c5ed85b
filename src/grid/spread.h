/* A block-cyclic matrix, as one rank sees it. */
#ifndef AXEB_SPREAD_H
#define AXEB_SPREAD_H

#include "backend.h"
#include "cyclic.h"
#include "view.h"

typedef struct spread {
    grid_shape shape;
    grid_place place; /* of this rank, which may lie outside the grid */
    cyclic rows, cols;
    view local;
    queue *queue;    /* whose memory holds the local part */
    bool all_on_gpu; /* no rank has a part of it in host memory */
} spread;

/* Blocks of that length, starting at the first process. */
static inline cyclic cyclic_in_blocks(int64_t length, int64_t block, int processes) {
    return (cyclic){length, block, block, 0, processes};
}

/* All of them with one process, or EVERYWHERE. */
static inline cyclic cyclic_in_one_piece(int64_t length, int holder, int processes) {
    return (cyclic){length, larger(length, 1), larger(length, 1), holder, processes};
}

/* Whether an index that both have lies in the same place in each. */
static inline bool cyclic_is_alike(cyclic a, cyclic b) {
    bool takes_turns = a.processes > 1 && a.source != EVERYWHERE;
    return a.source == b.source &&
           (!takes_turns || (a.block == b.block && a.first_block == b.first_block));
}

static inline bool spread_is_alike(const spread *a, const spread *b) {
    return cyclic_is_alike(a->rows, b->rows) && cyclic_is_alike(a->cols, b->cols);
}

static inline int64_t gcd(int64_t a, int64_t b) {
    return b == 0 ? a : gcd(b, a % b);
}

static inline int64_t grain_of(cyclic a) {
    return a.length <= a.first_block ? 0 : gcd(a.block, a.first_block);
}

/* Steps whose width divides this never straddle two processes. It is 0 if none do. */
static inline int64_t common_grain(cyclic rows, cyclic cols) {
    return gcd(grain_of(rows), grain_of(cols));
}

/* `a` in another layout, with a packed local part that has no values yet. */
static inline spread spread_as(spread a, cyclic rows, cyclic cols) {
    bool is_inside = a.place.row >= 0;
    a.rows = rows, a.cols = cols;
    a.local = view_packed(a.local.type, is_inside ? cyclic_count(rows, a.place.row) : 0,
                          is_inside ? cyclic_count(cols, a.place.col) : 0, NULL);
    return a;
}

/* The same ranks, in a grid whose rows are the columns of a's. It has no layout yet. */
static inline spread spread_on_turned_grid(spread a) {
    a.shape = (grid_shape){a.shape.cols, a.shape.rows, !a.shape.column_major};
    a.place = (grid_place){a.place.col, a.place.row};
    return a;
}

/* A matrix that one place holds whole, or every rank. Elsewhere `whole` gives only its shape. */
static inline spread spread_whole(spread like, view whole, grid_place holder) {
    spread a = spread_as(like, cyclic_in_one_piece(whole.rows, holder.row, like.shape.rows),
                         cyclic_in_one_piece(whole.cols, holder.col, like.shape.cols));
    if (!view_is_empty(a.local))
        a.local = whole;
    return a;
}

static inline span spread_local_rows(const spread *a, span rows) {
    return a->place.row < 0 ? (span){0, 0} : cyclic_locals(a->rows, a->place.row, rows);
}

static inline span spread_local_columns(const spread *a, span cols) {
    return a->place.col < 0 ? (span){0, 0} : cyclic_locals(a->cols, a->place.col, cols);
}

/* This rank's entries among those rows and columns. */
static inline view spread_local_part(const spread *a, span rows, span cols) {
    span down = spread_local_rows(a, rows), across = spread_local_columns(a, cols);
    return view_part(a->local, down.begin, across.begin, span_length(down), span_length(across));
}

static inline spread spread_part(spread a, span rows, span cols) {
    a.local = spread_local_part(&a, rows, cols);
    a.rows = cyclic_part(a.rows, rows), a.cols = cyclic_part(a.cols, cols);
    return a;
}

static inline spread spread_columns(spread a, span cols) {
    return spread_part(a, (span){0, a.rows.length}, cols);
}

/* The whole matrix, without values. */
static inline view spread_shape(const spread *a) {
    return view_packed(a->local.type, a->rows.length, a->cols.length, NULL);
}

/* Writes the index in the whole matrix of each that `process` holds, and returns their number. */
static inline int64_t cyclic_list(cyclic a, int process, int32_t *indices) {
    int64_t count = cyclic_count(a, process);
    for (int64_t k = 0; k < count; k++)
        indices[k] = (int32_t)cyclic_global(a, process, k);
    return count;
}

#endif
