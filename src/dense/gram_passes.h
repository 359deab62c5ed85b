/* Cholesky QR of a strip, repeated and shifted as its condition demands. */
#ifndef AXEB_GRAM_PASSES_H
#define AXEB_GRAM_PASSES_H

#include "qr.h"

/* The strip has become the old one times R^-1, with R in room->taken, unless `passes` is 0. If
 * is_good, room->gram is what it takes to end the work. */
typedef struct gram_outcome {
    int passes;
    bool is_good;
} gram_outcome;

/* Divides a strip by the Cholesky factor of its Gram matrix, until one more division would make it
 * orthonormal or that is given up. Each is backward stable, so any method may take over. */
axeb_status gram_precondition(qr_room *room, queue *q, view a, gram_outcome *outcome);

/* The widest parts of a strip that should try again, after its passes have failed; or 0. At the
 * first pass a single column may be to blame, and the halves without it can still succeed. */
int64_t gram_width_after(gram_outcome failure, int64_t cols, int64_t strip_width);

/* Turns the R of the strip as it has become into that of the old one. */
axeb_status gram_restore_r(const qr_room *room, queue *q, gram_outcome outcome, view r);

#endif
