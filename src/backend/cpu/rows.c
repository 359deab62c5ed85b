/* Arithmetic on a matrix as it is kept, row by row. */
#include "cpu.h"
#include "inner.h"
#include "packs.h"

typedef struct rows_job {
    csr a;
    merge merge;
    scalar alpha, beta;
    const void *x;
    void *y;
} rows_job;

#define KERNELS "rows.inc"
#include "each_type.h"

axeb_status cpu_merge_values(queue *q, const csr *a, const merge *m, const void *from, void *to) {
    rows_job job = {.merge = *m, .x = from, .y = to};
    team_share(q, a->nnz, a->nnz, FOR_TYPE(a->type, merge_values), &job);
    return AXEB_OK;
}

axeb_status cpu_multiply(queue *q, const csr *a, scalar alpha, const void *x, scalar beta,
                         void *y) {
    rows_job job = {.a = *a, .alpha = alpha, .beta = beta, .x = x, .y = y};
    team_share(q, a->rows, a->nnz, FOR_TYPE(a->type, multiply), &job);
    return AXEB_OK;
}

axeb_status cpu_residual(queue *q, const csr *a, const void *b, const void *x, void *r) {
    team_share(q, a->rows, a->nnz, loops_for(q, a->type).residual, &(residual_job){*a, b, x, r});
    return AXEB_OK;
}

axeb_status cpu_invert_diagonal(queue *q, const csr *a, void *d, value_faults *faults) {
    rows_job job = {.a = *a, .y = d};
    *faults = value_faults_in(team_share(q, a->rows, a->rows, FOR_TYPE(a->type, invert), &job));
    return AXEB_OK;
}
