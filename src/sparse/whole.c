#include "whole.h"

void whole_free(whole_factors *w) {
    if (w->direct)
        direct_destroy(w->direct);
    w->direct = NULL, w->version = 0;
}

axeb_status whole_analyse(whole_factors *w, int64_t budget) {
    return w->direct
               ? AXEB_OK
               : direct_analyse(w->a->queue, w->cpu, &w->a->csr, w->a->base, budget, &w->direct);
}

/* `made` is how a factorization went. */
static axeb_status take_up(whole_factors *w, axeb_status made) {
    w->version = 0, w->condition = made == AXEB_SINGULAR ? (double)INFINITY : (double)NAN;
    TRY(made);
    TRY(direct_condition(w->direct, &w->condition));
    w->version = w->a->version;
    return AXEB_OK;
}

axeb_status whole_factor(whole_factors *w) {
    return whole_is_current(w) ? AXEB_OK : take_up(w, direct_factor(w->direct));
}

axeb_status whole_harden(whole_factors *w, bool *changed) {
    axeb_status made = direct_harden(w->direct, changed);
    return made == AXEB_OK && !*changed ? AXEB_OK : take_up(w, made);
}
