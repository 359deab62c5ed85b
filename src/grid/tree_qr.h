/* QR of a panel that lies in one grid column, with a number of messages that its width does not
 * change. Each rank puts the R of its own rows in their place, and these are stacked and factored
 * up a tree. On the way down, each rank multiplies its Q by its rows of the stack's result.
 *
 * For reflectors, the panel's top square goes to the root as it is. The Qs then leave the first
 * unit vectors alone, so they take the root's reflectors to the panel's, with its tau and R. */
#ifndef AXEB_TREE_QR_H
#define AXEB_TREE_QR_H

#include "factors.h"
#include "qr.h"

typedef struct tree_room {
    qr_room local;
    view stacks;       /* one for each level, side by side */
    view leaf, factor; /* the R of this rank's own rows, and what they are multiplied by */
    view upper;        /* the R of a thin QR */
    view piece;        /* for a triangle on its way */
} tree_room;

/* Takes room, and tells how much that is. */
axeb_status tree_room_init(tree_room *r, workspace *w, const grid_factors *f);
double tree_room_bytes(const spread *a, int64_t block);

/* For the ranks of a step's grid column: geqrf of its panel. Each gets `tau`, a packed row. */
axeb_status tree_factor(const grid_factors *f, tree_room *r, span block, view tau, queue *lane);

/* For a matrix that is one step, and no wider than tall: it becomes Q. R is left in the room of one
 * rank. */
axeb_status tree_thin(const grid_factors *f, tree_room *r, spread *upper);

#endif
