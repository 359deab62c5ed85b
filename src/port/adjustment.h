/* What an incomplete elimination may do to its pivots, the same on every back end. */
#ifndef AXEB_ADJUSTMENT_H
#define AXEB_ADJUSTMENT_H

#include "scalar.h"

/* All zero for plain ILU(0). */
typedef struct adjustment {
    double shift;      /* the diagonal is multiplied by 1 + shift first */
    double relaxation; /* this part of the fill that a row drops goes to its pivot */
    bool hermitian;    /* pivots are real, and one that loses its diagonal's sign becomes zero */
} adjustment;

PORTABLE bool adjusts(adjustment how) {
    return how.shift != 0 || how.relaxation != 0 || how.hermitian;
}

/* The dropped fill is never looked at. `excess` is the row's sum in LU less its sum in A, and the
 * former needs only the row sums of U, so that a dense row costs the others nothing. */
PORTABLE scalar adjusted_pivot(adjustment how, axeb_type type, scalar diagonal, scalar pivot,
                               scalar excess) {
    if (how.relaxation != 0)
        pivot.re -= how.relaxation * excess.re, pivot.im -= how.relaxation * excess.im;
    if (!how.hermitian)
        return pivot;
    double rounding = 8 * (type_is_single(type) ? FLT_EPSILON : DBL_EPSILON) * fabs(diagonal.re);
    bool keeps_sign =
        diagonal.re > 0 ? pivot.re > rounding : diagonal.re < 0 && -pivot.re > rounding;
    scalar real = {keeps_sign ? pivot.re : 0, 0};
    return real;
}

#endif
