/* Counts of real additions and multiplications, to leading order. */
#ifndef AXEB_FLOPS_H
#define AXEB_FLOPS_H

#include "view.h"

/* Round figures for what is done in a second, in double precision. */
static const double flops_of_a_thread = 20e9, flops_of_a_gpu = 5e12;

/* Of A times one column. */
static inline double product_flops(view a) {
    return (type_is_complex(a.type) ? 8 : 2) * (double)a.rows * (double)a.cols;
}

/* Of A's LU: m n^2 - n^3 / 3 for a real A with m >= n. */
static inline double factor_flops(view a) {
    double steps = (double)smaller(a.rows, a.cols), length = (double)(a.rows + a.cols) - steps;
    return (type_is_complex(a.type) ? 4 : 1) * steps * steps * (length - steps / 3);
}

/* What a factorization has left to work on after k steps. */
static inline view view_from_diagonal(view a, int64_t k) {
    return view_below(a, k, (span){k, a.cols});
}

/* Of A's Householder QR, and of forming Q from it. */
static inline double qr_flops(view a) {
    return 2 * factor_flops(a);
}

#endif
