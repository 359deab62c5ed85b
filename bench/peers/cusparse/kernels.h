/* The few steps of the GPU peer that cuBLAS lacks. Each launches one kernel. */
#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include <axeb/axeb.h>
#include <cuComplex.h>
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A method's scalars, in GPU memory. Real cuBLAS calls use the real parts, and the rest stays 0. */
typedef struct coefficients {
    cuDoubleComplex one;
    cuDoubleComplex r_r, r0_r, r0_v, t_r, t_t; /* dot products. CG has r.z in r0_r, p.v in r0_v. */
    cuDoubleComplex rho, alpha, beta, omega;
    cuDoubleComplex step, minus_step; /* the latest of alpha and omega */
} coefficients;

cudaError_t find_alpha(coefficients *c);
cudaError_t find_omega(coefficients *c);
cudaError_t find_beta(coefficients *c);
cudaError_t find_cg_beta(coefficients *c);

/* The reciprocals of A's diagonal, with 1 for an entry that is zero or missing. */
cudaError_t invert_diagonal(const axeb_csr *a, void *reciprocals);

/* z = reciprocals r, entry by entry. All are of A's type. */
cudaError_t apply_jacobi(const axeb_csr *a, const void *reciprocals, const void *r, void *z);

cudaError_t to_single(size_t reals, const double *from, float *to);
cudaError_t to_double(size_t reals, const float *from, double *to);

#ifdef __cplusplus
}
#endif

#endif
