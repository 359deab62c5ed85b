/* The ranks that run a test together, and how they stay in step.
 *
 * A failed assertion ends the test on its own rank only. So the ranks meet before anything that is
 * collective: one that has failed says so at the next meeting, and the others then stop too. */
#ifndef AXEB_TEST_TEAM_H
#define AXEB_TEST_TEAM_H

#include <axeb/axeb_mpi.h>

#include "harness.h"

/* More of harness.h's places to run. */
enum {
    SEVERAL_RANKS = 1 << 12, /* not on the 1x1 grid */
    ON_2X2 = 1 << 13,        /* on that grid alone */
    ON_ALL_RANKS = 1 << 14   /* once, with MPI_COMM_WORLD for a team */
};

typedef struct grid_team {
    MPI_Comm ranks; /* those of the grid, in its order */
    int rank, size;
    int rows, cols, row, col; /* worked out here, without asking axeb */
    axeb_grid_order order;
    axeb_grid *grid;
    void *stream; /* the context's. The tests' own copies take another, which does not wait */
} grid_team;

extern grid_team team;

/* Where the team's ranks stand in a grid of that shape. A spare one is at (-1, -1). */
grid_team arranged(int rows, int cols, axeb_grid_order order);
/* The same, with a grid in the test's context that ends with the test. */
grid_team with_new_grid(int rows, int cols, axeb_grid_order order);
/* Gives the team such a grid, of the shape that it has. */
void renew_grid(void);
axeb_grid *defer_grid(axeb_grid *grid);

axeb_grid_info described(const axeb_grid *grid);
/* The counts of the team's grid, less those of an earlier description. */
axeb_grid_info traffic_since(axeb_grid_info before);

/* The largest value that a rank brings. */
int64_t meet(int64_t value);
bool is_same_everywhere(const void *bytes, size_t count);

/* Makes a collective call, and fails unless every rank gets the same status and message. */
#define together(call) (meet(0), agreed(call))
axeb_status agreed(axeb_status status);

void begin_together(const char *name);
/* `finished` is whether this rank came to the end of the test's body. */
void end_together(bool finished);

#endif
