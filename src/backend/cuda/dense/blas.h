/* The calls of cuBLAS that axeb makes. */
#ifndef AXEB_GPU_BLAS_H
#define AXEB_GPU_BLAS_H

#include <cublasLt.h>
#include <cublas_v2.h>

#include "dense.h"

enum { TYPES = 4 };

typedef cublasStatus_t gemm(cublasHandle_t, cublasOperation_t, cublasOperation_t, int64_t, int64_t,
                            int64_t, const void *, const void *, int64_t, const void *, int64_t,
                            const void *, void *, int64_t);

/* The second has a result apart, which may be in the operand's place. */
typedef cublasStatus_t trsm(cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t,
                            cublasDiagType_t, int64_t, int64_t, const void *, const void *, int64_t,
                            void *, int64_t);
typedef cublasStatus_t trmm(cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t,
                            cublasDiagType_t, int64_t, int64_t, const void *, const void *, int64_t,
                            const void *, int64_t, void *, int64_t);

/* Of cuBLASLt, which comes with cuBLAS and takes its handles. */
typedef struct blas_halves {
    __typeof__(cublasLtMatmulDescInit_internal) *init_product;
    __typeof__(cublasLtMatmulDescSetAttribute) *set_product;
    __typeof__(cublasLtMatrixLayoutInit_internal) *init_layout;
    __typeof__(cublasLtMatmulPreferenceInit_internal) *init_wishes;
    __typeof__(cublasLtMatmulPreferenceSetAttribute) *set_wish;
    __typeof__(cublasLtMatmulAlgoGetHeuristic) *find_ways;
    __typeof__(cublasLtMatmulAlgoConfigSetAttribute) *set_way;
    __typeof__(cublasLtMatmulAlgoCheck) *check_way;
    __typeof__(cublasLtMatmul) *multiply;
} blas_halves;

/* Results repeat only if each stream has a handle of its own. */
typedef struct blas {
    cublasHandle_t handle;
    cudaStream_t stream;
    cublasStatus_t (*create)(cublasHandle_t *), (*destroy)(cublasHandle_t);
    cublasStatus_t (*set_stream)(cublasHandle_t, cudaStream_t);
    const char *(*describe)(cublasStatus_t);
    gemm *gemm[TYPES];
    trsm *trsm[TYPES];
    trmm *trmm[TYPES];
    blas_halves halves;
} blas;

/* Turns a result of the queue's cuBLAS into a status and a message. */
axeb_status blas_check(const queue *q, cublasStatus_t status);

#endif
