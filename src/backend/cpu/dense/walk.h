/* Matrices as a loop meets them: perhaps transposed, conjugated or from the last line to the first.
 */
#ifndef AXEB_CPU_WALK_H
#define AXEB_CPU_WALK_H

#include "multiplicand.h"

/* Entry (i, j) lies i down + j across entries after the first. */
typedef struct walk {
    void *first;
    int64_t down, across;
    bool conjugates;
} walk;

static inline walk walk_of(multiplicand m) {
    if (m.op == AXEB_PLAIN)
        return (walk){m.a.values, 1, m.a.stride, false};
    return (walk){m.a.values, m.a.stride, 1, m.op == AXEB_CONJUGATE_TRANSPOSE};
}

/* op(T) with its lines in the order of the solve, which makes it lower. */
static inline walk as_lower(const triangular_system *s) {
    const walk t = walk_of((multiplicand){s->t, s->op});
    const int64_t last = s->t.rows - 1;
    if (runs_downward(s))
        return t;
    return (walk){view_part(s->t, last, last, 1, 1).values, -t.down, -t.across, t.conjugates};
}

/* The transpose of B, with its unknowns in that order. */
static inline walk unknowns_in_rows(const triangular_system *s) {
    if (runs_downward(s))
        return (walk){s->b.values, s->b.stride, 1, false};
    return (walk){view_part(s->b, s->t.rows - 1, 0, 1, 1).values, s->b.stride, -1, false};
}

#endif
