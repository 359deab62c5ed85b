/* The square matrix of a checked solve, with its factors, on one device or on a grid. The vectors
 * that it takes are whole, in the queue's memory, and on a grid the same on every rank. */
#ifndef AXEB_OPERAND_H
#define AXEB_OPERAND_H

#include "gauge.h"
#include "guard.h"
#include "stopwatch.h"

typedef struct operand operand;

struct operand {
    const struct operand_entries *entries;
    view shape; /* without values */
    const struct ruling *ruling;
    int64_t wide_columns; /* as in lu_plan */
    loan room;            /* for lu_settings */

    /* Each is 0 until a solve has found it. The pairs are of A and of its transposes. */
    double frobenius_norm, infinity_norms[2], conditions[2];
};

typedef struct operand_entries {
    /* The first copies A, and refuses an A or a B that is not finite. Both wait. Factors in single
     * precision of a double A take a scaled copy, of an A that is known to be finite. */
    axeb_status (*admit)(operand *a, scaling by);
    axeb_status (*factor)(operand *a, stopwatch *profile);

    /* b = op(A)^-1 b; unless `swapping`, with P A for A. b is of the factors' type, or has up to
     * `wide_columns` of A's. */
    axeb_status (*solve)(operand *a, axeb_op op, bool swapping, view b);
    /* r -= op(A) x */
    axeb_status (*subtract_product)(operand *a, axeb_op op, view x, view r);

    /* These have host results, as in gauge.h. No norm is AXEB_NORM_MAX. */
    axeb_status (*norm)(operand *a, axeb_norm norm, double *result);
    axeb_status (*lengths)(operand *a, bool by_rows, double *lengths);
    /* As gauge_weighted() would, though the places may be left out. */
    axeb_status (*measure)(operand *a, bool by_rows, const double *weights, line_measure *lines);
    /* The largest modulus in column j of A, or of its factors. */
    axeb_status (*largest)(operand *a, bool of_factors, int64_t j, double *result);
} operand_entries;

/* ---- On one device ---- */

typedef struct whole_operand {
    struct operand operand;
    queue *queue;
    view a, b, lu;
    int64_t block;
    struct guard guard;
    struct gauge gauge;
} whole_operand;

typedef struct whole_task {
    view a, b;
    bool pivoting;
    bool narrow; /* the factors are in single precision */
    int64_t block;
} whole_task;

/* Takes room for the factors, and tells how much that is. */
axeb_status whole_operand_init(whole_operand *o, workspace *w, whole_task t);
double whole_operand_bytes(whole_task t);

/* Of factors that exist. It only solves, and without swapping. */
whole_operand whole_operand_of_factors(queue *q, view lu);

#endif
