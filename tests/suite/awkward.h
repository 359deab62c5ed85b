/* Matrices that call for one choice of the automatic strategy or another. */
#ifndef AXEB_TEST_AWKWARD_H
#define AXEB_TEST_AWKWARD_H

#include "matrices.h"

/* On the pattern of `a`: -1 off the diagonal, and on it this value. */
matrix stencil(matrix a, double diagonal);
/* Central differences in a cube, at this Peclet number of a cell. */
matrix wind(int64_t side, double speed);
/* Four entries a row, unsorted: a large one where the rows run backwards, and three anywhere. */
matrix tangled(int64_t n);
/* A Dirichlet condition: that row and column have only this value, on the diagonal. */
matrix with_row_fixed(int64_t row, double diagonal, matrix a);
/* Row k is a's row order[k]. */
matrix with_rows_in(const int64_t *order, matrix a);
/* The rows in reverse, which leaves next to nothing on the diagonal. */
matrix upside_down(matrix a);
/* The transpose, or the conjugate one. */
matrix flipped(matrix a, axeb_op op);

#endif
