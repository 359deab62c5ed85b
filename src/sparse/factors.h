/* Triangles ready for solving: the incomplete factors of a matrix, or one of its own triangles. */
#ifndef AXEB_FACTORS_H
#define AXEB_FACTORS_H

#include "matrix.h"

typedef struct factors {
    const matrix *a;
    sweep_kind kind;
    int64_t precision; /* a PRECISION_* */
    sweeps *sweeps;    /* NULL if the diagonal has a gap that matters */
    bool loaded;       /* the latest values were usable */
    bool narrow;       /* they are stored in less than a's precision */
    axeb_pivot pivot;
    int64_t pivot_row; /* in the caller's numbering */

    /* These may be set after the analysis. */
    adjustment adjustment;
    const char *name, *advice; /* for messages: who met a zero pivot, and what to do about it */
} factors;

/* factors_free() follows, whatever the result. */
axeb_status factors_analyse(factors *f, const matrix *a, sweep_kind kind, int64_t precision);
void factors_free(factors *f);

/* Fails with a structural zero pivot if the diagonal has a gap that matters. */
axeb_status factors_require_diagonal(factors *f);

/* Takes up finished triangles, given on a's pattern. */
axeb_status factors_load(factors *f, const void *values);

/* Overwrites values on a's pattern with their ILU(0), and takes that up. */
axeb_status factors_eliminate(factors *f, void *values);

/* The failure of `who` at a pivot in `row`, which is counted from 0. */
axeb_status refuse_pivot(const matrix *a, const char *who, axeb_pivot pivot, int64_t row,
                         const char *advice);

static inline bool factors_are_single(const factors *f) {
    return f->narrow || type_is_single(f->a->csr.type);
}

/* "single" or "double", or "" until they are loaded. */
const char *factors_precision_name(const factors *f);

#endif
