/* Holding a matrix in single precision without losing a bit, as integer weights allow. */
#ifndef AXEB_CPU_NARROWING_H
#define AXEB_CPU_NARROWING_H

#include "team.h"

/* A = unit single(A / unit) + diag(rests) */
typedef struct narrowing {
    double unit; /* a power of two, so the scale of A does not matter; 0 if A cannot be so held */
    void *rests; /* in A's type; NULL if all are zero */
} narrowing;

/* `a` is in double precision. */
axeb_status find_narrowing(queue *q, arena *owner, const csr *a, narrowing *found);

#endif
