/* A matrix in double precision whose factors are those of R A C in single precision. As an operand
 * it hides that, but for the accuracy of its solves. */
#ifndef AXEB_NARROWED_H
#define AXEB_NARROWED_H

#include "equilibration.h"
#include "options.h"

enum { MOST_NARROWED_COLUMNS = 128 };

/* Refinement keeps B, X and R for each column, and three vectors for each step of a cycle. */
enum { STEPS_IN_A_CYCLE = 10, VECTORS_FOR_A_COLUMN = 3 * (1 + STEPS_IN_A_CYCLE) };

typedef struct narrowed {
    struct operand operand;
    struct operand *inner;
    struct equilibration equilibration;
    struct gauge gauge;

    view singles;                 /* as many columns as are solved for at a time */
    double *scales, *host_scales; /* of those columns, and then their inverses */
    loan room;                    /* of the factorization, and later of refinement */

    /* How many times larger A^-1 is than the factors' inverse. It is 0 until refinement has shown
     * that A is not singular. */
    double understatement;
    /* For the operand's, known from then on: lower bounds, and the most that unrefined solves are
     * believed for. */
    double least_conditions[2], most_credible_conditions[2];
} narrowed;

/* Whether "method" asks for this, or leaves it open and it saves time for so many right-hand sides.
 */
bool narrowing_is_wanted(const queue *q, view a, int64_t columns, const options *o);

/* The columns that are solved for at a time, if there are so many in all. */
int64_t narrowed_columns(view a, int64_t columns);

/* `inner` has factors in single precision, and solves for narrowed_columns() at a time. */
axeb_status narrowed_init(narrowed *n, workspace *w, operand *inner, int64_t columns);
/* Takes refinement's room. If it `lends` that to split products, it comes before the factoring. */
axeb_status narrowed_take_room(narrowed *n, workspace *w, bool lends);
/* The most that those two take. */
double narrowed_bytes(view a, int64_t columns, bool lends);

/* The operand's solve, but with arithmetic in double precision where that is as quick. It is then
 * one linear operator, whose few large errors GMRES removes in a step each. */
axeb_status narrowed_precondition(narrowed *n, axeb_op op, view b);

/* Whether a solve that ended so should be made again with factors in double precision. */
static inline bool calls_for_double(axeb_status status) {
    return status != AXEB_OK && status != AXEB_STOPPED && status < AXEB_BAD_ARGUMENT;
}

#endif
