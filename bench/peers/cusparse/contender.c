/* The GPU peer: cuSPARSE and cuBLAS, with FP64 factors and with FP32 ones. */
#include "common/peer.h"
#include "krylov.h"

#include <math.h>

/* Without levels csrilu02 works through the rows in order, which starves a large matrix. */
enum { MOST_ROWS_WITHOUT_LEVELS = 250000 };

/* Whether the drop-in's load finds its workspace ready, or makes it as axeb's does. */
enum { PREALLOCATED, ALLOCATING };

static struct {
    libraries libs;
    sparse_task *task;
    ilu_settings settings;
    product a;
    ilu m;
    krylov solver;
} self;

static void discard(void) {
    krylov_destroy(&self.solver);
    ilu_destroy(&self.m);
    product_destroy(&self.a);
}

static outcome create_factors(void) {
    TRY(ilu_create(&self.m, self.libs.sparse, &self.task->a, self.settings));
    return ilu_make_workspace(&self.m);
}

static outcome factor_in_place(void) {
    TRY(ilu_factor(&self.m));
    return ilu_analyse_triangles(&self.m);
}

static outcome set_up(void) {
    TRY(ilu_copy_values(&self.m));
    return factor_in_place();
}

/* The least of three times, the first of which loads kernels. */
static outcome time_policy(cusparseSolvePolicy_t policy, double *ms) {
    self.settings.policy = policy;
    *ms = INFINITY;
    for (int repetition = 0; repetition < 3; repetition++) {
        discard();
        TRY(create_factors());
        TRY(ilu_copy_values(&self.m));
        CUDA(cudaDeviceSynchronize());
        double start = now_ms();
        TRY(ilu_factor(&self.m));
        *ms = fmin(*ms, now_ms() - start);
    }
    return DONE;
}

static outcome open_with(sparse_task *task, bool single) {
    self.task = task;
    self.settings = (ilu_settings){single, CUSPARSE_SOLVE_POLICY_USE_LEVEL};
    if (task->a.rows > MOST_ROWS_WITHOUT_LEVELS)
        return DONE;
    double with_levels;
    double without;
    TRY(time_policy(CUSPARSE_SOLVE_POLICY_USE_LEVEL, &with_levels));
    TRY(time_policy(CUSPARSE_SOLVE_POLICY_NO_LEVEL, &without));
    if (with_levels < without)
        self.settings.policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
    return DONE;
}

static outcome open_double(sparse_task *task) {
    return open_with(task, false);
}

static outcome open_single(sparse_task *task) {
    return open_with(task, true);
}

static outcome prepare(sparse_phase phase) {
    discard();
    self.task->factor_precision = self.settings.single ? "single" : "double";
    if (phase != SPMV)
        TRY(create_factors());
    if (phase == SPMV || phase == TOTAL)
        TRY(product_create(&self.a, self.libs.sparse, self.task));
    switch (phase) {
    case SETUP:
        return DONE;
    case APPLY:
        return set_up();
    case SPMV:
        return product_analyse(&self.a);
    default:
        return krylov_create(&self.solver, self.libs.blas, self.task, &self.a, BICGSTAB, &self.m);
    }
}

static outcome solve(void) {
    double deadline_ms = self.task->is_warm_up ? INFINITY : now_ms() + self.task->useless_after_ms;
    TRY(product_analyse(&self.a));
    if (self.solver.m)
        TRY(set_up());
    return krylov_solve(&self.solver, deadline_ms);
}

static outcome run(sparse_phase phase) {
    switch (phase) {
    case SETUP:
        return set_up();
    case APPLY:
        return ilu_apply(&self.m, self.task->b, self.task->x);
    case SPMV:
        return product_run(&self.a, 1, self.task->b, 0, self.task->x);
    default:
        return solve();
    }
}

static outcome collect(sparse_phase phase) {
    return phase == SETUP ? run(APPLY) : DONE;
}

