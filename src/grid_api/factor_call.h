/* One call of LU or QR on a grid of several ranks: agreeing on it, choosing a plan and taking its
 * room. */
#ifndef AXEB_FACTOR_CALL_H
#define AXEB_FACTOR_CALL_H

#include "dense_call.h"
#include "grid_call.h"
#include "plan.h"

enum { MATRIX_A, MATRIX_B, MATRIX_X };

/* Factors of LU that outlast their call. They start as zero. */
typedef struct kept_factors {
    bool exist; /* the same on every rank; without them, the room is freed as a call ends */
    workspace room;
    grid_plan plan;
    message device_reason;
    spread a;
    int32_t *pivots;
} kept_factors;

/* The caller's arguments. Those that a routine lacks are zero. */
typedef struct factor_request {
    axeb_routine routine;
    axeb_op op;
    const axeb_distributed *matrices[MOST_MATRICES];
    const axeb_pivots *pivots;
    int *info;
    void *rest;             /* what only this routine has */
    axeb_status fault;      /* what this rank found wrong with that */
    const options *options; /* in place of the context's */
    kept_factors *kept;
} factor_request;

typedef struct factor_call {
    const factor_request *request;
    grid_call base;
    const options *options;
    array vector; /* the caller's pivots or tau, which every rank holds whole */
    int factored; /* the matrix whose place the factors would take */
    grid_task task;
    grid_plan plan;
    grid_tools tools;
    workspace factoring; /* what LU needs only while it factors */
} factor_call;

typedef struct factor_routine {
    const char *names[MOST_MATRICES]; /* of the matrices that it takes */
    /* Checks them together, given their shapes in `whole`, and adds its other terms. It sets
     * c->vector, c->factored, c->task.columns and c->task.may_narrow where they are not zero. */
    axeb_status (*check)(factor_call *c, terms *t, dense_request *whole);
    /* Takes all its room but the mover, the board and the factors. It may be called again, with
     * another plan. */
    axeb_status (*equip)(factor_call *c);
    axeb_status (*work)(factor_call *c);
    /* On a grid of one rank. */
    axeb_status (*work_alone)(axeb_context *context, const factor_request *r, const view *matrices);
} factor_routine;

axeb_status factor_call_run(const factor_request *r, const factor_routine *routine);

/* Whether an earlier call has left factors; and leaving this one's for later ones, if asked to. */
static inline bool factor_call_has_factors(const factor_call *c) {
    return c->request->kept && c->request->kept->exist;
}

void factor_call_keep_factors(const factor_call *c, bool are_usable);

/* Collective. Frees that room, and the board with its shared memory unless solves need it. */
axeb_status factor_call_end_factoring(factor_call *c);

/* For what must last as long as the factors. */
static inline workspace *factor_call_lasting_room(factor_call *c) {
    return c->request->kept ? &c->request->kept->room : &c->base.work;
}

/* Such room for a matrix in that layout. */
axeb_status factor_call_take_matrix(factor_call *c, spread layout, spread *taken);

/* If the factors have memory of their own, the first copies A there, and the second copies their
 * first columns to a matrix of the caller's. */
axeb_status factor_call_fetch_a(factor_call *c);
axeb_status factor_call_deliver(factor_call *c, const spread *to);

/* Copies so much as the caller's vector holds, between any two memories. */
axeb_status factor_call_copy_vector(const factor_call *c, void *to, const void *from);

#endif
