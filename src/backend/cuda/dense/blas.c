/* cuBLAS. It is loaded on first use, so that sparse solves need nothing but a driver. */
#include "blas.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static axeb_status check(const queue *q, const blas *b, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return AXEB_OK;
    return FAIL(q->message,
                status == CUBLAS_STATUS_ALLOC_FAILED ? AXEB_OUT_OF_MEMORY : AXEB_DEVICE_ERROR,
                "cuBLAS failed: %s", b->describe(status));
}

axeb_status blas_check(const queue *q, cublasStatus_t status) {
    return check(q, tools_of(q)->blas, status);
}

static bool find(void *library, void *slot, const char *type, const char *routine) {
    char name[48];
    (void)snprintf(name, sizeof name, "cublas%s%s", type, routine);
    return find_function(library, slot, name);
}

static bool find_halves(void *library, blas_halves *h) {
    return find(library, (void *)&h->init_product, "Lt", "MatmulDescInit_internal") &&
           find(library, (void *)&h->set_product, "Lt", "MatmulDescSetAttribute") &&
           find(library, (void *)&h->init_layout, "Lt", "MatrixLayoutInit_internal") &&
           find(library, (void *)&h->init_wishes, "Lt", "MatmulPreferenceInit_internal") &&
           find(library, (void *)&h->set_wish, "Lt", "MatmulPreferenceSetAttribute") &&
           find(library, (void *)&h->find_ways, "Lt", "MatmulAlgoGetHeuristic") &&
           find(library, (void *)&h->set_way, "Lt", "MatmulAlgoConfigSetAttribute") &&
           find(library, (void *)&h->check_way, "Lt", "MatmulAlgoCheck") &&
           find(library, (void *)&h->multiply, "Lt", "Matmul");
}

/* The library stays loaded, as CUDA does. */
static bool load(blas *b) {
    static const char *const letters[TYPES] = {"S", "D", "C", "Z"};
    char name[32];
    (void)snprintf(name, sizeof name, "libcublas.so.%d", CUBLAS_VER_MAJOR);
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    bool found = find(library, (void *)&b->create, "", "Create_v2") &&
                 find(library, (void *)&b->destroy, "", "Destroy_v2") &&
                 find(library, (void *)&b->set_stream, "", "SetStream_v2") &&
                 find(library, (void *)&b->describe, "", "GetStatusString");
    for (int k = 0; k < TYPES && found; k++)
        found = find(library, (void *)&b->gemm[k], letters[k], "gemm_v2_64") &&
                find(library, (void *)&b->trsm[k], letters[k], "trsm_v2_64") &&
                find(library, (void *)&b->trmm[k], letters[k], "trmm_v2_64");
    return found && find_halves(library, &b->halves);
}

axeb_status blas_create(queue *q, blas **out) {
    blas *b = *out = calloc(1, sizeof *b);
    if (!b)
        return FAIL(q->message, AXEB_OUT_OF_MEMORY, "out of host memory");
    if (!load(b))
        return FAIL(q->message, AXEB_NO_DEVICE, "dense work on a GPU needs cuBLAS (%s)", dlerror());
    return check(q, b, b->create(&b->handle));
}

void blas_destroy(blas *b) {
    if (b && b->handle)
        (void)b->destroy(b->handle);
    free(b);
}

static axeb_status use_stream(const queue *q, blas *b) {
    if (b->stream == stream_of(q))
        return AXEB_OK;
    TRY(check(q, b, b->set_stream(b->handle, stream_of(q))));
    b->stream = stream_of(q);
    return AXEB_OK;
}

static cublasOperation_t operation(axeb_op op) {
    if (op == AXEB_PLAIN)
        return CUBLAS_OP_N;
    return op == AXEB_TRANSPOSE ? CUBLAS_OP_T : CUBLAS_OP_C;
}

/* -1, 0 or 1. A real type reads only the first half of a complex number. */
static const void *constant(axeb_type type, int value) {
    _Alignas(16) static const float singles[3][2] = {{-1, 0}, {0, 0}, {1, 0}};
    _Alignas(16) static const double doubles[3][2] = {{-1, 0}, {0, 0}, {1, 0}};
    return type_is_single(type) ? (const void *)singles[value + 1]
                                : (const void *)doubles[value + 1];
}

axeb_status blas_multiply(queue *q, view c, assignment how, multiplicand a, multiplicand b) {
    blas *library = tools_of(q)->blas;
    if (view_is_empty(b.a) || view_is_empty(c))
        return AXEB_OK;
    TRY(use_stream(q, library));
    return check(q, library,
                 library->gemm[c.type - AXEB_FLOAT](
                     library->handle, operation(a.op), operation(b.op), c.rows, c.cols,
                     b.op == AXEB_PLAIN ? b.a.rows : b.a.cols,
                     constant(c.type, how == BECOMES || how == GAINS ? 1 : -1), a.a.values,
                     a.a.stride, b.a.values, b.a.stride,
                     constant(c.type, how == GAINS || how == LOSES), c.values, c.stride));
}

axeb_status blas_subtract(queue *q, view l, view u, folded c) {
    multiplicand below = {view_rows(l, (span){c.upper.rows, l.rows}), AXEB_TRANSPOSE};
    TRY(blas_multiply(q, c.upper, LOSES, as_it_is(view_rows(l, (span){0, c.upper.rows})),
                      as_it_is(u)));
    return blas_multiply(q, c.lower, LOSES, (multiplicand){u, AXEB_TRANSPOSE}, below);
}

axeb_status blas_divide_by_upper(queue *q, view a, view u) {
    blas *library = tools_of(q)->blas;
    TRY(use_stream(q, library));
    return check(q, library,
                 library->trsm[a.type - AXEB_FLOAT](
                     library->handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                     CUBLAS_DIAG_NON_UNIT, a.rows, a.cols, constant(a.type, 1), u.values, u.stride,
                     a.values, a.stride));
}

axeb_status blas_multiply_by_upper(queue *q, view a, view u) {
    blas *library = tools_of(q)->blas;
    TRY(use_stream(q, library));
    return check(q, library,
                 library->trmm[a.type - AXEB_FLOAT](
                     library->handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                     CUBLAS_DIAG_NON_UNIT, a.rows, a.cols, constant(a.type, 1), u.values, u.stride,
                     a.values, a.stride, a.values, a.stride));
}