/* The FP32 values are there before the clock starts, as POT3D's are. */
static outcome prepare_dropin(sparse_phase phase) {
    if (phase == DROPIN_APPLY)
        return self.task->setting == PREALLOCATED ? prepare(APPLY) : UNSUPPORTED;
    discard();
    self.task->factor_precision = "single";
    TRY(ilu_create(&self.m, self.libs.sparse, &self.task->a, self.settings));
    TRY(ilu_copy_values(&self.m));
    return self.task->setting == PREALLOCATED ? ilu_make_workspace(&self.m) : DONE;
}

static outcome load(void) {
    if (self.task->setting == ALLOCATING)
        TRY(ilu_make_workspace(&self.m));
    return factor_in_place();
}

static outcome run_dropin(sparse_phase phase) {
    TRY(phase == DROPIN_LOAD ? load() : ilu_apply(&self.m, self.task->x, self.task->x));
    CUDA(cudaDeviceSynchronize());
    return DONE;
}

static outcome collect_dropin(sparse_phase phase) {
    return phase == DROPIN_LOAD ? run(APPLY) : DONE;
}

/* In the order in which they are tried. The first of each method is the surest to end soon. */
static const struct loop {
    const char *name;
    krylov_method method;
    enum { JACOBI, ILU_SINGLE, ILU_DOUBLE } precond;
} loops[MOST_VARIANTS] = {{"cg+jacobi", CG, JACOBI},
                          {"cg+ilu0:single", CG, ILU_SINGLE},
                          {"cg+ilu0:double", CG, ILU_DOUBLE},
                          {"bicgstab+ilu0:double", BICGSTAB, ILU_DOUBLE},
                          {"bicgstab+jacobi", BICGSTAB, JACOBI},
                          {"bicgstab+ilu0:single", BICGSTAB, ILU_SINGLE}};

/* CG is optimal in the space that BiCGStab searches, and makes fewer passes for each product. */
static int list_loops(const sparse_task *task, variant list[MOST_VARIANTS]) {
    int count = 0;
    for (int k = 0; k < COUNT(loops); k++)
        if (task->looks_definite || loops[k].method != CG)
            list[count++] = (variant){loops[k].name, k,
                                      .is_fallback = task->looks_definite && loops[k].method != CG};
    return count;
}

/* A zero pivot rules out only the loops that meet it again. */
static outcome open_auto(sparse_task *task) {
    outcome opened = open_single(task);
    return opened == ZERO_PIVOT ? DONE : opened;
}

static outcome prepare_auto(sparse_phase phase) {
    (void)phase;
    const struct loop *loop = &loops[self.task->setting];
    ilu *m = loop->precond == JACOBI ? NULL : &self.m;
    discard();
    if (m) {
        self.settings.single = loop->precond == ILU_SINGLE;
        self.task->factor_precision = self.settings.single ? "single" : "double";
        TRY(create_factors());
    }
    TRY(product_create(&self.a, self.libs.sparse, self.task));
    return krylov_create(&self.solver, self.libs.blas, self.task, &self.a, loop->method, m);
}

static int start(const device *d) {
    return libraries_open(&self.libs, d->ordinal) == DONE ? 1 : 0;
}

static void stop(void) {
    libraries_close(&self.libs);
}

static const sparse_contender variants[] = {{open_double, prepare, run, collect, discard},
                                            {open_single, prepare, run, collect, discard}};

static const sparse_contender dropin = {open_single, prepare_dropin, run_dropin, collect_dropin,
                                        discard};

static const sparse_racer racer = {
    {open_auto, prepare_auto, run, collect, discard}, list_loops, .is_direct = false};

const peer axeb_bench_peer = {
    "cuSPARSE",
    start,
    stop,
    .sparse = variants,
    .sparse_count = COUNT(variants),
    .dropin = &dropin,
    .racer = &racer,
    .sparse_settings = {[PREALLOCATED] = "preallocated", [ALLOCATING] = "allocating"}};
