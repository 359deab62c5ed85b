/* Checkers of QR. Each flaw_in_*() returns NULL, or what is wrong. */
#ifndef AXEB_TEST_QR_CHECKS_H
#define AXEB_TEST_QR_CHECKS_H

#include "qr_errors.h"

dense r_of(reflected h);
thin_qr lapack_qr(dense a);

/* R has zeros below a real diagonal, and each error is under 10 k eps or within 10 times
 * LAPACK's. */
const char *flaw_in_qr(thin_qr f, dense a);

/* The same with probed errors, which must be under 10 k eps. */
const char *flaw_in_probed_qr(thin_qr f, dense a);

/* Each column of X, and of A X, is as near to gelsd's as a backward stable method brings it.
 * Solving the normal equations does not. */
const char *flaw_in_minimizer(dense x, dense a, dense b);
const char *flaw_in_minimizer_within(double roundings, dense x, dense a, dense b);

/* |actual - expected|_F is at most so many times eps |expected|_F. */
const char *flaw_in_agreement(dense actual, dense expected, double roundings);

#endif
