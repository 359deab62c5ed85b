/* The factors of a direct solve, made when first wanted. They serve A and its transposes. */
#ifndef AXEB_WHOLE_H
#define AXEB_WHOLE_H

#include "direct.h"
#include "matrix.h"

/* Starts as {a, cpu}. */
typedef struct whole_factors {
    const matrix *a;
    queue *cpu;
    direct *direct;   /* NULL until A is analysed */
    uint64_t version; /* of the values that are factored, or 0 */
    double condition;
} whole_factors;

void whole_free(whole_factors *w);

static inline bool whole_is_current(const whole_factors *w) {
    return w->version == w->a->version;
}

/* Each does nothing if it has been done. `budget` is in bytes. */
axeb_status whole_analyse(whole_factors *w, int64_t budget);
axeb_status whole_factor(whole_factors *w);

/* As direct_harden(). */
axeb_status whole_harden(whole_factors *w, bool *changed);

#endif
