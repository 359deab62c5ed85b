/* Checked solves with one square matrix on one device. The first factors it, in single precision if
 * that is wanted, and any may fall back to double. */
#ifndef AXEB_SQUARE_H
#define AXEB_SQUARE_H

#include "checked_lu.h"
#include "narrow_account.h"

typedef struct square {
    workspace factors, vectors;
    whole_task task;
    int64_t columns;
    bool has_factors;
    double flop_rate;
    whole_operand whole;
    narrowed narrow;
    narrow_account account;
} square;

/* `columns` is how many right-hand sides a solve may bring; more take longer. It allocates nothing,
 * and must not be moved once it has solved. */
square square_on(queue *q, view a, int64_t columns, const options *o);
void square_free(square *s);

/* The most that it takes. */
double square_bytes(view a, view b, const options *o);

/* As checked_lu_solve(). X lasts until the next solve, or until s->vectors is freed. */
axeb_status square_solve(square *s, const options *o, axeb_op op, view b, axeb_report *report,
                         view *x);

#endif
