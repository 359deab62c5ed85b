/* The scalar side of GMRES. A period builds an orthonormal V and Z = M^-1 V with A Z = V H.
 * Rotations turn H into a triangle R, and the first residual into g, so that Z R^-1 g is the best
 * correction and g's next element is what it leaves. */
#ifndef AXEB_ARNOLDI_H
#define AXEB_ARNOLDI_H

#include "recurrence.h"

/* The rotation [conj(c) s; -s c] that ended a column, and that column's row of two vectors. */
typedef struct rotation {
    scalar c, g;
    scalar probe; /* solves R^H probe = d, where d has the lengths of R's columns */
    double s;
} rotation;

/* Arrays for a period of `restart` iterations. */
typedef struct arnoldi {
    int32_t restart;
    double epsilon;
    scalar *weights; /* V^H w and then w^H w, which arnoldi_advance() turns into multipliers */
    rotation *rotations;
    scalar *triangle; /* R, packed by columns */
} arnoldi;

PORTABLE int64_t triangle_size(int64_t columns) {
    return columns * (columns + 1) / 2;
}

PORTABLE scalar scalar_plus(scalar a, scalar b) {
    scalar sum = {a.re + b.re, a.im + b.im};
    return sum;
}

PORTABLE scalar scalar_conjugate(scalar a) {
    scalar conjugate = {a.re, -a.im};
    return conjugate;
}

PORTABLE double scalar_square(scalar a) {
    return a.re * a.re + a.im * a.im;
}

/* Applies the earlier rotations to column j, and returns its product with the probe. */
PORTABLE scalar arnoldi_rotate(const rotation *earlier, scalar *column, int32_t j) {
    scalar upper = column[0], product = {0, 0};
    for (int32_t i = 0; i < j; i++) {
        rotation r = earlier[i];
        scalar lower = column[i + 1];
        scalar settled =
            scalar_plus(scalar_times(scalar_conjugate(r.c), upper), scalar_scaled(lower, r.s));
        upper = scalar_plus(scalar_times(r.c, lower), scalar_scaled(upper, -r.s));
        product = scalar_plus(product, scalar_times(scalar_conjugate(settled), r.probe));
        column[i] = settled;
    }
    column[j] = upper;
    return product;
}

/* Adds to R the column of H whose last entry is `below`, unless R would then be singular to working
 * precision. The probe shows that, since each of d's signs is chosen to make it grow. */
PORTABLE bool arnoldi_add_column(arnoldi a, period *p, double below) {
    int32_t j = p->vectors - 1;
    scalar *column = a.triangle + triangle_size(j);
    scalar product = arnoldi_rotate(a.rotations, column, j), one = {1, 0};
    double size = sqrt(scalar_square(product));
    double diagonal = sqrt(scalar_square(column[j]) + below * below);
    double growth = (p->length + size) / diagonal;
    if (!(4 * a.epsilon * growth < 1))
        return false;

    rotation *r = &a.rotations[j];
    r->c = scalar_scaled(column[j], 1 / diagonal), r->s = below / diagonal;
    r->g = scalar_scaled(scalar_conjugate(r->c), p->left);
    r->probe = scalar_scaled(size > 0 ? scalar_scaled(product, -1 / size) : one, growth);
    column[j] = scalar_scaled(one, diagonal);
    p->left *= -r->s;
    p->vectors++;
    return true;
}

/* `exhausted` says that w lay in the span of V, so that there is no next vector. */
PORTABLE void arnoldi_end_iteration(arnoldi a, recurrence *k, double below, bool exhausted) {
    period *p = &k->period;
    p->factor = 1 / below;
    p->singular = !arnoldi_add_column(a, p, below);
    double norm = fabs(p->left);
    recurrence_count(k, norm);
    if (norm <= k->target)
        recurrence_stop(k, CONVERGED);
    else if (k->iteration >= k->limit)
        recurrence_stop(k, OUT_OF_ITERATIONS);
    else if (exhausted || p->singular || p->vectors > a.restart)
        recurrence_stop(k, PAUSED);
}

