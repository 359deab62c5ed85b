/* The warnings of a direct solve, dense or sparse, whose x cannot be trusted. */
#ifndef AXEB_DIGITS_H
#define AXEB_DIGITS_H

#include <math.h>

#include "scalar.h"

/* Sets the warning if the reported errors, magnified so many times, leave under three digits. */
static inline bool warn_of_few_digits(axeb_report *report, axeb_type type, double magnification) {
    if (magnification * fmax(type_epsilon(type), report->backward_error) <= 1e-3)
        return false;
    report->warning = "the matrix is ill-conditioned, so few digits of x can be trusted";
    return true;
}

static inline void warn_of_no_digit(axeb_report *report) {
    report->warning = "the matrix is singular to working precision, so no digit of x is sure";
}

#endif
