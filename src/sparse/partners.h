/* What a solver needs of the other ranks, when it holds only some rows of the system. All ranks
 * make the same calls in the same order. A solver that is alone has NULL for its partners. */
#ifndef AXEB_PARTNERS_H
#define AXEB_PARTNERS_H

#include "matrix.h"

typedef struct partners partners;

/* Overwrites x, which has an element for each row of a rank's block, with block^-1 x. */
typedef struct block_solver {
    axeb_status (*run)(void *argument, void *x);
    void *argument;
} block_solver;

struct partners {
    /* As comm_agree() and comm_add_up(). */
    axeb_status (*agree)(partners *p, axeb_status status);
    axeb_status (*add_up)(partners *p, double *values, int count);

    /* Follows the caller's preconditioner, which may have made collective calls of its own. */
    axeb_status (*resume)(partners *p);

    /* Fills the ghosts on both sides of x, which is in the matrix's order, or else in the latest
     * that was given to follow_order(). What runs meanwhile may read x, but not those. */
    axeb_status (*fetch)(partners *p, void *x, bool ordered, meanwhile work);
    axeb_status (*follow_order)(partners *p, const sweeps *order);

    /* Gives arrays to the square block that this rank's preconditioner is made of, with the present
     * values. The caller may spoil them, and frees them. The block itself stays where it is. */
    axeb_status (*fill_block)(partners *p, matrix **block);
    /* z = M^-1 r, if the block has other ranks' rows too; otherwise this is NULL. */
    axeb_status (*solve_overlapped)(partners *p, block_solver solver, const void *r, void *z);

    bool wants_stop;      /* a callback of this rank has asked; the next sum tells the others */
    const double *waited; /* the seconds spent on communication so far */
};

static inline axeb_status partners_agree(partners *p, axeb_status status) {
    return p ? p->agree(p, status) : status;
}

static inline axeb_status partners_add_up(partners *p, double *values, int count) {
    return p ? p->add_up(p, values, count) : AXEB_OK;
}

#endif
