/* The 2-norm in one pass without overflow or underflow (Blue's method): squares of tiny, ordinary
 * and huge numbers go to three sums, each with its own scale. Sums of parts may be added. */
#ifndef AXEB_NORM_H
#define AXEB_NORM_H

#include <math.h>

#include "portable.h"

typedef struct squares {
    double tiny, ordinary, huge;
} squares;

PORTABLE void squares_add(squares *s, double x) {
    if (fabs(x) > 0x1p480)
        s->huge += (x * 0x1p-600) * (x * 0x1p-600);
    else if (fabs(x) < 0x1p-480)
        s->tiny += (x * 0x1p600) * (x * 0x1p600);
    else
        s->ordinary += x * x;
}

PORTABLE void squares_merge(squares *s, squares part) {
    s->tiny += part.tiny;
    s->ordinary += part.ordinary;
    s->huge += part.huge;
}

PORTABLE double squares_norm(squares s) {
    if (s.tiny == 0 && s.huge == 0)
        return sqrt(s.ordinary); /* hypot() is slow */
    return hypot(hypot(sqrt(s.tiny) * 0x1p-600, sqrt(s.ordinary)), sqrt(s.huge) * 0x1p600);
}

#endif
