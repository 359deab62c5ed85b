/* The CPU peer of the dense suites: OpenBLAS, with as many threads as axeb. */
#include "lu/contender.h"
#include "qr.h"
#include "refine/peer.h"

#include <math.h>
#include <stddef.h>

/* Fortran's interface passes everything by address, and then the length of each string. */
typedef void gemm(const char *op_a, const char *op_b, const int *m, const int *n, const int *k,
                  const void *alpha, const void *a, const int *lda, const void *b, const int *ldb,
                  const void *beta, void *c, const int *ldc, size_t, size_t);
typedef void getrf(const int *m, const int *n, void *a, const int *lda, int *pivots, int *info);
typedef void getrs(const char *op, const int *n, const int *columns, const void *a, const int *lda,
                   const int *pivots, void *b, const int *ldb, int *info, size_t);
typedef void gesv(const int *n, const int *columns, void *a, const int *lda, int *pivots, void *b,
                  const int *ldb, int *info);

gemm sgemm_, dgemm_, cgemm_, zgemm_;
getrf sgetrf_, dgetrf_, cgetrf_, zgetrf_;
getrs sgetrs_, dgetrs_, cgetrs_, zgetrs_;
gesv dgesv_, zgesv_;
float cblas_snrm2(int n, const float *x, int step);
double cblas_dnrm2(int n, const double *x, int step);
void openblas_set_num_threads(int threads);

static const struct {
    gemm *multiply;
    getrf *factor;
    getrs *solve;
} routines[] = {[AXEB_FLOAT] = {sgemm_, sgetrf_, sgetrs_},
                [AXEB_DOUBLE] = {dgemm_, dgetrf_, dgetrs_},
                [AXEB_COMPLEX_FLOAT] = {cgemm_, cgetrf_, cgetrs_},
                [AXEB_COMPLEX_DOUBLE] = {zgemm_, zgetrf_, zgetrs_}};

static outcome add_product(int sign, const char *op, axeb_dense a, axeb_dense b, axeb_dense c) {
    int m = (int)c.rows, n = (int)c.cols, k = (int)b.rows, lda = (int)a.rows;
    routines[a.type].multiply(op, "N", &m, &n, &k, signed_one(a.type, sign), a.values, &lda,
                              b.values, &k, signed_one(a.type, 1), c.values, &m, 1, 1);
    return DONE;
}

static outcome subtract_product(axeb_dense a, axeb_dense b, axeb_dense c) {
    return add_product(-1, "N", a, b, c);
}

static outcome add_adjoint_product(axeb_dense a, axeb_dense b, axeb_dense c) {
    return add_product(1, "C", a, b, c);
}

static outcome norm(axeb_dense a, double *result) {
    int reals = (int)a.rows << is_complex(a.type);
    *result = 0;
    for (int64_t j = 0; j < a.cols; j++) {
        const void *column = (char *)a.values + (size_t)(j * a.stride) * entry_bytes(a.type);
        *result = hypot(*result, is_single(a.type) ? cblas_snrm2(reals, column, 1)
                                                   : cblas_dnrm2(reals, column, 1));
    }
    return DONE;
}

static outcome factor(const lu_task *task, int setting) {
    (void)setting;
    int n = (int)task->lu.rows;
    routines[task->lu.type].factor(&n, &n, task->lu.values, &n, task->pivots.rows, task->info);
    return DONE;
}

static outcome solve(const lu_task *task) {
    int n = (int)task->lu.rows, columns = (int)task->x.cols;
    routines[task->lu.type].solve("N", &n, &columns, task->lu.values, &n, task->pivots.rows,
                                  task->x.values, &n, task->info, 1);
    return DONE;
}

static outcome factor_and_solve(const lu_task *task, int way, double *iterations) {
    (void)way;
    int n = (int)task->lu.rows, columns = (int)task->x.cols;
    (is_complex(task->lu.type) ? zgesv_ : dgesv_)(
        &n, &columns, task->lu.values, &n, task->pivots.rows, task->x.values, &n, task->info);
    *iterations = 0;
    return DONE;
}

/* OpenBLAS keeps its own workspace from call to call. */
static outcome open_nothing(const lu_task *task) {
    (void)task;
    return DONE;
}

static outcome open_way(const lu_task *task, int way) {
    (void)way;
    return open_nothing(task);
}

static void close_nothing(void) {}

static int start(const device *d) {
    openblas_set_num_threads(d->threads);
    return 1;
}

static const lu_contender lu = {open_nothing, factor, solve, close_nothing, .setting_count = 1};
static const gesv_peer whole = {open_way, factor_and_solve, close_nothing, 1, 1, {"gesv"}, 0};

const peer axeb_bench_peer = {"OpenBLAS",
                              start,
                              close_nothing,
                              .lu = &lu,
                              .qr = &openblas_qr,
                              .gesv = &whole,
                              .subtract_product = subtract_product,
                              .add_adjoint_product = add_adjoint_product,
                              .norm = norm};
