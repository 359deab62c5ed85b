/* Corrects an attempt by one means, until it meets its target or that means has failed. */
#ifndef AXEB_CONVERGE_H
#define AXEB_CONVERGE_H

#include "attempt.h"
#include "whole.h"

/* What all ranks' incomplete factors come to. */
typedef struct stock {
    bool can_widen;        /* some rank's */
    const char *precision; /* the widest that any rank's have, or "" */
    double fill;
} stock;

/* `made` is how the making of this rank's preconditioner went. */
axeb_status take_stock(const krylov *k, axeb_status made, stock *s);

/* By cycles of a Krylov method. If the history's reviewer ends one, it returns AXEB_STAGNATION.
 * After a failure to widen the factors, s->precision is NULL and they must be made anew. */
axeb_status converge_by_cycles(attempt *t, krylov *k, stock *s);

/* By iterative refinement with the factors of A, where the attempt's matrix is op(A). */
axeb_status converge_by_factors(attempt *t, whole_factors *w, axeb_op op);

#endif
