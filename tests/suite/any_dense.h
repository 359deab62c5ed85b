/* Dense problems drawn by chance, and what a checked solve must make of them. */
#ifndef AXEB_TEST_ANY_DENSE_H
#define AXEB_TEST_ANY_DENSE_H

#include "chance.h"
#include "qr_suite.h"

typedef struct dense_specimen {
    dense a;
    /* But for a power of two. Its factors neither overflow nor underflow, unless they grow. */
    dense core;
    int exponent;       /* that power */
    bool lacks_rank;    /* exactly, by the way that it was made */
    bool may_grow;      /* under partial pivoting */
    bool needs_no_swap; /* its diagonal dominates */
    double condition;   /* roughly: that of R in LAPACK's QR */
} dense_specimen;

dense_specimen any_dense(int64_t rows, int64_t cols);
/* Right-hand sides for op(A). Some lie in its range, and a few are zero or of extreme size. */
dense any_sides(dense_specimen s, axeb_op op);
/* One that a least-squares problem takes. */
axeb_op any_adjoint_or_not(void);

layout any_layout(void);
/* Sets the width of panels, the threads, and the ring that host arrays take to a GPU. */
void any_dense_options(void);
/* Sets options for a square system. Returns whether they leave pivoting on. */
bool any_lu_options(void);

/* Whether it is well conditioned, and far from the ends of the range. */
bool is_plain(dense_specimen s, dense b);
const char *flaw_in_any_minimizer(dense x, dense a, dense b);
/* A claim of success is true, and a failure has a cause in the problem. */
const char *flaw_in_outcome(checked c, axeb_op op, dense_specimen s, dense b, bool pivots);

/* The status and `info` tell of the first zero on U's diagonal, and the factors are right. */
void check_any_factors(factors f, dense a);

#endif
