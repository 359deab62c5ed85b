/* What the parts of the cuSOLVER module share. */
#ifndef BENCH_CUSOLVER_LIBRARY_H
#define BENCH_CUSOLVER_LIBRARY_H

#include "common/dense.h"
#include "peers/nvidia.h"

#include <cusolverDn.h>

extern cusolverDnHandle_t solver;
extern cusolverDnParams_t default_params, getrf_alg_1_params;

extern const struct lu_contender cusolver_lu;
extern const struct qr_peer cusolver_qr;
extern const struct gesv_peer cusolver_gesv;

outcome solver_outcome(cusolverStatus_t status, const char *call);
#define SOLVER(call) TRY(solver_outcome((call), #call))

cudaDataType type_of(axeb_dense a);

/* The workspace of one routine. One that cannot be had leaves the case to the other routines. */
typedef struct workspace {
    outcome prepared;
    void *on_gpu, *on_host;
    size_t gpu_bytes, host_bytes;
} workspace;

/* Once the sizes are set. */
outcome workspace_allocate(workspace *w);
void workspace_free(workspace *w);

#endif
