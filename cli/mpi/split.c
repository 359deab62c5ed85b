#include "split.h"

#include <stdlib.h>

/* Each rank's number of rows, and after those each one's first. NULL on all ranks or on none. */
static int *list_runs(cli *c, columns shape) {
    int count = c->ranks->count, own = (int)shape.own_rows;
    int *runs = allocate(c, 2 * (int64_t)count, sizeof *runs);
    if (all_have(c, runs) != AXEB_OK) {
        free(runs);
        return NULL;
    }
    MPI_Allgather(&own, 1, MPI_INT, runs, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0, first = 0; rank < count; first += runs[rank++]) {
        runs[count + rank] = first;
        if (runs[rank] > shape.whole_rows - first)
            runs[rank] = (int)shape.whole_rows - first;
    }
    return runs;
}

static MPI_Datatype value_type(columns shape) {
    return shape.width == 2 ? MPI_C_DOUBLE_COMPLEX : MPI_DOUBLE;
}

axeb_status scatter_rows(cli *c, columns shape, const double *whole, double *own) {
    int rank = crew_of(c)->rank, *runs = list_runs(c, shape);
    if (!runs)
        return AXEB_OUT_OF_MEMORY;
    for (int64_t k = 0; k < shape.count; k++)
        MPI_Scatterv(rank == 0 ? whole + k * shape.whole_rows * shape.width : NULL, runs,
                     runs + c->ranks->count, value_type(shape),
                     own + k * shape.own_rows * shape.width, runs[rank], value_type(shape), 0,
                     MPI_COMM_WORLD);
    free(runs);
    return AXEB_OK;
}

axeb_status gather_rows(cli *c, columns shape, const double *own, double *whole) {
    int rank = crew_of(c)->rank, *runs = list_runs(c, shape);
    if (!runs)
        return AXEB_OUT_OF_MEMORY;
    for (int64_t k = 0; k < shape.count; k++)
        MPI_Gatherv(own + k * shape.own_rows * shape.width, runs[rank], value_type(shape),
                    rank == 0 ? whole + k * shape.whole_rows * shape.width : NULL, runs,
                    runs + c->ranks->count, value_type(shape), 0, MPI_COMM_WORLD);
    free(runs);
    return AXEB_OK;
}
