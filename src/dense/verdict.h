/* What the checked solves by LU and by QR report and require alike. */
#ifndef AXEB_VERDICT_H
#define AXEB_VERDICT_H

#include "digits.h"
#include "refinement.h"
#include "stopwatch.h"

/* The residual has rounding errors of its own, so this many times refinement's aim still passes. */
enum { SLACK = 8 };

/* Underflow can turn the residual of a wrong x into zero, unless its terms are of this size. */
static inline bool is_checkable(axeb_type type, double norm) {
    return norm >= type_least(type) / (SLACK * type_epsilon(type));
}

/* Of a factorization that began at `start` and has just ended. */
void report_factoring(axeb_report *report, const stopwatch *phases, double flops, double start);

/* Adds the errors of B's columns from `first_column` on to the report, and fails unless they are at
 * rounding level. The message offers `suspect` as a cause. */
axeb_status verdict_on_errors(const refinement *r, int64_t first_column, const char *suspect,
                              axeb_report *report);

#endif
