/* What rank 0, which runs the command, can have all the ranks do with it. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "outcome.h"

typedef struct ranks {
    int count; /* spare ones included */

    /* Sets s->format, s->sides, s->spread and the sizes of s->a. */
    axeb_status (*load)(cli *c, linear_system *s);
    /* Brings the right-hand sides of A's file to s->own_b. */
    axeb_status (*gather_sides)(cli *c, const linear_system *s);

    /* All of solve_sparse()'s work. It takes B and the guess away from rank 0. */
    axeb_status (*iterate)(cli *c, outcome *o);

    /* The other steps are for LU and QR. */

    /* Leaves each rank with its part of A, in the type that s->a has by now. This may settle
     * the shape of the grid. */
    axeb_status (*deal_out)(cli *c, linear_system *s);
    axeb_status (*sum_rows)(cli *c, const linear_system *s);
    /* Completes s->spread. */
    axeb_status (*solve)(cli *c, linear_system *s, double *x, axeb_report *report);
} ranks;

#endif
