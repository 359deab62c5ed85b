/* The square block of a matrix that one rank's preconditioner is made of: its own rows and columns,
 * and with overlap some layers of those around them. */
#ifndef AXEB_SUBDOMAIN_H
#define AXEB_SUBDOMAIN_H

#include "partners.h"
#include "slab.h"

/* Starts as {slab, layers, is_restricted}. */
typedef struct subdomain {
    const slab *slab;
    int64_t layers;
    bool is_restricted; /* results in other ranks' rows are dropped, rather than added to theirs */

    bool is_planned;
    halo overlap; /* without layers it has no ghosts */
    matrix block;
    arena memory;
    char *vector; /* an element for each row of the block; NULL without layers */
} subdomain;

/* Collective. Gives the block arrays, with the slab's present values. matrix_free() may follow. */
axeb_status subdomain_fill(subdomain *d);
void subdomain_free(subdomain *d);

/* Collective, and only with layers: z = the sum over the ranks of block^-1 r. */
axeb_status subdomain_solve(subdomain *d, block_solver solver, const void *r, void *z);

#endif
