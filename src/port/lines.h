/* The moduli in a row or column of a dense matrix. */
#ifndef AXEB_LINES_H
#define AXEB_LINES_H

#include "dense_backend.h"

PORTABLE double modulus_of(scalar x) {
    if (x.im == 0)
        return fabs(x.re);
    double square = x.re * x.re + x.im * x.im; /* hypot() is slow */
    return square > 0x1p-960 && square <= DBL_MAX ? sqrt(square) : hypot(x.re, x.im);
}

/* x / |x|, or 1 for zero. */
PORTABLE scalar sign_of(scalar x) {
    double modulus = modulus_of(x);
    scalar sign = {1, 0};
    if (modulus != 0)
        sign.re = x.re / modulus, sign.im = x.im / modulus;
    return sign;
}

PORTABLE double weight_at(const double *weights, int64_t k) {
    return weights ? weights[k] : 1;
}

/* The power of two that takes a size into [1, 2), as far as it and its inverse stay normal. */
PORTABLE double scale_for(double size) {
    return size > 0 ? ldexp(1.0, -ilogb(fmin(fmax(size, DBL_MIN), 1 / DBL_MIN))) : 1;
}

/* A measure starts as zero, and takes its entries in order. */
PORTABLE void measure_add(line_measure *line, double modulus, int64_t place) {
    line->sum += modulus;
    if (modulus > line->largest)
        line->largest = modulus, line->place = place;
    squares_add(&line->squares, modulus);
}

PORTABLE void measure_merge(line_measure *line, line_measure part) {
    line->sum += part.sum;
    if (part.largest > line->largest || (part.largest == line->largest && part.place < line->place))
        line->largest = part.largest, line->place = part.place;
    squares_merge(&line->squares, part.squares);
}

#endif
