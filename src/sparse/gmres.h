/* Restarted flexible GMRES, behind the calls of krylov.h. Its scalars are in arnoldi.h. */
#ifndef AXEB_GMRES_H
#define AXEB_GMRES_H

#include "matrix.h"

struct krylov;

typedef struct gmres {
    arena memory, host_memory;
    basis basis;     /* its restart is 0 until it has all its arrays */
    arnoldi on_host; /* where periods end, and where all scalars advance if there are partners */
} gmres;

/* Writes nothing, so a short solve never touches most of the basis. */
axeb_status gmres_reserve(gmres *g, const matrix *a, int64_t restart);
void gmres_free(gmres *g);

axeb_status gmres_start(struct krylov *k);
axeb_status gmres_iterate(struct krylov *k);
axeb_status gmres_finish(struct krylov *k, recurrence *host_state);

#endif
