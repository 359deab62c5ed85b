/* Products of FP16 matrices, by cuBLASLt. */
#include <cublasLt.h>

#include "blas.h"

enum { HALVES_ALIGNMENT = 128 };

typedef struct description {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a, b, c;
    cublasLtMatmulPreferenceOpaque_t wishes;
} description;

static cublasStatus_t lay_out(const blas_halves *lt, cublasLtMatrixLayoutOpaque_t *layout,
                              cudaDataType type, view a) {
    return lt->init_layout(layout, sizeof *layout, type, (uint64_t)a.rows, (uint64_t)a.cols,
                           a.stride);
}

/* The largest power of two, up to 256, that divides the address of each column. */
static uint32_t alignment_of(view c) {
    uintptr_t bits = (uintptr_t)c.values | (uintptr_t)c.stride * sizeof(float) | 256;
    return (uint32_t)(bits & -bits);
}

static bool promise(const blas_halves *lt, description *d,
                    cublasLtMatmulPreferenceAttributes_t which, uint32_t alignment) {
    return !lt->set_wish(&d->wishes, which, &alignment, sizeof alignment);
}

static bool describe(const blas_halves *lt, const gpu *g, view c, view a, view b, description *d) {
    const uint64_t room = SCRATCH_BYTES;
    return !lt->init_product(&d->product, sizeof d->product, CUBLAS_COMPUTE_32F, CUDA_R_32F) &&
           !lt->set_product(&d->product, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, &g->multiprocessors,
                            sizeof(int)) &&
           !lay_out(lt, &d->a, CUDA_R_16F, a) && !lay_out(lt, &d->b, CUDA_R_16F, b) &&
           !lay_out(lt, &d->c, CUDA_R_32F, c) && !lt->init_wishes(&d->wishes, sizeof d->wishes) &&
           !lt->set_wish(&d->wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room,
                         sizeof room) &&
           promise(lt, d, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, HALVES_ALIGNMENT) &&
           promise(lt, d, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, HALVES_ALIGNMENT) &&
           promise(lt, d, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(c)) &&
           promise(lt, d, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of(c));
}

/* Larger clusters would leave out a tenth of a partition's multiprocessors. */
static void prefer_pairs(const blas_halves *lt, cublasLtHandle_t handle, description *d,
                         cublasLtMatmulAlgo_t *way) {
    const uint16_t pair = CUBLASLT_CLUSTER_SHAPE_1x2x1;
    cublasLtMatmulAlgo_t paired = *way;
    cublasLtMatmulHeuristicResult_t checked;
    if (!lt->set_way(&paired, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, &pair, sizeof pair) &&
        !lt->check_way(handle, &d->product, &d->a, &d->b, &d->c, &d->c, &paired, &checked) &&
        checked.workspaceSize <= SCRATCH_BYTES)
        *way = paired;
}

static bool transpose_factors(const blas_halves *lt, description *d) {
    const int32_t op = CUBLAS_OP_T;
    return !lt->set_product(&d->product, CUBLASLT_MATMUL_DESC_TRANSA, &op, sizeof op) &&
           !lt->set_product(&d->product, CUBLASLT_MATMUL_DESC_TRANSB, &op, sizeof op);
}

axeb_status blas_add_halves(queue *q, multiplicand target, float alpha, view left, view right) {
    bool plain = target.op == AXEB_PLAIN;
    view c = target.a, a = plain ? left : right, b = plain ? right : left;
    if (view_is_empty(c))
        return AXEB_OK;
    const blas *library = tools_of(q)->blas;
    const blas_halves *lt = &library->halves;
    cublasLtHandle_t handle = (cublasLtHandle_t)library->handle;
    const float one = 1;
    description d;
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    if (describe(lt, gpu_of(q), c, a, b, &d) && (plain || transpose_factors(lt, &d)))
        TRY(blas_check(q, lt->find_ways(handle, &d.product, &d.a, &d.b, &d.c, &d.c, &d.wishes, 1,
                                        &best, &found)));
    if (found == 0)
        return blas_check(q, CUBLAS_STATUS_NOT_SUPPORTED);
    if (gpu_of(q)->is_confined)
        prefer_pairs(lt, handle, &d, &best.algo);
    return blas_check(q, lt->multiply(handle, &d.product, &alpha, a.values, &d.a, b.values, &d.b,
                                      &one, c.values, &d.c, c.values, &d.c, &best.algo,
                                      tools_of(q)->scratch, SCRATCH_BYTES, stream_of(q)));
}
