/* Block-cyclic matrices on the host, handled without axeb, ScaLAPACK or BLAS. */
#ifndef BENCH_GRID_MATRIX_H
#define BENCH_GRID_MATRIX_H

#include "contender.h"

#include <complex.h>

typedef struct matrix {
    MPI_Comm ranks;
    int threads;          /* for the loops here */
    int n;                /* The whole has n rows, */
    int first_seeded;     /* and starts as the seeded matrix [A b] from this column on. */
    axeb_dense local;     /* this rank's entries */
    int *row_of, *col_of; /* their places in the whole */
} matrix;

/* Room for this rank's part of `cols` columns in the task's layout. */
matrix matrix_new(const grid_task *task, int first_seeded, int cols, int threads);
void matrix_free(matrix *a);

/* Sets the entries to their seeded values, which are the same in every layout. */
void matrix_seed(const matrix *a);

/* Entry (i, j) of the seeded matrix with n rows. */
double complex seeded_entry(axeb_type type, int n, int i, int j);

/* SEEDED is what matrix_seed() gave, whatever the entries are now. */
typedef enum part { SEEDED, WHOLE, UPPER, BELOW_DIAGONAL } part;

/* The product of that part with x, for free(). Every rank has all of x and of the result. */
double complex *matrix_times(const matrix *a, part which, const double complex *x);

#endif
