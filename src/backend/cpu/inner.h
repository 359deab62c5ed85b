/* The inner loops of an iteration, which are compiled once for each instruction set. */
#ifndef AXEB_CPU_INNER_H
#define AXEB_CPU_INNER_H

#include "narrowing.h"
#include "residual.h"
#include "slices.h"

/* An element of a vector step counts as a typical row of a matrix. The steps then go to threads at
 * about the size that products do, and each thread finds its part of a vector in its own cache. */
enum { ELEMENT_WORK = 8 };

/* Marks a function that is compiled anew for each of its constant arguments. With a sanitizer's
 * checks in every copy, that would take minutes. */
#ifdef __SANITIZE_ADDRESS__
#define SPECIALISED static __attribute__((noinline))
#else
#define SPECIALISED ALWAYS_INLINE
#endif

/* What a pass does with its result, beyond writing it. */
typedef enum sequel { NOTHING_MORE, SUMMED, SCALED_AND_SUMMED } sequel;

/* y = x + a u + b w, over elements. */
typedef struct combine_job {
    void *y;
    const void *x, *u, *w, *partner;
    scalar a, b;
    bool summed;
    const void *d; /* unless NULL, z = d y is the partner */
    void *z;
    void *to; /* unless NULL, to = from + b u comes first, and there is no w */
    const void *from;
} combine_job;

/* y = A x, over tiles. */
typedef struct product_job {
    const packing *a;
    narrowing narrowing;
    const halo *halos;    /* by tile, or NULL */
    const int32_t *tiles; /* NULL for 0, 1, ... */
    const void *x, *partner;
    void *y;
} product_job;

/* (I + T) x = D b, over tiles. A NULL D is the identity. */
typedef struct sweep_job {
    const packing *t;
    const void *d, *b;
    void *x;
} sweep_job;

/* r = b - A x, over rows. */
typedef struct residual_job {
    csr a;
    const void *b, *x;
    void *r;
} residual_job;

typedef struct inner_loops {
    kernel *combine, *multiply, *residual;
    tile_kernel *substitute;
} inner_loops;

inner_loops portable_loops(axeb_type type);
inner_loops avx2_loops(axeb_type type); /* x86-64 only */

/* The fastest that the queue's processor can run. */
inner_loops loops_for(const queue *q, axeb_type type);

#endif
