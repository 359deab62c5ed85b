/* The steps that the Krylov methods are made of. Each books its time, and with partners it also
 * fetches its ghosts and completes its sums. */
#ifndef AXEB_KRYLOV_STEPS_H
#define AXEB_KRYLOV_STEPS_H

#include "krylov.h"

void krylov_start_lap(krylov *k);
/* When profiling, waits for the step just queued and books its time. */
axeb_status krylov_lap(krylov *k, krylov_phase spent_on);

/* A step that ends with this event, and does nothing after the verdict. */
static inline step then(const krylov *k, event what, const void *partner) {
    return (step){.state = k->state, .gate = &k->state->stop, .event = what, .partner = partner};
}

/* One that runs all the same. */
static inline step ungated(const krylov *k, event what) {
    return (step){.state = k->state, .gate = &k->state->open, .event = what};
}

axeb_status krylov_combine(krylov *k, combination c, step s);
/* y = A x */
axeb_status krylov_multiply(krylov *k, void *x, void *y, step s);
/* As precond_apply(). */
axeb_status krylov_apply(krylov *k, void *r, void *space, const int32_t *gate, void **z);

#endif
