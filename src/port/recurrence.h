/* The scalar side of the Krylov methods. It lives in back-end memory and runs where the vectors
 * are, at the end of the step that summed them, so an iteration never waits for the host. */
#ifndef AXEB_RECURRENCE_H
#define AXEB_RECURRENCE_H

#include <math.h>

#include "portable.h"
#include "scalar.h"

/* What a step adds up while it writes y, in double precision. */
typedef struct sums {
    scalar dot;    /* sum of conj(partner) y */
    double square; /* sum of |y|^2 */
} sums;

/* What those sums mean. */
typedef enum event {
    NO_EVENT, /* nothing is summed */
    BICGSTAB_FIRST_PRODUCT,
    BICGSTAB_HALF_RESIDUAL,
    BICGSTAB_SECOND_PRODUCT,
    BICGSTAB_RESIDUAL,
    SHADOW_CHOSEN,
    CG_PRECONDITIONED,
    CG_PRODUCT,
    CG_RESIDUAL,
    CG_RESIDUAL_PRECONDITIONED,
    GMRES_RESIDUAL, /* these three are for arnoldi_advance() */
    GMRES_FIRST_PASS,
    GMRES_SECOND_PASS,
    EARLY_SHARE, /* one rank's part of the sums, which waits in the state for the others' */
    LATE_SHARE
} event;

/* The multipliers of vector steps. */
typedef enum coefficient {
    ZERO,
    BETA,
    MINUS_BETA_OMEGA,
    MINUS_ALPHA,
    MINUS_OMEGA,
    STEP_ALPHA, /* alpha and omega in the units of x */
    STEP_OMEGA,
    COEFFICIENTS
} coefficient;

/* GMRES is PAUSED at the end of a period, until the host restarts it. */
typedef enum verdict { RUNNING, CONVERGED, BROKE_DOWN, STALLED, OUT_OF_ITERATIONS, PAUSED } verdict;

/* Where GMRES stands since its last restart. arnoldi.h has the rest. */
typedef struct period {
    int32_t vectors; /* in V, which is one more than the columns of R */
    int32_t terms;   /* of the next expansion, and its factor */
    double factor;
    double first_norm, left; /* the residual's norm at the start, and now but for its sign */
    double length;           /* of the latest A z */
    double loss;             /* bounds V^H V - I */
    bool singular;           /* the latest column was left out */
} period;

enum { RECENT_RESIDUALS = 64 };

typedef struct recurrence {
    int32_t stop;        /* a verdict; unless RUNNING, every step is a no-op */
    int32_t skip_second; /* likewise for the second half of an iteration */
    int32_t open;        /* a gate that never shuts */

    /* x has two buffers. An update reads x[current] and writes x[next], which is never x[best],
     * so the best iterate is kept without a copy. */
    int32_t current, next, best;
    /* CG writes x[current] one step late, in the pass that replaces p. */
    int32_t previous;
    bool owes_update;

    int64_t iteration, limit;
    int64_t best_iteration, patience; /* STALLED after this many iterations without a new best */
    double target, best_norm;         /* residual norms */
    double unit;                      /* residuals are held divided by this power of two */
    double negligible;                /* a cosine this small is a breakdown */
    double shadow_norm;
    scalar rho, alpha, omega;
    scalar coefficients[COEFFICIENTS];
    struct period period;
    sums early_share, late_share;
    double recent[RECENT_RESIDUALS]; /* iteration k's norm is at k modulo the length */
} recurrence;

