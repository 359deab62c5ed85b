/* The ranks of a run. Rank 0 runs the command, and tells the others which step to join it in. So
 * it alone prints and writes, and wherever it fails, they are waiting to hear of the end. */
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include <axeb/axeb_mpi.h>

#include "ranks.h"

typedef struct crew {
    struct ranks ranks; /* first, so that a cli's pointer leads here */
    int rank;
    axeb_grid *grid;
    axeb_grid_data *data; /* NULL on a spare rank, and once A has moved */
    axeb_distributed a;   /* all zeros on a spare rank */
    void *moved_values;
} crew;

static inline crew *crew_of(const cli *c) {
    return (crew *)c->ranks;
}

static inline axeb_grid_info describe_grid(const axeb_grid *grid) {
    axeb_grid_info info = {.size = sizeof info};
    (void)axeb_grid_describe(grid, &info);
    return info;
}

typedef enum step { LOAD, GATHER_SIDES, DEAL_OUT, RESTACK, SUM_ROWS, SOLVE, ITERATE, END } step;

typedef struct order {
    enum step step;
    int width, exit_code;
    int64_t equations, unknowns, right_hand_sides, guesses;
    bool transposed, has_b, wants_x, needs_all_ranks;
} order;

static inline axeb_type type_of(const order *o) {
    return o->width == 2 ? AXEB_COMPLEX_DOUBLE : AXEB_DOUBLE;
}

/* Rank 0's order reaches all the ranks, which sleep until it does. */
void share_order(order *o);

/* Every rank gets the status and the message of the lowest that brings a failure. */
axeb_status agree(cli *c, axeb_status status);

/* The same for memory that each rank has asked allocate() for. */
static inline axeb_status all_have(cli *c, bool memory) {
    axeb_status status = agree(c, memory ? AXEB_OK : AXEB_OUT_OF_MEMORY);
    return memory ? status : AXEB_OUT_OF_MEMORY;
}

/* Before anything is loaded: replaces a grid that has spare ranks by one that has none. */
axeb_status enlist_all(cli *c);

/* Whether a matrix that has been dealt out should move to another grid; and the move. */
bool suits_another_grid(const cli *c, const linear_system *s);
axeb_status restack(cli *c);

/* A Krylov solve. `whole` is rank 0's, and blank on the others. */
axeb_status iterate_on_rows(cli *c, const order *o, outcome *whole);

/* The steps as rank 0 takes them, and as the others do. */
ranks lead(int count);
void follow(cli *c, const order *o);

#endif
