/* CG and right-preconditioned BiCGStab on cuBLAS vectors. */
#ifndef BENCH_KRYLOV_H
#define BENCH_KRYLOV_H

#include "ilu.h"
#include "kernels.h"
#include "product.h"

typedef enum krylov_method { BICGSTAB, CG } krylov_method;

typedef struct krylov {
    cublasHandle_t blas;
    sparse_task *task;
    product *a;
    krylov_method method;
    ilu *m;            /* NULL for Jacobi, */
    void *reciprocals; /* which has these */
    coefficients *c;
    void *r, *r0, *p, *v, *t, *z;
    double target; /* for r.r */
    double deadline_ms;
} krylov;

/* Makes the workspace. Destroy the solver even if this fails. */
outcome krylov_create(krylov *s, cublasHandle_t blas, sparse_task *task, product *a,
                      krylov_method method, ilu *m);
void krylov_destroy(krylov *s);

/* Solves the task from a zero guess, until the true residual meets its tolerance. This
 * includes the set-up of Jacobi, but not that of the factors. */
outcome krylov_solve(krylov *s, double deadline_ms);

#endif
