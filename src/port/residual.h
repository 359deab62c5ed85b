/* b - A x as if computed in twice the precision (Ogita, Rump and Oishi's Dot2).
 *
 * A pivot at rounding level gives a huge x, for which a plainly rounded A x can equal b by chance
 * even if the system has no solution. For a still larger x so can this one, so each element is
 * moved away from zero by a bound on its own error. */
#ifndef AXEB_RESIDUAL_H
#define AXEB_RESIDUAL_H

#include <float.h>
#include <math.h>

#include "backend.h"
#include "portable.h"

typedef struct long_sum {
    double rounded, lost;
    double doubt; /* the sizes that `lost` has had, which bound its own rounding errors */
} long_sum;

/* The term is an fma so that no compiler fuses it into the additions. */
PORTABLE void long_sum_add(long_sum *s, double a, double x) {
    double term = fma(a, x, 0.0), sum = s->rounded + term, taken = sum - s->rounded;
    s->lost += fma(a, x, -term) + ((s->rounded - (sum - taken)) + (term - taken));
    s->rounded = sum, s->doubt += fabs(s->lost);
}

PORTABLE double long_sum_short_of(long_sum s, double wanted) {
    double difference = wanted - s.rounded - s.lost;
    return difference + copysign(2 * DBL_EPSILON * s.doubt, difference);
}

/* `type` is a's. As a constant it removes the branches. */
PORTABLE scalar row_residual(axeb_type type, const csr *a, int64_t row, const void *b,
                             const void *x) {
    long_sum re = {0, 0, 0}, im = {0, 0, 0};
    for (int64_t p = a->offsets[row]; p < a->offsets[row + 1]; p++) {
        scalar entry = scalar_at(type, a->values, p), factor = scalar_at(type, x, a->columns[p]);
        long_sum_add(&re, entry.re, factor.re);
        if (type_is_complex(type)) {
            long_sum_add(&re, -entry.im, factor.im);
            long_sum_add(&im, entry.re, factor.im);
            long_sum_add(&im, entry.im, factor.re);
        }
    }
    scalar wanted = scalar_at(type, b, row);
    scalar residual = {long_sum_short_of(re, wanted.re), long_sum_short_of(im, wanted.im)};
    return residual;
}

#endif
