/* Checkers of dense results. Each returns NULL, or what is wrong. Norms take the magnitude() of
 * each entry. */
#ifndef AXEB_TEST_DENSE_CHECKS_H
#define AXEB_TEST_DENSE_CHECKS_H

#include "lapack.h"

/* LAPACK's bound on an error, in units of the rounding that is to be expected. */
enum { THRESHOLD = 30 };

/* An error that a checker must see in an entry of about 1. */
number small_error(void);

/* The larger, or a NaN. */
static inline double worse(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

/* |PA - LU|_1 / (n |A|_1 eps) is under the threshold, no single entry is far off, and no pivot is
 * smaller than an entry that it eliminated. */
const char *flaw_in_factors(factors f, dense a);

/* For a square A with pivots, in O(n^2): P A v = L U v for a vector of random signs, to within the
 * threshold times the root of the summed squares of each row's terms. */
const char *flaw_in_probed_factors(factors f, dense a);

/* The pivots are the expected ones, up to a step at which rounding errors could decide. */
const char *flaw_in_pivots(factors f, factors expected);

/* For each column, |b - op(A) x|_1 / (sqrt(n) |op(A)|_1 |x|_1 eps) is under the threshold. The
 * usual n for sqrt(n) would let a wrong entry pass in single precision. */
const char *flaw_in_solution(dense x, axeb_op op, dense a, dense b);

/* The test of LAPACK's dsgesv, on each column and with true moduli. */
const char *flaw_in_refined(dense x, axeb_op op, dense a, dense b);

/* Entries are equal, or have the same bits. */
const char *difference(dense actual, dense expected);
const char *difference_in_factors(factors f, factors expected);

#endif
