/* The layout in which an LU or a QR works, and the room that follows from it. */
#ifndef AXEB_PLAN_H
#define AXEB_PLAN_H

#include "grid_operand.h"
#include "grid_tall.h"
#include "layout.h"

/* What decides a plan. It is the same on every rank, but for the local sizes. */
typedef struct grid_task {
    axeb_routine routine;
    spread a;
    int64_t columns; /* of B; or the lines of ormqr's C */
    int64_t forced_block;
    int64_t local_lines; /* the most local_lines_of() any of the call's matrices */
    bool is_qr;
    bool may_narrow;  /* it is a checked solve that has not fallen back */
    bool is_kept;     /* its factors are to serve any number of right-hand sides */
    bool has_factors; /* from an earlier call */
} grid_task;

/* Settles whether the routine works by QR. A checked solve then factors a wide A's adjoint. */
grid_task settled_task(grid_task t, const options *o);

static inline bool is_qr(axeb_routine routine) {
    return routine >= AXEB_GEQRF && routine <= AXEB_QR;
}

static inline int64_t local_lines_of(const spread *a) {
    return a->local.rows + a->local.cols;
}

static inline grid_qr_uses uses_of_qr(const grid_task *t) {
    return (grid_qr_uses){t->routine == AXEB_GEQRF || t->routine == AXEB_QR, t->columns};
}

typedef struct grid_plan {
    int64_t block; /* the width of a step, or 0 if there is no such plan */
    bool on_gpu;
    bool keeps_layout;       /* the caller's */
    bool narrow;             /* the factors are in single precision, and A is not */
    bool shares_board;       /* that is known only for a narrow plan */
    int64_t splitting_bytes; /* the room of this rank's split products */
} grid_plan;

/* The quickest, and the one that keeps the caller's layout, to save memory. */
grid_plan quickest_plan(const grid_task *t, bool on_gpu);
grid_plan leanest_plan(const grid_task *t, bool on_gpu);

/* Whether this rank would have the plan be narrow. */
bool favours_narrowing(const grid_task *t, grid_plan p, const queue *q, const options *o);

/* A narrow plan is to take under 70% of a share. These give the widest steps with which it does on
 * this rank, and then the room that is left to split products. Where nothing helps, they give what
 * is quickest. */
int64_t thrifty_block(const grid_task *t, grid_plan p);
int64_t thrifty_splitting_bytes(const grid_task *t, grid_plan p);

/* What a rank takes with any of those plans, in either precision. */
double most_bytes_for(const grid_task *t, bool on_gpu);

/* The factors' layout, without values: in A's type, and in their own. */
spread plan_layout(const grid_task *t, grid_plan p);
spread plan_factors(const grid_task *t, grid_plan p);
/* Whether they need memory of their own. */
bool plan_copies_factors(const grid_task *t, grid_plan p);
/* Whether a checked solve needs A itself in that layout too. */
bool plan_copies_original(const grid_task *t, grid_plan p);

/* The right-hand sides that are solved for at a time, and those that a narrow plan refines. */
int64_t plan_columns(const grid_task *t, grid_plan p);
int64_t plan_refined_columns(const grid_task *t, grid_plan p);
/* The most vectors that meet the factors at once. */
int64_t plan_vectors(const grid_task *t, grid_plan p);
/* Whether LU's solves need the board. */
bool plan_solves_on_board(const grid_task *t, grid_plan p);
mover_size plan_mover(const grid_task *t, grid_plan p);
/* The largest notice in this grid row, or -1 if there are none. */
int64_t plan_notice(const grid_task *t, grid_plan p);

#endif
