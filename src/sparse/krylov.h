/* One iteration of BiCGStab, CG or GMRES, queued without a wait. recurrence.h has its scalars. */
#ifndef AXEB_KRYLOV_H
#define AXEB_KRYLOV_H

#include "gmres.h"
#include "precond.h"

typedef enum krylov_phase {
    PHASE_SPMV,
    PHASE_APPLY,
    PHASE_VECTORS,
    PHASE_COMMUNICATION,
    KRYLOV_PHASES
} krylov_phase;

/* Vectors are in the preconditioner's order. */
typedef struct krylov {
    const matrix *a;
    partners *partners;
    event waiting;  /* one whose shares go with the next sum */
    int64_t method; /* a METHOD_*, but not auto */
    int64_t restart;
    precond precond;
    product *product;
    arena memory;
    recurrence *state;
    void *x[2], *r, *p, *v, *z; /* v = A z or A p; z = M^-1 p or M^-1 r */
    void *shadow, *t, *y;       /* BiCGStab only: t = A y; y = M^-1 s */
    void *formed;               /* by krylov_form_iterate(), which takes it on first use */
    gmres gmres;

    bool profile;
    double lap_start, waited_before_lap, seconds[KRYLOV_PHASES];
} krylov;

void krylov_init(krylov *k, const matrix *a, partners *p, const recipe *r);
void krylov_free(krylov *k);

/* Frees the preconditioner and takes up another recipe, which krylov_update() then makes. */
void krylov_set_recipe(krylov *k, const recipe *r);

/* Makes sure of p and v, which outlast any recipe and are free between cycles. */
axeb_status krylov_take_spares(krylov *k);

/* Follows the matrix's present values, which have that norm over all ranks. */
axeb_status krylov_update(krylov *k, double matrix_norm);

/* Starts from x[0], r and a fresh state. BiCGStab's shadow is r for seed 0, and else random. */
axeb_status krylov_start(krylov *k, const recurrence *host_state, uint64_t seed);

/* With partners, an iteration of CG may end during the next. */
axeb_status krylov_iterate(krylov *k);

/* The most iterations that can run before the state is PAUSED. */
int64_t krylov_until_pause(const krylov *k, const recurrence *host_state);

/* Brings x[best] up to date, given the present state, which it updates. It ends every cycle,
 * whatever the verdict or without one, and a PAUSED method goes on after it unless it has stalled.
 */
axeb_status krylov_finish(krylov *k, recurrence *host_state);

/* *x = origin + the present iterate, in the caller's order, and the method can go on as if nothing
 * had happened. *x is NULL within a period of GMRES, which has no iterate there. */
axeb_status krylov_form_iterate(krylov *k, const recurrence *host_state, const void *origin,
                                const void **x);

#endif
