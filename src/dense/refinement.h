/* Corrects a solution by its residual until each column's backward error is at rounding level or
 * stops falling, and keeps the best of each column. */
#ifndef AXEB_REFINEMENT_H
#define AXEB_REFINEMENT_H

#include "workspace.h"

/* Of one column of the best iterate, in 2-norms. */
typedef struct column_errors {
    double b_norm, residual, backward;
    bool was_finite; /* some iterate and its residual were */

    /* It misses a further test of the solver's. A correction may say so of the latest iterate. */
    bool falls_short, latest_falls_short;
} column_errors;

typedef struct refinement {
    queue *queue;
    double aim;
    view best; /* always finite: it starts as zero */
    column_errors *columns;
    int64_t corrections;
    bool was_stopped; /* by the watcher, once there was an iterate */

    view latest;
    double *residuals, *errors; /* of its columns; an error is NaN if they are not finite */
} refinement;

/* Improves `latest`, and sets `residuals` and `errors`. */
typedef axeb_status correction(void *solver);

/* Takes room for the columns of `x` or fewer, and tells how much that is. */
axeb_status refinement_init(refinement *r, workspace *w, view x, double aim);
double refinement_bytes(view x);

/* For so many columns, from X = 0, whose `residuals` the caller has set. */
axeb_status refinement_run(refinement *r, int64_t columns, correction *correct, void *solver);

/* The largest of each over the columns of the best iterate. */
void refinement_worst(const refinement *r, double *relative_residual, double *error);

/* residual / (a x + b), for norms of any size. It is NaN unless the residual is finite. */
double backward_error(double residual, double a, double x, double b);

/* The backward error that refinement aims for. */
static inline double rounding_level(view a) {
    return sqrt((double)larger(a.rows, a.cols)) * type_epsilon(a.type);
}

/* LAPACK's dsgesv wants this to be at most 1. The norms are infinity norms, and its epsilon is half
 * of ours. */
static inline double excess_in_dsgesv(view like, double residual, double a, double x) {
    return 2 * backward_error(residual, a, x, 0) / sqrt((double)like.rows) /
           type_epsilon(like.type);
}

#endif
