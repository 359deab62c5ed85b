/* Refinement from factors in single precision, by flexible GMRES on each column. It keeps the
 * products with A orthogonal, so that every step updates X and its residual.
 *
 * A small backward error does not show that A is regular, and such factors cannot tell a singular
 * matrix from an ill-conditioned one. So the first refinement also solves for a random probe, whose
 * residual must become far smaller than its part outside a singular matrix's range would be. */
#ifndef AXEB_MINIMAL_RESIDUAL_H
#define AXEB_MINIMAL_RESIDUAL_H

#include "narrowed.h"

/* Solves op(A) X = B until the recomputed residual of each column passes dsgesv's test, for A and
 * for R A C, and raises *steps to as many as that took. It fails with AXEB_STAGNATION as soon as
 * that is out of reach. X may overwrite B, and its residual if that is not wanted. */
axeb_status minimize_residuals(narrowed *n, axeb_op op, view b, iterate result, int64_t *steps);

#endif
