/* One rank's consecutive rows of a square sparse matrix. */
#ifndef AXEB_SLAB_H
#define AXEB_SLAB_H

#include "halo.h"
#include "matrix.h"

/* Starts zeroed, and may not move. */
typedef struct slab {
    arena host;
    halo halo;
    matrix matrix; /* its columns have the halo's numbers */
    int64_t whole_nnz;
} slab;

/* These are collective, and arrays are in the queue's memory. `o` needs no starts.
 * slab_free() follows, whatever the result. */
axeb_status slab_init(slab *s, owners o, const axeb_csr *source);
void slab_free(slab *s);

/* `checked` is what this rank has found of its values so far. */
axeb_status slab_set_values(slab *s, axeb_status checked, const void *values);

/* y = alpha A x + beta y. `copy` is room for x and its ghosts, from take_vector(). */
axeb_status slab_multiply(slab *s, void *copy, scalar alpha, const void *x, scalar beta, void *y);

#endif
