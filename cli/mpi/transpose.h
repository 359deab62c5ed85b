/* The transpose of a square matrix whose rows are split over the ranks. */
#ifndef CLI_TRANSPOSE_H
#define CLI_TRANSPOSE_H

#include "crew.h"

typedef struct row_arrays {
    int64_t *offsets;
    int32_t *columns;
    double *values;
} row_arrays;

/* Replaces this rank's rows, as axeb_mpi_data_csr() gives them, by the same rows of the transpose,
 * which lie in `held`. It is collective, with an outcome that is agreed. Call free_rows() after a
 * failure too. */
axeb_status transpose_rows(cli *c, matrix *a, int64_t first_row, row_arrays *held);
void free_rows(row_arrays *held);

#endif