PORTABLE scalar scalar_times(scalar a, scalar b) {
    scalar product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

PORTABLE scalar scalar_scaled(scalar a, double factor) {
    scalar scaled = {a.re * factor, a.im * factor};
    return scaled;
}

PORTABLE double scalar_size(scalar a) {
    return fabs(a.re) + fabs(a.im);
}

/* Smith's division, which squares nothing and so keeps the whole range. */
PORTABLE scalar scalar_over(scalar a, scalar b) {
    bool flat = fabs(b.re) >= fabs(b.im);
    double slope = flat ? b.im / b.re : b.re / b.im;
    double divisor = flat ? b.re + b.im * slope : b.im + b.re * slope;
    scalar quotient = {(flat ? a.re + a.im * slope : a.re * slope + a.im) / divisor,
                       (flat ? a.im - a.re * slope : a.im * slope - a.re) / divisor};
    return quotient;
}

/* False for NaN too. */
PORTABLE bool scalar_exceeds(scalar a, double floor) {
    return scalar_size(a) > floor && scalar_size(a) < (double)INFINITY;
}

PORTABLE void recurrence_stop(recurrence *k, verdict why) {
    k->stop = k->skip_second = (int32_t)why;
}

PORTABLE void recurrence_set_alpha(recurrence *k, scalar divisor, double floor) {
    k->alpha = scalar_over(k->rho, divisor);
    k->coefficients[MINUS_ALPHA] = scalar_scaled(k->alpha, -1);
    k->coefficients[STEP_ALPHA] = scalar_scaled(k->alpha, k->unit);
    if (!scalar_exceeds(divisor, floor) || !scalar_exceeds(k->alpha, 0))
        recurrence_stop(k, BROKE_DOWN);
}

/* An unusable omega becomes zero: the iteration then ends with its first half. */
PORTABLE void recurrence_set_omega(recurrence *k, scalar omega) {
    k->omega = scalar_exceeds(omega, 0) ? omega : k->coefficients[ZERO];
    k->coefficients[MINUS_OMEGA] = scalar_scaled(k->omega, -1);
    k->coefficients[STEP_OMEGA] = scalar_scaled(k->omega, k->unit);
}

/* Books an iteration, and says whether it is the best so far. */
PORTABLE bool recurrence_count(recurrence *k, double norm) {
    k->recent[++k->iteration % RECENT_RESIDUALS] = norm;
    bool is_best = norm < k->best_norm;
    if (is_best)
        k->best_norm = norm, k->best_iteration = k->iteration;
    return is_best;
}

PORTABLE void recurrence_end_iteration(recurrence *k, double norm) {
    k->previous = k->current, k->current = k->next;
    if (recurrence_count(k, norm))
        k->best = k->current;
    k->next = 1 - k->best;

    k->skip_second = RUNNING;
    if (norm <= k->target)
        recurrence_stop(k, CONVERGED);
    else if (k->iteration >= k->limit)
        recurrence_stop(k, OUT_OF_ITERATIONS);
    else if (!(norm < (double)INFINITY))
        recurrence_stop(k, BROKE_DOWN);
    else if (k->iteration - k->best_iteration >= k->patience)
        recurrence_stop(k, STALLED);
}

/* beta = (rho' / rho) (alpha / omega) */
PORTABLE void bicgstab_set_beta(recurrence *k, scalar rho, double norm) {
    scalar beta = scalar_times(scalar_over(rho, k->rho), scalar_over(k->alpha, k->omega));
    k->coefficients[BETA] = beta;
    k->coefficients[MINUS_BETA_OMEGA] = scalar_times(beta, k->coefficients[MINUS_OMEGA]);
    k->rho = rho;
    bool sound = scalar_exceeds(rho, k->negligible * k->shadow_norm * norm);
    if (k->stop == RUNNING && !(sound && scalar_exceeds(beta, 0)))
        recurrence_stop(k, BROKE_DOWN);
}

/* beta = rho' / rho, and zero on the first iteration, when rho is still zero. */
PORTABLE void cg_set_beta(recurrence *k, scalar rho) {
    if (scalar_size(k->rho) > 0)
        k->coefficients[BETA] = scalar_over(rho, k->rho);
    k->rho = rho;
    if (!scalar_exceeds(rho, 0))
        recurrence_stop(k, BROKE_DOWN);
}

PORTABLE void sums_add(sums *total, sums s) {
    total->dot.re += s.dot.re, total->dot.im += s.dot.im, total->square += s.square;
}

PORTABLE void recurrence_advance(recurrence *k, event what, sums s) {
    double norm = sqrt(s.square);
    switch (what) {
    case NO_EVENT:
    case GMRES_RESIDUAL:
    case GMRES_FIRST_PASS:
    case GMRES_SECOND_PASS:
        break;
    case SHADOW_CHOSEN: /* y = shadow, partner = r */
        k->shadow_norm = norm;
        k->rho.re = s.dot.re, k->rho.im = -s.dot.im;
        break;
    case BICGSTAB_FIRST_PRODUCT: /* y = v, partner = shadow */
        recurrence_set_alpha(k, s.dot, k->negligible * k->shadow_norm * norm);
        break;
    case BICGSTAB_HALF_RESIDUAL: /* y = s */
        recurrence_set_omega(k, k->coefficients[ZERO]);
        k->skip_second = norm <= k->target ? CONVERGED : RUNNING;
        break;
    case BICGSTAB_SECOND_PRODUCT: { /* y = t, partner = s */
        scalar omega = {s.dot.re / s.square, -s.dot.im / s.square};
        recurrence_set_omega(k, omega);
        break;
    }
    case BICGSTAB_RESIDUAL: /* y = r, partner = shadow */
        recurrence_end_iteration(k, norm);
        bicgstab_set_beta(k, s.dot, norm);
        break;
    case CG_PRECONDITIONED: /* y = r, partner = z */
        cg_set_beta(k, s.dot);
        break;
    case CG_PRODUCT: /* y = A p, partner = p */
        k->owes_update = false;
        recurrence_set_alpha(k, s.dot, 0);
        break;
    case CG_RESIDUAL:                /* y = r */
    case CG_RESIDUAL_PRECONDITIONED: /* and partner = z */
        k->owes_update = true;
        recurrence_end_iteration(k, norm);
        if (what == CG_RESIDUAL_PRECONDITIONED && k->stop == RUNNING)
            cg_set_beta(k, s.dot);
        break;
    case EARLY_SHARE:
        sums_add(&k->early_share, s);
        break;
    case LATE_SHARE:
        sums_add(&k->late_share, s);
        break;
    }
}

/* The norm of a residual only decides whether to stop, so it can wait for the next sum. */
PORTABLE bool can_wait(event what) {
    return what == BICGSTAB_HALF_RESIDUAL || what == CG_RESIDUAL;
}

/* Advances by the sums of all ranks: those of an event that has waited, and then of the latest. */
PORTABLE void recurrence_settle(recurrence *k, event early, sums of_early, event late,
                                sums of_late) {
    sums none = {{0, 0}, 0};
    k->early_share = k->late_share = none;
    if (k->stop == RUNNING)
        recurrence_advance(k, early, of_early);
    if ((late == BICGSTAB_SECOND_PRODUCT ? k->skip_second : k->stop) == RUNNING)
        recurrence_advance(k, late, of_late);
}

#endif
