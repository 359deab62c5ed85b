/* A grid, and what the calls on it share. */
#ifndef AXEB_GRID_H
#define AXEB_GRID_H

#include <axeb/axeb_mpi.h>

#include "context.h"
#include "ranks.h"

struct axeb_grid {
    axeb_context *context;
    comm *comm;
    int64_t block;   /* of the latest LU or QR */
    int64_t handles; /* how many solvers and sparse matrices it has made; each bears its number */
};

static inline bool is_spare(const axeb_grid *grid) {
    return grid->comm->place.row < 0;
}

/* comm_connect(), which may teach the context more of its node. */
axeb_status grid_connect(axeb_grid *grid);

/* Fills as much of a caller's struct as its first member says. `type` is the struct's name. */
axeb_status grid_deliver_info(const axeb_grid *grid, const char *type, void *info,
                              const void *found, size_t size);

#endif
