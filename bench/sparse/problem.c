#include "problem.h"

#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double RTOL = 1e-8;
static const double SPMV_TOLERANCE = 1e-13;
static const double LOOSEST_TOLERANCE = 0.1;

/* Every contender starts from 32-bit indices. */
static void narrow_offsets(axeb_csr *a, const char *source) {
    if (a->nnz > INT32_MAX)
        die(EXIT_USAGE, "%s has more entries than the peers' 32-bit indices can count", source);
    const int64_t *wide = a->offsets;
    int32_t *narrow = allocate((size_t)(a->rows + 1) * sizeof *narrow);
    for (int64_t i = 0; i <= a->rows; i++)
        narrow[i] = (int32_t)wide[i];
    a->offsets = narrow;
    a->offset_bits = 32;
}

static void upload(sparse_problem *p) {
    const axeb_csr *a = &p->a;
    sparse_task *task = &p->task;
    const device *d = task->device;
    task->a = *a;
    task->a.offsets = device_upload(d, a->offsets, (size_t)(a->rows + 1) * sizeof(int32_t));
    task->a.columns = device_upload(d, a->columns, (size_t)a->nnz * sizeof(int32_t));
    task->a.values = device_upload(d, a->values, (size_t)a->nnz * scalar_bytes(a));
    task->b = device_upload(d, p->b, vector_bytes(a));
    task->x = d->memory->allocate(vector_bytes(a));
}

outcome problem_load(sparse_problem *p, const device *d, const char *source) {
    *p = (sparse_problem){.task = {.device = d, .rtol = RTOL}, .context = new_context()};
    require(p->context, axeb_data_load(p->context, source, &p->data));
    require(p->context, axeb_data_csr(p->data, &p->a));
    narrow_offsets(&p->a, source);
    if (p->a.rows != p->a.cols)
        return NOT_SQUARE;
    if (p->a.rows == 0)
        return UNSUPPORTED;

    p->b = allocate(vector_bytes(&p->a));
    p->x = allocate(vector_bytes(&p->a));
    p->product = allocate(vector_bytes(&p->a));
    p->applied = allocate(vector_bytes(&p->a));
    draw_on_host((random_reals){p->b, .count = vector_bytes(&p->a) / sizeof(double)});
    reference_multiply(&p->a, p->b, p->product);
    upload(p);
    return DONE;
}

void problem_free(sparse_problem *p) {
    const sparse_task *task = &p->task;
    void *on_device[] = {(void *)task->a.offsets, (void *)task->a.columns, (void *)task->a.values,
                         (void *)task->b, task->x};
    const void *on_host[] = {p->a.offsets, p->b, p->x, p->product, p->applied};
    device_release(task->device, on_device, COUNT(on_device));
    for (int i = 0; i < COUNT(on_host); i++)
        free((void *)on_host[i]);
    axeb_data_destroy(p->data);
    axeb_context_destroy(p->context);
}

outcome problem_expect_ranks(sparse_problem *p, int ranks) {
    if (p->blocks == ranks)
        return DONE;
    double sensitivity;
    TRY(reference_apply(&p->a, ranks, p->b, p->applied, &sensitivity));
    /* Either side may hold its factors in FP32, and ill-conditioned ones magnify that. */
    p->apply_tolerance = fmin(fmax(1000 * sensitivity, 1e-5), LOOSEST_TOLERANCE);
    p->blocks = ranks;
    return DONE;
}

outcome problem_expect_dropin(sparse_problem *p) {
    TRY(problem_expect_ranks(p, 1));
    if (p->dropin_tolerance > 0)
        return DONE;
    double drift;
    TRY(reference_fp32_drift(&p->a, p->b, p->applied, &drift));
    p->dropin_tolerance = fmin(fmax(4 * drift, p->apply_tolerance), LOOSEST_TOLERANCE);
    return DONE;
}

void problem_put_b_in_range(sparse_problem *p) {
    memcpy(p->b, p->product, vector_bytes(&p->a));
    p->task.device->memory->copy((void *)p->task.b, p->b, vector_bytes(&p->a));
}

outcome problem_check(sparse_problem *p, sparse_phase phase, double *error) {
    p->task.device->memory->copy(p->x, p->task.x, vector_bytes(&p->a));
    double tolerance;
    if (is_solve(phase)) {
        double noise;
        *error = reference_residual(&p->a, p->b, p->x, &noise);
        tolerance = RTOL + fmin(noise, RTOL);
    } else if (phase == SPMV) {
        *error = reference_distance(&p->a, p->x, p->product);
        tolerance = SPMV_TOLERANCE;
    } else {
        *error = reference_distance(&p->a, p->x, p->applied);
        tolerance = phase == SETUP || phase == APPLY ? p->apply_tolerance : p->dropin_tolerance;
    }
    return *error <= tolerance ? DONE : WRONG;
}

/* Vector passes of a BiCGStab iteration that fuses all it can: 4 to update p, 1 for r0.v,
 * 3 for s, 1 for t.s, and 8 for x, r and r0.r. CG makes 3 to update p, and 6 for x and r. */
static double iteration_bytes(const sparse_problem *p, bool is_cg, double step) {
    return (is_cg ? 1 : 2) * step + (is_cg ? 9 : 17) * (double)vector_bytes(&p->a);
}

double problem_least_bytes(const sparse_problem *p, sparse_phase phase, double iterations) {
    double index = sizeof(int32_t);
    double scalar = (double)scalar_bytes(&p->a);
    double vector = (double)vector_bytes(&p->a);
    double matrix = (double)p->a.nnz * (scalar + index) + (double)p->a.rows * index;
    double factors = (double)p->a.nnz * (scalar / 2 + index);

    double bytes[SPARSE_PHASES] = {
        [SETUP] = matrix + factors, [APPLY] = factors + 2 * vector, [SPMV] = matrix + 2 * vector};
    double step = bytes[APPLY] + bytes[SPMV];
    bytes[TOTAL] = bytes[SETUP] + iterations * iteration_bytes(p, false, step);
    bytes[DROPIN_LOAD] = 2 * factors + (double)p->a.rows * index;
    bytes[DROPIN_APPLY] = bytes[APPLY];
    bytes[RANKS_CG] = bytes[SETUP] + iterations * iteration_bytes(p, true, step);
    bytes[RANKS_BICGSTAB] = bytes[TOTAL];
    return bytes[phase];
}

static bool is_named(const char *choice, const char *name) {
    return choice && strcmp(choice, name) == 0;
}

double problem_least_chosen_bytes(const sparse_problem *p, double iterations) {
    const sparse_task *t = &p->task;
    bool is_cg = is_named(t->method, "cg");
    if (!is_cg && !is_named(t->method, "bicgstab"))
        return NAN;
    if (is_named(t->precond, "ilu0") || is_named(t->precond, "ic0"))
        return problem_least_bytes(p, is_cg ? RANKS_CG : TOTAL, iterations);
    if (!is_named(t->precond, "jacobi"))
        return NAN;
    double step = problem_least_bytes(p, SPMV, 0) + (double)vector_bytes(&p->a);
    return iterations * iteration_bytes(p, is_cg, step);
}
