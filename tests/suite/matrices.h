/* Sparse matrices for tests. Their values are exact in the type under test. */
#ifndef AXEB_TEST_MATRICES_H
#define AXEB_TEST_MATRICES_H

#include <math.h>

#include "vectors.h"

/* Compressed rows, 0-based. Sorted and without duplicates, unless scrambled(). */
typedef struct matrix {
    int64_t rows, cols;
    int64_t *offsets, *columns;
    vector values;
} matrix;

/* Written out by rows. A GAP is not stored, and a 0 is. */
#define GAP NAN
#define MATRIX(cols, ...) written_out(cols, VECTOR(__VA_ARGS__))
matrix written_out(int64_t cols, vector entries);

/* ---- Patterns, with the values of revalued() ---- */

/* Entry (i, j) is stored if |i - j| is at most `reach`: 0 is diagonal, 1 a chain, n dense. */
matrix banded(int64_t n, int64_t reach);
/* A diagonal, with row and column `hub` dense. */
matrix arrow(int64_t n, int64_t hub);
/* The pattern of `a`, with that row and that column dense. Either may be -1, for none. */
matrix with_dense_lines(matrix a, int64_t row, int64_t column);
/* A mesh of 19000 rows, with dense rows first, midway and last, and one that lacks a third. */
matrix bordered_mesh(void);
/* Each row depends on the three rows that lie about `lag` away on either side. */
matrix lagged(int64_t n, int64_t lag);
/* Short rows among a few long ones, with entries near and far. */
matrix ragged(int64_t n, bool symmetric);
/* The 7-point stencil, which is the 5-point one if nz is 1, or else the 27-point stencil. */
matrix grid(int64_t nx, int64_t ny, int64_t nz, bool corners);
/* Has empty rows and no diagonal to speak of. */
matrix rectangle(int64_t rows, int64_t cols);

/* Calls `check` on patterns of up to 19000 rows, and on some of 100000 to 300000. */
void for_each_pattern(void (*check)(matrix));
void for_each_large_pattern(void (*check)(matrix));

/* ---- Problems that take a Krylov method tens of iterations, on an n x n grid ---- */

/* Hermitian and positive definite, with a diagonal that varies. */
matrix diffusion(int64_t n);
/* The same with upwind convection, and so unsymmetric. */
matrix convection(int64_t n);

/* ---- One matrix from another ---- */

/* Random values, with a dominant diagonal between 1 and 2 in size. */
matrix revalued(matrix a, int64_t seed);
matrix scaled_matrix(double factor, matrix a);
/* The same matrix with its rows unsorted and some entries split in two. */
matrix scrambled(matrix a);
/* The diagonal, and those other entries that `keeps` says yes to. */
matrix thinned(matrix a, bool (*keeps)(int64_t i, int64_t j));
matrix with_diagonal_times(double factor, matrix a);

/* The stored entry (i, j) of a sorted matrix, or NULL. */
number *entry(matrix a, int64_t i, int64_t j);

#endif
