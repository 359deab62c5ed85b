/* The GPU peer of the dense suites: cuSOLVER, and cuBLAS. */
#include "library.h"

#include "common/peer.h"

#include <stdio.h>
#include <stdlib.h>

static cublasHandle_t blas;
cusolverDnHandle_t solver;
cusolverDnParams_t default_params, getrf_alg_1_params;

outcome solver_outcome(cusolverStatus_t status, const char *call) {
    if (status == CUSOLVER_STATUS_SUCCESS)
        return DONE;
    if (status == CUSOLVER_STATUS_NOT_SUPPORTED)
        return UNSUPPORTED;
    char cause[32];
    snprintf(cause, sizeof cause, "cuSOLVER status %d", (int)status);
    return failure(call, cause);
}

cudaDataType type_of(axeb_dense a) {
    if (is_complex(a.type))
        return is_single(a.type) ? CUDA_C_32F : CUDA_C_64F;
    return is_single(a.type) ? CUDA_R_32F : CUDA_R_64F;
}

outcome workspace_allocate(workspace *w) {
    w->on_host = allocate(w->host_bytes);
    return gpu_allocate(&w->on_gpu, w->gpu_bytes);
}

void workspace_free(workspace *w) {
    gpu_free(w->on_gpu);
    free(w->on_host);
    *w = (workspace){0};
}

/* These compute types allow no reduced precision in a new handle's math mode. */
static outcome add_product(int sign, cublasOperation_t op, axeb_dense a, axeb_dense b,
                           axeb_dense c) {
    int m = (int)c.rows, n = (int)c.cols, k = (int)b.rows;
    BLAS(cublasGemmEx(
        blas, op, CUBLAS_OP_N, m, n, k, signed_one(a.type, sign), a.values, type_of(a), (int)a.rows,
        b.values, type_of(b), k, signed_one(a.type, 1), c.values, type_of(c), m,
        is_single(a.type) ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT));
    return DONE;
}

static outcome subtract_product(axeb_dense a, axeb_dense b, axeb_dense c) {
    return add_product(-1, CUBLAS_OP_N, a, b, c);
}

static outcome add_adjoint_product(axeb_dense a, axeb_dense b, axeb_dense c) {
    return add_product(1, is_complex(a.type) ? CUBLAS_OP_C : CUBLAS_OP_T, a, b, c);
}

static outcome subtract_half_product(axeb_dense a, axeb_dense b, axeb_dense c) {
    int m = (int)c.rows, n = (int)c.cols, k = 2 * (int)b.rows;
    BLAS(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, signed_one(c.type, -1), a.values,
                      CUDA_R_16F, k, b.values, CUDA_R_16F, k, signed_one(c.type, 1), c.values,
                      CUDA_R_32F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    return DONE;
}

static outcome norm(axeb_dense a, double *result) {
    int64_t reals = (int64_t)dense_reals(a);
    float single = 0;
    if (!is_single(a.type))
        return blas_outcome(cublasDnrm2_64(blas, reals, a.values, 1, result), "cublasDnrm2");
    BLAS(cublasSnrm2_64(blas, reals, a.values, 1, &single));
    *result = single;
    return DONE;
}

static outcome open_libraries(int ordinal) {
    CUDA(cudaSetDevice(ordinal));
    BLAS(cublasCreate(&blas));
    SOLVER(cusolverDnCreate(&solver));
    SOLVER(cusolverDnCreateParams(&default_params));
    SOLVER(cusolverDnCreateParams(&getrf_alg_1_params));
    SOLVER(cusolverDnSetAdvOptions(getrf_alg_1_params, CUSOLVERDN_GETRF, CUSOLVER_ALG_1));
    return DONE;
}

static int start(const device *d) {
    return open_libraries(d->ordinal) == DONE ? 1 : 0;
}

static void stop(void) {
    solver_outcome(cusolverDnDestroyParams(default_params), "cusolverDnDestroyParams");
    solver_outcome(cusolverDnDestroyParams(getrf_alg_1_params), "cusolverDnDestroyParams");
    solver_outcome(cusolverDnDestroy(solver), "cusolverDnDestroy");
    blas_outcome(cublasDestroy(blas), "cublasDestroy");
}

const peer axeb_bench_peer = {"cuSOLVER",
                              start,
                              stop,
                              .lu = &cusolver_lu,
                              .qr = &cusolver_qr,
                              .gesv = &cusolver_gesv,
                              .subtract_product = subtract_product,
                              .add_adjoint_product = add_adjoint_product,
                              .norm = norm,
                              .subtract_half_product = subtract_half_product};
