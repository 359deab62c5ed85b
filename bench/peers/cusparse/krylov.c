/* The scalars stay on the GPU. The host waits only where it decides whether to stop. */
#include "krylov.h"

#include <math.h>

static bool is_real(const krylov *s) {
    return s->task->a.type == AXEB_DOUBLE;
}

static int length(const krylov *s) {
    return (int)s->task->a.rows;
}

/* *result = x^H y */
static outcome dot(const krylov *s, const void *x, const void *y, void *result) {
    BLAS(is_real(s) ? cublasDdot(s->blas, length(s), x, 1, y, 1, result)
                    : cublasZdotc(s->blas, length(s), x, 1, y, 1, result));
    return DONE;
}

/* y += *factor x */
static outcome add(const krylov *s, const void *factor, const void *x, void *y) {
    BLAS(is_real(s) ? cublasDaxpy(s->blas, length(s), factor, x, 1, y, 1)
                    : cublasZaxpy(s->blas, length(s), factor, x, 1, y, 1));
    return DONE;
}

static outcome scale(const krylov *s, const void *factor, void *x) {
    BLAS(is_real(s) ? cublasDscal(s->blas, length(s), factor, x, 1)
                    : cublasZscal(s->blas, length(s), factor, x, 1));
    return DONE;
}

static outcome copy(const krylov *s, const void *from, void *to) {
    CUDA(cudaMemcpyAsync(to, from, vector_bytes(&s->task->a), cudaMemcpyDeviceToDevice, NULL));
    return DONE;
}

/* Brings r.r to the host. */
static outcome measure_residual(const krylov *s, double *r_r) {
    TRY(dot(s, s->r, s->r, &s->c->r_r));
    CUDA(cudaMemcpy(r_r, &s->c->r_r, sizeof *r_r, cudaMemcpyDeviceToHost));
    return isfinite(*r_r) ? DONE : NOT_CONVERGED;
}

/* Beside Jacobi's many cheap steps a norm and a wait are dear, so it leaves most of them out. */
static bool is_measured(const krylov *s) {
    enum { STRIDE = 4 };
    return s->m || s->task->iterations < STRIDE || s->task->iterations % STRIDE == 0;
}

/* z = M^-1 from */
static outcome precondition(const krylov *s, const void *from) {
    if (s->m)
        return ilu_apply(s->m, from, s->z);
    CUDA(apply_jacobi(&s->task->a, s->reciprocals, from, s->z));
    return DONE;
}

/* z = M^-1 direction, image = A z */
static outcome apply_operator(const krylov *s, const void *direction, void *image) {
    TRY(precondition(s, direction));
    return product_run(s->a, 1, s->z, 0, image);
}

/* x += step direction, r -= step image. *r_r is infinite if it was not measured. */
static outcome take_step(const krylov *s, const void *direction, const void *image, double *r_r) {
    TRY(add(s, &s->c->step, direction, s->task->x));
    TRY(add(s, &s->c->minus_step, image, s->r));
    *r_r = INFINITY;
    return is_measured(s) ? measure_residual(s, r_r) : DONE;
}

static outcome step_along_p(const krylov *s, double *r_r) {
    TRY(apply_operator(s, s->p, s->v));
    TRY(dot(s, s->r0, s->v, &s->c->r0_v));
    CUDA(find_alpha(s->c));
    return take_step(s, s->z, s->v, r_r);
}

static outcome step_along_r(const krylov *s, double *r_r) {
    TRY(apply_operator(s, s->r, s->t));
    TRY(dot(s, s->t, s->r, &s->c->t_r));
    TRY(dot(s, s->t, s->t, &s->c->t_t));
    CUDA(find_omega(s->c));
    return take_step(s, s->z, s->t, r_r);
}

/* p = r + beta (p - omega v) */
static outcome next_direction(const krylov *s) {
    TRY(dot(s, s->r0, s->r, &s->c->r0_r));
    CUDA(find_beta(s->c));
    TRY(add(s, &s->c->minus_step, s->v, s->p));
    TRY(scale(s, &s->c->beta, s->p));
    return add(s, &s->c->one, s->r, s->p);
}