/* Books a pass of Gram-Schmidt, and returns the square of what it leaves of w. */
PORTABLE double arnoldi_take_dots(arnoldi a, period *p, bool again) {
    scalar *column = a.triangle + triangle_size(p->vectors - 1);
    double left = a.weights[p->vectors].re;
    for (int32_t i = 0; i < p->vectors; i++) {
        scalar dot = a.weights[i];
        column[i] = again ? scalar_plus(column[i], dot) : dot;
        a.weights[i] = scalar_scaled(dot, -1);
        left -= scalar_square(dot);
    }
    p->terms = p->vectors, p->factor = 1;
    return left;
}

/* Cancellation magnifies what V has already lost of its orthogonality. One pass will do as long as
 * that leaves half of the digits. */
PORTABLE void arnoldi_first_pass(arnoldi a, recurrence *k) {
    period *p = &k->period;
    double square = a.weights[p->vectors].re, left = arnoldi_take_dots(a, p, false);
    double loss = (p->loss + a.epsilon) * (square / left);
    bool will_do = left > 0 && loss * loss <= a.epsilon;
    p->length = sqrt(square);
    k->skip_second = will_do ? CONVERGED : RUNNING;
    if (will_do) {
        p->loss = loss;
        arnoldi_end_iteration(a, k, sqrt(left), false);
    }
}

PORTABLE void arnoldi_second_pass(arnoldi a, recurrence *k) {
    double square = a.weights[k->period.vectors].re, left = arnoldi_take_dots(a, &k->period, true);
    arnoldi_end_iteration(a, k, sqrt(fmax(left, 0.0)), !(left > square / 4));
}

/* Judges the iterate that the last period left in x[next], by its recomputed residual. */
PORTABLE void arnoldi_judge(recurrence *k, double norm) {
    const period *p = &k->period;
    const double least_gain = 2e-5; /* in an iteration; eight digits would take a million */
    bool gained = norm < p->first_norm * (1 - least_gain * p->terms);
    if (norm < p->first_norm)
        k->current = k->best = k->next, k->next = 1 - k->best;
    k->best_norm = fmin(norm, p->first_norm);
    if (k->stop != PAUSED)
        return;
    if (norm <= k->target)
        recurrence_stop(k, CONVERGED);
    else
        recurrence_stop(k, gained ? RUNNING : p->singular ? BROKE_DOWN : STALLED);
}

PORTABLE void arnoldi_begin_period(recurrence *k, double norm) {
    period *p = &k->period;
    if (p->first_norm > 0)
        arnoldi_judge(k, norm);
    p->first_norm = p->left = norm;
    p->vectors = 1, p->terms = 0, p->factor = 1 / norm, p->loss = 0;
}

PORTABLE void arnoldi_advance(arnoldi a, recurrence *k, event what) {
    if (what == GMRES_RESIDUAL)
        arnoldi_begin_period(k, sqrt(a.weights[0].re));
    else if (what == GMRES_FIRST_PASS)
        arnoldi_first_pass(a, k);
    else if (what == GMRES_SECOND_PASS)
        arnoldi_second_pass(a, k);
}

/* Ends a period with weights = R^-1 g. */
static inline void arnoldi_solve(arnoldi a, period *p) {
    p->terms = p->vectors - 1, p->factor = 1;
    for (int32_t j = 0; j < p->terms; j++)
        a.weights[j] = a.rotations[j].g;
    for (int32_t j = p->terms - 1; j >= 0; j--) {
        const scalar *column = a.triangle + triangle_size(j);
        a.weights[j] = scalar_scaled(a.weights[j], 1 / column[j].re);
        scalar minus = scalar_scaled(a.weights[j], -1);
        for (int32_t i = 0; i < j; i++)
            a.weights[i] = scalar_plus(a.weights[i], scalar_times(minus, column[i]));
    }
}

#endif
