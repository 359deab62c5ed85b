/* The condition number, estimated from factors by Hager and Higham's method. */
#ifndef AXEB_CONDITION_H
#define AXEB_CONDITION_H

#include "operand.h"

/* The vectors of an estimate. */
typedef struct probes {
    view x, y;
    void *host_x;
    bool hasty; /* three solves instead of five or more, where they cost much of the whole */
} probes;

/* Takes room for a matrix with as many columns as `a` or fewer, and tells how much that is. */
axeb_status probes_init(probes *p, workspace *w, view a);
double probes_bytes(view a);

/* *rcond = 1 / (|A| |A^-1|) in the one or infinity norm, given that norm of A. It is 0 if U is
 * singular, or so nearly that a solve overflows. Of `a`, it only calls solve(). */
axeb_status condition_estimate(const probes *p, const gauge *g, operand *a, axeb_norm norm,
                               double a_norm, double *rcond);

#endif
