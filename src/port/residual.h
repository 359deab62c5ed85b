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
#include "span.h"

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

PORTABLE void long_sum_merge(long_sum *s, long_sum other) {
    s->lost += other.lost, s->doubt += other.doubt + fabs(s->lost);
    long_sum_add(s, other.rounded, 1);
}

PORTABLE double long_sum_short_of(long_sum s, double wanted) {
    double difference = wanted - s.rounded - s.lost;
    return difference + copysign(2 * DBL_EPSILON * s.doubt, difference);
}

typedef struct row_sum {
    long_sum re, im;
} row_sum;

/* Of every `stride`-th of these entries. `type` is a's: as a constant it removes the branches. */
PORTABLE row_sum sum_of_entries(axeb_type type, const csr *a, span entries, int stride,
                                const void *x) {
    row_sum s = {{0, 0, 0}, {0, 0, 0}};
    for (int64_t p = entries.begin; p < entries.end; p += stride) {
        scalar entry = scalar_at(type, a->values, p), factor = scalar_at(type, x, a->columns[p]);
        long_sum_add(&s.re, entry.re, factor.re);
        if (type_is_complex(type)) {
            long_sum_add(&s.re, -entry.im, factor.im);
            long_sum_add(&s.im, entry.re, factor.im);
            long_sum_add(&s.im, entry.im, factor.re);
        }
    }
    return s;
}

PORTABLE scalar row_sum_short_of(row_sum s, scalar wanted) {
    scalar residual = {long_sum_short_of(s.re, wanted.re), long_sum_short_of(s.im, wanted.im)};
    return residual;
}

PORTABLE scalar row_residual(axeb_type type, const csr *a, int64_t row, const void *b,
                             const void *x) {
    span entries = {a->offsets[row], a->offsets[row + 1]};
    return row_sum_short_of(sum_of_entries(type, a, entries, 1, x), scalar_at(type, b, row));
}

#endif
