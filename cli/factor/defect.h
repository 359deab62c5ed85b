/* How far a product of two matrices is from a third. Its own error is thousands of times smaller
 * than that of rounding the product, so it can measure errors of that size. */
#ifndef CLI_DEFECT_H
#define CLI_DEFECT_H

#include <axeb/axeb.h>

/* The matrices are in double precision, on the host. Both take `threads` of the CPU. */

/* |I - Q^H Q| in the Frobenius norm. */
double orthogonality_defect(axeb_dense q, int threads);

/* |A - Q R| / |A| in that norm, or |Q R| if A is zero. R has zeros below its diagonal. */
double product_defect(axeb_dense a, axeb_dense q, axeb_dense r, int threads);

#endif
