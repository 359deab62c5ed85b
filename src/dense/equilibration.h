/* Powers of two R and C that make the rows of R A C alike in size, with a largest entry near 1 in
 * each column. They round nothing, and bring A into the range of single and half precision. */
#ifndef AXEB_EQUILIBRATION_H
#define AXEB_EQUILIBRATION_H

#include "operand.h"

/* Of the rows, or of the columns. */
typedef struct line_scales {
    double *scales, *inverses; /* in the queue's memory */
    double *host;
    line_measure *lines;
    double norm, scaled_norm; /* the largest sum of a line's moduli, in A and in R A C */
} line_scales;

typedef struct equilibration {
    queue *queue;
    line_scales rows, cols;
    double frobenius_norm;
    bool is_even; /* R is a multiple of the identity, and so is C */
} equilibration;

/* Takes room, and tells how much that is. */
axeb_status equilibration_init(equilibration *e, workspace *w, int64_t order);
double equilibration_bytes(int64_t order);

/* Fails with AXEB_OVERFLOW if a line is zero, not finite, or at the ends of the range. */
axeb_status equilibration_find(equilibration *e, operand *a);

/* The rows of op(A), and its columns. */
static inline const line_scales *equations_of(const equilibration *e, axeb_op op) {
    return op == AXEB_PLAIN ? &e->rows : &e->cols;
}

static inline const line_scales *unknowns_of(const equilibration *e, axeb_op op) {
    return op == AXEB_PLAIN ? &e->cols : &e->rows;
}

#endif
