/* One right-hand side and the best answer so far. Only a residual that is recomputed from the
 * caller's A and b can make an answer the best. */
#ifndef AXEB_ATTEMPT_H
#define AXEB_ATTEMPT_H

#include "cycle.h"

/* The vectors are in the caller's order, and `residual` is that of `best`. */
typedef struct attempt {
    const matrix *a;
    partners *partners;
    history *history;
    void *b, *best, *candidate, *residual;
    int64_t limit, iterations, cycles;
    int fruitless; /* candidates in a row that gained less than a tenth */
    double b_norm, target;
    double norm, x_norm; /* of the residual, and of the best answer */
} attempt;

/* Over all ranks. */
axeb_status whole_norm(const matrix *a, partners *p, int64_t length, const void *x, double *norm);

/* Takes in b and the guess, which may be NULL, and sets the limit and the target. */
axeb_status attempt_begin(attempt *t, const options *o, const void *b, const void *guess);

/* Makes `residual` that of the guess once more, and spoils the candidate. */
axeb_status attempt_recall_guess(const attempt *t, const void *guess);

/* Adds a correction to the best answer, which is thus rounded only once, and keeps the sum if it
 * is finite and its residual is smaller. Element k of the correction belongs to row order[k]. */
axeb_status attempt_correct(attempt *t, const int32_t *order, const void *correction);

/* The size of what rounding the best answer's elements does to its residual. */
axeb_status attempt_noise(const attempt *t, double *noise);

/* Fails if b is so small that underflow could hide a residual above the target. */
axeb_status attempt_require_range(const attempt *t);

/* |b - Ax| / (|A|_F |x| + |b|) */
static inline double attempt_backward_error(const attempt *t, double matrix_norm) {
    return t->norm == 0 ? 0 : t->norm / (matrix_norm * t->x_norm + t->b_norm);
}

static inline double attempt_relative_residual(const attempt *t) {
    return t->norm == 0 ? 0 : t->norm / t->history->reference;
}

/* Fails with "WHO WHAT after N iterations, at a relative residual of ...; ADVICE". */
axeb_status attempt_give_up(const attempt *t, axeb_status status, const char *who, const char *what,
                            const char *advice);

#endif