static bool may_go_on(const krylov *s) {
    return s->task->iterations < s->task->max_iterations && now_ms() < s->deadline_ms;
}

/* Each method goes on from the present r until its recurrence meets the target, or a limit. */
static outcome iterate_bicgstab(const krylov *s) {
    TRY(copy(s, s->r, s->r0));
    TRY(copy(s, s->r, s->p));
    TRY(dot(s, s->r0, s->r, &s->c->r0_r));
    while (may_go_on(s)) {
        double r_r;
        s->task->iterations++;
        TRY(step_along_p(s, &r_r));
        if (r_r <= s->target)
            break;
        TRY(step_along_r(s, &r_r));
        if (r_r <= s->target)
            break;
        TRY(next_direction(s));
    }
    return DONE;
}

static void swap_p_and_z(krylov *s) {
    void *p = s->p;
    s->p = s->z;
    s->z = p;
}

/* The next p = z + beta p is formed in z, which takes one cuBLAS call in place of two. */
static outcome iterate_cg(krylov *s) {
    for (bool is_first = true; may_go_on(s); is_first = false) {
        s->task->iterations++;
        TRY(precondition(s, s->r));
        TRY(dot(s, s->r, s->z, &s->c->r0_r));
        if (!is_first) {
            CUDA(find_cg_beta(s->c));
            TRY(add(s, &s->c->beta, s->p, s->z));
        }
        swap_p_and_z(s);

        double r_r;
        TRY(product_run(s->a, 1, s->p, 0, s->v));
        TRY(dot(s, s->p, s->v, &s->c->r0_v));
        CUDA(find_alpha(s->c));
        TRY(take_step(s, s->p, s->v, &r_r));
        if (r_r <= s->target)
            break;
    }
    return DONE;
}

outcome krylov_solve(krylov *s, double deadline_ms) {
    sparse_task *task = s->task;
    double r_r;
    task->iterations = 0;
    if (!s->m)
        CUDA(invert_diagonal(&task->a, s->reciprocals));
    CUDA(cudaMemsetAsync(task->x, 0, vector_bytes(&task->a), NULL));
    TRY(copy(s, task->b, s->r));
    TRY(measure_residual(s, &r_r));
    s->target = task->rtol * task->rtol * r_r;
    s->deadline_ms = deadline_ms;

    while (r_r > s->target && may_go_on(s)) {
        TRY(s->method == CG ? iterate_cg(s) : iterate_bicgstab(s));
        TRY(copy(s, task->b, s->r));
        TRY(product_run(s->a, -1, task->x, 1, s->r));
        TRY(measure_residual(s, &r_r));
    }
    if (r_r <= s->target)
        return DONE;
    return task->iterations < task->max_iterations ? TOO_SLOW : NOT_CONVERGED;
}

outcome krylov_create(krylov *s, cublasHandle_t blas, sparse_task *task, product *a,
                      krylov_method method, ilu *m) {
    static const coefficients initial = {.one = {1, 0}};
    *s = (krylov){.blas = blas, .task = task, .a = a, .method = method, .m = m};
    void **vectors[] = {&s->r, &s->r0, &s->p, &s->v, &s->t, &s->z};
    for (int i = 0; i < COUNT(vectors); i++)
        TRY(gpu_allocate(vectors[i], vector_bytes(&task->a)));
    if (!m)
        TRY(gpu_allocate(&s->reciprocals, vector_bytes(&task->a)));
    void *block = NULL;
    TRY(gpu_allocate(&block, sizeof initial));
    s->c = block;
    CUDA(cudaMemcpy(s->c, &initial, sizeof initial, cudaMemcpyHostToDevice));
    return DONE;
}

void krylov_destroy(krylov *s) {
    void *blocks[] = {s->r, s->r0, s->p, s->v, s->t, s->z, s->reciprocals, s->c};
    for (int i = 0; i < COUNT(blocks); i++)
        gpu_free(blocks[i]);
    *s = (krylov){0};
}
