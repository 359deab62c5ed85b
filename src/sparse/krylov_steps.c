#include "krylov_steps.h"

#include "clock.h"

void krylov_start_lap(krylov *k) {
    k->lap_start = clock_seconds();
    k->waited_before_lap = k->partners ? *k->partners->waited : 0;
}

axeb_status krylov_lap(krylov *k, krylov_phase spent_on) {
    if (!k->profile)
        return AXEB_OK;
    TRY(k->a->queue->backend->wait(k->a->queue));
    double start = k->lap_start, waited = k->waited_before_lap;
    krylov_start_lap(k);
    waited = k->waited_before_lap - waited;
    k->seconds[spent_on] += k->lap_start - start - waited;
    k->seconds[PHASE_COMMUNICATION] += waited;
    return AXEB_OK;
}

/* ---- Sums across ranks ---- */

/* With partners, a step only adds to this rank's share, and settle() advances the state. */
static step shared(const krylov *k, step s) {
    if (k->partners && s.event != NO_EVENT)
        s.event = can_wait(s.event) ? EARLY_SHARE : LATE_SHARE;
    return s;
}

static axeb_status settle(krylov *k, event what) {
    if (!k->partners || what == NO_EVENT)
        return AXEB_OK;
    if (can_wait(what)) {
        k->waiting = what;
        return AXEB_OK;
    }
    queue *q = k->a->queue;
    recurrence state;
    TRY(q->backend->copy(q, &state, k->state, sizeof state));
    sums early = state.early_share, late = state.late_share;
    double all[] = {early.square, late.dot.re, late.dot.im, late.square, k->partners->wants_stop};
    TRY(partners_add_up(k->partners, all, sizeof all / sizeof *all));
    if (all[4] > 0 && what != CG_PRODUCT) /* which must record that x is up to date */
        return AXEB_STOPPED;
    recurrence_settle(&state, k->waiting, (sums){.square = all[0]}, what,
                      (sums){{all[1], all[2]}, all[3]});
    k->waiting = NO_EVENT;
    TRY(q->backend->copy(q, k->state, &state, sizeof state));
    return krylov_lap(k, PHASE_COMMUNICATION);
}

/* ---- Steps ---- */

axeb_status krylov_combine(krylov *k, combination c, step s) {
    step own = shared(k, s);
    c.type = k->a->csr.type, c.length = k->a->csr.rows;
    c.iterates[0] = k->x[0], c.iterates[1] = k->x[1];
    TRY(k->a->queue->backend->combine(k->a->queue, &c, &own));
    TRY(krylov_lap(k, PHASE_VECTORS));
    return settle(k, s.event);
}

typedef struct multiplication {
    const product *product;
    const void *x;
    void *y;
    step step;
} multiplication;

static axeb_status multiply_rows(void *argument, queue *q) {
    const multiplication *m = argument;
    return q->backend->product_step(q, m->product, m->x, m->y, &m->step);
}

/* The interior is multiplied while the ghosts travel. */
axeb_status krylov_multiply(krylov *k, void *x, void *y, step s) {
    multiplication m = {k->product, with_ghosts(k->a, x), y, shared(k, s)};
    if (k->partners) {
        m.step.rows = INTERIOR;
        TRY(k->partners->fetch(k->partners, x, true, (meanwhile){multiply_rows, &m}));
        m.step.rows = RIM;
    }
    TRY(multiply_rows(&m, k->a->queue));
    TRY(krylov_lap(k, PHASE_SPMV));
    return settle(k, s.event);
}

axeb_status krylov_apply(krylov *k, void *r, void *space, const int32_t *gate, void **z) {
    axeb_status status = precond_apply(&k->precond, r, space, gate, z);
    if (status == AXEB_STOPPED && k->partners)
        k->partners->wants_stop = true;
    else
        TRY(status);
    return krylov_lap(k, PHASE_APPLY);
}
