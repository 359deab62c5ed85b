/* The matrix of a checked solve, on a grid. */
#ifndef AXEB_GRID_OPERAND_H
#define AXEB_GRID_OPERAND_H

#include "grid_guard.h"
#include "grid_lu.h"
#include "grid_solve.h"
#include "operand.h"

/* What factors and solves with one matrix. */
typedef struct grid_tools {
    grid_factors factors;
    grid_lu lu;
    grid_solver solver;
    grid_guard guard;
} grid_tools;

typedef struct grid_operand {
    struct operand operand;
    grid_tools *tools;
    spread a, b;
    struct gauge gauge;
    int32_t *rows, *cols;  /* those of A that this rank holds */
    view in, out, product; /* this rank's parts of a product, and all its rows */
    void *host_product;
    double *sums;    /* over each line */
    int64_t *maxima; /* of each line: the complement of its bits */

    /* For factors in single precision: the scales of this rank's rows and columns, and if the
     * layouts differ, its part of a step's columns on their way. */
    double *row_scales, *col_scales;
    view piece;
} grid_operand;

/* A is in the memory of the factors, and is replicated nowhere. */
grid_operand grid_operand_of(const spread *a);

/* Takes room for one call, with so many vectors at a time, and tells how much that is. */
axeb_status grid_operand_equip(grid_operand *o, workspace *w, grid_tools *tools, const spread *b,
                               int64_t columns);
double grid_operand_bytes(const spread *a, const grid_factors *f, int64_t columns);

/* Vectors that every rank holds whole, in the memory of the factors. */
spread grid_operand_vectors(const grid_operand *o, view whole);

#endif
