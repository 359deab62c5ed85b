/* The residuals of a sparse solve as its watcher hears them, in memory of a fixed size. */
#ifndef CLI_CONVERGENCE_H
#define CLI_CONVERGENCE_H

#include <axeb/axeb.h>
#include <stdbool.h>

enum { MOST_POINTS = 4096, DRAWN_POINTS = 1200, MOST_CURVES = 8, MOST_ATTEMPTS = 32 };

typedef struct point {
    int64_t iteration;
    double residual;
    int attempt;
} point;

/* Of one right-hand side. A long one keeps the extremes of each stretch of `stride` iterations, and
 * the ends of each attempt. */
typedef struct curve {
    double tolerance;
    int64_t stride;
    int count;
    point points[MOST_POINTS];
} curve;

/* Attempts count from 0 through all the columns. A column starts with the last one's method. */
typedef struct attempt {
    const char *method, *precond;
    bool has_begun;
} attempt;

/* Starts as zeros. Of many columns, it keeps those that took the most iterations. */
typedef struct convergence {
    curve curves[MOST_CURVES + 1];
    attempt attempts[MOST_ATTEMPTS];
    int curve_count, attempt_count;
    int64_t columns; /* that have started */
    axeb_progress latest;
} convergence;

/* A listener, for a convergence. */
void convergence_note(void *record, const axeb_progress *p);

/* Leaves up to MOST_CURVES curves, each of 1 to DRAWN_POINTS points. */
void convergence_finish(convergence *v);

static inline int64_t last_iteration(const curve *k) {
    return k->points[k->count - 1].iteration;
}

#endif
