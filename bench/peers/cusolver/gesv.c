/* A whole solve by cuSOLVER: getrf and getrs, or its refinement solver. */
#include "library.h"
#include "refine/peer.h"

enum { GETRF, GETRF_ALG_1, IRS_FP32, IRS_TF32, IRS_FP16, WAYS, PLAIN_WAYS = IRS_FP32 };

static const struct {
    cusolverPrecType_t for_real, for_complex;
    cusolverIRSRefinement_t refinement;
} recipes[WAYS] = {[IRS_FP32] = {CUSOLVER_R_32F, CUSOLVER_C_32F, CUSOLVER_IRS_REFINE_CLASSICAL},
                   [IRS_TF32] = {CUSOLVER_R_TF32, CUSOLVER_C_TF32, CUSOLVER_IRS_REFINE_GMRES},
                   [IRS_FP16] = {CUSOLVER_R_16F, CUSOLVER_C_16F, CUSOLVER_IRS_REFINE_GMRES}};

/* cuSOLVER wants new `infos` for each call, and b apart from x. */
static struct irs {
    cusolverDnIRSParams_t params;
    cusolverDnIRSInfos_t infos;
    workspace work;
    void *b;
} irs;

static outcome open_way(const lu_task *task, int way) {
    if (way < PLAIN_WAYS)
        return cusolver_lu.open(task);
    bool is_real = !is_complex(task->lu.type);
    SOLVER(cusolverDnIRSParamsCreate(&irs.params));
    SOLVER(cusolverDnIRSInfosCreate(&irs.infos));
    SOLVER(cusolverDnIRSParamsSetSolverPrecisions(
        irs.params, is_real ? CUSOLVER_R_64F : CUSOLVER_C_64F,
        is_real ? recipes[way].for_real : recipes[way].for_complex));
    SOLVER(cusolverDnIRSParamsSetRefinementSolver(irs.params, recipes[way].refinement));
    SOLVER(cusolverDnIRSXgesv_bufferSize(solver, irs.params, (int)task->lu.rows, 1,
                                         &irs.work.gpu_bytes));
    TRY(workspace_allocate(&irs.work));
    TRY(gpu_allocate(&irs.b, dense_bytes(task->x)));
    CUDA(cudaMemcpy(irs.b, task->x.values, dense_bytes(task->x), cudaMemcpyDeviceToDevice));
    return DONE;
}

static outcome solve(const lu_task *task, int way, double *iterations) {
    if (way < PLAIN_WAYS) {
        TRY(cusolver_lu.factor(task, way));
        return cusolver_lu.solve(task);
    }
    int n = (int)task->lu.rows, steps = 0;
    SOLVER(cusolverDnIRSXgesv(solver, irs.params, irs.infos, n, 1, task->lu.values, n, irs.b, n,
                              task->x.values, n, irs.work.on_gpu, irs.work.gpu_bytes, &steps,
                              task->info));
    *iterations = steps;
    return DONE;
}

static void close_way(void) {
    cusolver_lu.close();
    if (irs.infos)
        solver_outcome(cusolverDnIRSInfosDestroy(irs.infos), "cusolverDnIRSInfosDestroy");
    if (irs.params)
        solver_outcome(cusolverDnIRSParamsDestroy(irs.params), "cusolverDnIRSParamsDestroy");
    workspace_free(&irs.work);
    gpu_free(irs.b);
    irs = (struct irs){0};
}

/* At order 49152, IRSXgesv makes an illegal access, which would end the whole run. */
const gesv_peer cusolver_gesv = {open_way,
                                 solve,
                                 close_way,
                                 WAYS,
                                 PLAIN_WAYS,
                                 {"getrf", "getrf:ALG_1", "IRS:FP32", "IRS:TF32", "IRS:FP16"},
                                 .most_refined_entries = INT32_MAX};
