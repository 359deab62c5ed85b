/* CG with ILU(0) across any number of ranks. Each builds its own rows of the 5-point Laplacian on
 * the unit square, and they solve -u_xx - u_yy = 1 with u = 0 on the edges.
 *
 *   mpicc grid_sparse.c $(pkg-config --cflags --libs axeb-mpi)
 *   mpirun -np 3 a.out
 */
#include <stdio.h>
#include <stdlib.h>

#include <axeb/axeb_mpi.h>

enum { SIDE = 63, POINTS = SIDE * SIDE, STENCIL = 5 };

static axeb_context *context;

static void check(axeb_status status) {
    if (status == AXEB_OK)
        return;
    fprintf(stderr, "%s: %s\n", axeb_status_name(status), axeb_message(context));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* Offsets count this rank's entries, and columns the points of the whole square. */
static axeb_grid_sparse *laplacian(axeb_grid *grid, int first, int rows) {
    int32_t *offsets = calloc((size_t)rows + 1, sizeof *offsets);
    int32_t *columns = calloc((size_t)rows, STENCIL * sizeof *columns);
    double *values = calloc((size_t)rows, STENCIL * sizeof *values);
    int32_t nnz = 0;
    for (int i = first; i < first + rows; i++) {
        const int points[STENCIL] = {i - SIDE, i - 1, i, i + 1, i + SIDE};
        for (int k = 0; k < STENCIL; k++) {
            int j = points[k];
            if (j >= 0 && j < POINTS && (j / SIDE == i / SIDE || j % SIDE == i % SIDE))
                columns[nnz] = j, values[nnz++] = j == i ? 4 : -1;
        }
        offsets[i - first + 1] = nnz;
    }

    axeb_csr own_rows = {.type = AXEB_DOUBLE,
                         .offset_bits = 32,
                         .column_bits = 32,
                         .rows = rows,
                         .cols = POINTS,
                         .nnz = nnz,
                         .offsets = offsets,
                         .columns = columns,
                         .values = values};
    axeb_grid_sparse *a = NULL;
    check(axeb_mpi_sparse_create(grid, &own_rows, &a));
    free(offsets), free(columns), free(values);
    return a;
}

int main(int argc, char **argv) {
    int rank = 0, ranks = 0, threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    axeb_grid *grid = NULL;
    check(axeb_context_create(&context));
    check(axeb_grid_create(context, MPI_COMM_WORLD, ranks, 1, AXEB_ROW_MAJOR, &grid));
    check(axeb_set_option(context, "method", "cg"));
    check(axeb_set_option(context, "precond", "ilu0"));

    int first = POINTS * rank / ranks, rows = POINTS * (rank + 1) / ranks - first;
    axeb_grid_sparse *a = laplacian(grid, first, rows);
    double *b_then_u = calloc((size_t)rows, sizeof *b_then_u);
    for (int i = 0; i < rows; i++)
        b_then_u[i] = 1.0 / ((SIDE + 1) * (SIDE + 1));

    axeb_report report = {.size = sizeof report};
    check(axeb_mpi_sparse_solve(a, b_then_u, NULL, b_then_u, &report));

    /* Every rank has the report. The one that holds the middle prints. */
    int middle = POINTS / 2 - first;
    if (middle >= 0 && middle < rows)
        printf("u = %.6f in the middle, after %d iterations to a residual of %.1e\n",
               b_then_u[middle], (int)report.iterations, report.relative_residual);

    free(b_then_u);
    axeb_grid_sparse_destroy(a);
    axeb_grid_destroy(grid);
    axeb_context_destroy(context);
    return MPI_Finalize();
}
