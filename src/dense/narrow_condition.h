/* The condition of a matrix whose factors are in single precision. */
#ifndef AXEB_NARROW_CONDITION_H
#define AXEB_NARROW_CONDITION_H

#include "condition.h"
#include "narrowed.h"

/* Of op(A), in the one norm. minimize_residuals() must have succeeded before. */
axeb_status narrow_condition(narrowed *n, probes p, const gauge *g, axeb_op op, double *condition);

#endif
