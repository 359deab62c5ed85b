/* Making a comm from an MPI communicator. */
#ifndef AXEB_RANKS_H
#define AXEB_RANKS_H

#include <mpi.h>

#include "comm.h"

/* Fails unless MPI is running and `ranks` is an intracommunicator. It does not communicate. */
axeb_status ranks_count(MPI_Comm ranks, message *m, int *count);

/* Collective. The same ranks, with errors that return and none of the caller's messages. */
axeb_status ranks_copy(MPI_Comm ranks, message *m, MPI_Comm *copy);

/* For the first ranks of the communicator, of which there are enough. It does not communicate.
 * Until comm_connect(), which is collective over the grid alone, parcels travel on `ranks` under
 * `tag`; afterwards `ranks` may be freed. A spare rank gets a comm too, on which only the calls of
 * this header are made. */
axeb_status comm_open(MPI_Comm ranks, int tag, grid_shape shape, heap *host, comm **out);

/* Collective over `ranks`, before there is a comm: comm_agree(), and then comm_minimum(). */
axeb_status ranks_agree(MPI_Comm ranks, message *m, axeb_status status, int64_t *values, int count);

/* Whether both were made from the same ranks in the same order. It keeps their groups for this, so
 * the communicators may be gone. */
bool ranks_match(const comm *a, const comm *b);

/* Collective if it was ever connected. Accepts NULL, and may come during MPI_Finalize(), from an
 * attribute's destructor, or after it. */
void comm_close(comm *c);

#endif
