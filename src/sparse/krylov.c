#include "krylov.h"

#include "krylov_steps.h"

void krylov_init(krylov *k, const matrix *a, partners *p, const recipe *r) {
    *k = (krylov){.a = a,
                  .partners = p,
                  .method = r->method,
                  .restart = r->restart,
                  .memory = {.heap = a->queue->memory}};
    precond_init(&k->precond, a, p, r);
}

static void drop_product(krylov *k) {
    if (k->product)
        k->a->queue->backend->product_destroy(k->product);
    k->product = NULL;
}

void krylov_free(krylov *k) {
    drop_product(k);
    precond_free(&k->precond);
    gmres_free(&k->gmres);
    arena_clear(&k->memory);
}

static int vectors_of(int64_t method) {
    return method == METHOD_BICGSTAB ? 9 : 6;
}

/* A basis has no more vectors than the system has rows. A rank does not know how many that is. */
static int64_t period_of(const krylov *k, int64_t restart) {
    return k->partners ? restart : smaller(restart, larger(k->a->csr.rows, 1));
}

static axeb_status take_vectors(krylov *k) {
    void **vectors[] = {&k->x[0], &k->x[1], &k->r, &k->p, &k->v, &k->z, &k->shadow, &k->t, &k->y};
    if (k->method == METHOD_GMRES)
        TRY(gmres_reserve(&k->gmres, k->a, period_of(k, k->restart)));
    for (int i = 0; i < vectors_of(k->method); i++)
        if (!*vectors[i])
            TRY(take_vector(k->a, &k->memory, vectors[i]));
    return k->state ? AXEB_OK : TAKE(&k->memory, k->state, 1);
}

axeb_status krylov_take_spares(krylov *k) {
    if (!k->p)
        TRY(take_vector(k->a, &k->memory, &k->p));
    return k->v ? AXEB_OK : take_vector(k->a, &k->memory, &k->v);
}

void krylov_set_recipe(krylov *k, const recipe *r) {
    axeb_preconditioner custom = k->precond.custom;
    void *user = k->precond.user;
    drop_product(k);
    precond_free(&k->precond);
    gmres_free(&k->gmres);
    k->method = r->method, k->restart = r->restart;
    precond_init(&k->precond, k->a, k->partners, r);
    k->precond.custom = custom, k->precond.user = user;
}

axeb_status krylov_update(krylov *k, double matrix_norm) {
    queue *q = k->a->queue;
    drop_product(k);
    TRY(precond_update(&k->precond, matrix_norm));
    TRY(q->backend->product_create(q, &k->a->csr, precond_order(&k->precond), &k->product));
    if (k->partners)
        TRY(k->partners->follow_order(k->partners, precond_ordered_by(&k->precond)));
    return take_vectors(k);
}

/* ---- Methods ---- */

/* Does c, and sets *z to M^-1 of its result, as krylov_apply() does. Jacobi joins the same pass. */
static axeb_status combine_and_apply(krylov *k, combination c, step s, void *space,
                                     const int32_t *gate, void **z) {
    c.d = precond_diagonal(&k->precond), c.z = *z = space;
    TRY(krylov_combine(k, c, s));
    return c.d ? AXEB_OK : krylov_apply(k, c.y, space, gate, z);
}

/* Right-preconditioned, so r is the residual of A x = b itself. s shares r's memory.
 *   p = r + beta (p - omega v)    z = M^-1 p    v = A z    s = r - alpha v
 *   y = M^-1 s    t = A y    x += alpha z + omega y    r = s - omega t */
static axeb_status bicgstab(krylov *k) {
    void *r = k->r, *p = k->p, *v = k->v, *t = k->t, *z = NULL, *y = NULL;
    step plain = then(k, NO_EVENT, NULL), second = then(k, BICGSTAB_SECOND_PRODUCT, r);
    second.gate = &k->state->skip_second;
    combination direction = {.y = p, .x = r, .a = BETA, .u = p, .b = MINUS_BETA_OMEGA, .w = v};
    combination half = {.y = r, .x = r, .a = MINUS_ALPHA, .u = v};

    TRY(combine_and_apply(k, direction, plain, k->z, plain.gate, &z));
    TRY(krylov_multiply(k, z, v, then(k, BICGSTAB_FIRST_PRODUCT, k->shadow)));
    TRY(combine_and_apply(k, half, then(k, BICGSTAB_HALF_RESIDUAL, NULL), k->y, second.gate, &y));
    TRY(krylov_multiply(k, y, t, second));
    TRY(krylov_combine(k, (combination){.a = STEP_ALPHA, .u = z, .b = STEP_OMEGA, .w = y}, plain));
    return krylov_combine(k, (combination){.y = r, .x = r, .a = MINUS_OMEGA, .u = t},
                          then(k, BICGSTAB_RESIDUAL, k->shadow));
}

/* Whether the pass that writes r also gives z, which leaves three steps to an iteration of CG. */
static bool is_elementwise(const precond *m) {
    return precond_is_identity(m) || precond_diagonal(m);
}

/* r -= alpha v, or without `a` only its sums. */
static axeb_status cg_residual(krylov *k, coefficient a, event what) {
    combination c = {.y = k->r, .x = k->r, .a = a, .u = k->v};
    c.d = precond_diagonal(&k->precond), c.z = k->z;
    return krylov_combine(k, c, then(k, what, k->r));
}

/* z = M^-1 r    x += alpha p, for the iteration before
 * p = z + beta p    v = A p    r -= alpha v */
static axeb_status cg(krylov *k) {
    void *r = k->r, *p = k->p, *z = precond_is_identity(&k->precond) ? r : k->z;
    step plain = then(k, NO_EVENT, NULL);
    bool has_z = is_elementwise(&k->precond);

    if (!has_z) {
        TRY(krylov_apply(k, r, z, plain.gate, &z));
        TRY(krylov_combine(k, (combination){.y = r, .x = r}, then(k, CG_PRECONDITIONED, z)));
    }
    TRY(krylov_combine(k, (combination){.y = p, .x = z, .a = BETA, .u = p, .owed = STEP_ALPHA},
                       plain));
    TRY(krylov_multiply(k, p, k->v, then(k, CG_PRODUCT, p)));
    return cg_residual(k, MINUS_ALPHA, has_z ? CG_RESIDUAL_PRECONDITIONED : CG_RESIDUAL);
}

/* y = the iterate whose update CG still owes */
static axeb_status cg_catch_up(krylov *k, const recurrence *state, void *y) {
    combination update = {.y = y, .x = k->x[state->previous], .a = STEP_ALPHA, .u = k->p};
    return krylov_combine(k, update, ungated(k, NO_EVENT));
}

static axeb_status cg_finish(krylov *k, recurrence *state) {
    if (!state->owes_update)
        return AXEB_OK;
    state->owes_update = false;
    return cg_catch_up(k, state, k->x[state->current]);
}

axeb_status krylov_start(krylov *k, const recurrence *host_state, uint64_t seed) {
    queue *q = k->a->queue;
    TRY(q->backend->copy(q, k->state, host_state, sizeof *host_state));
    k->waiting = NO_EVENT;
    krylov_start_lap(k);
    if (k->method == METHOD_CG)
        return is_elementwise(&k->precond) ? cg_residual(k, ZERO, CG_PRECONDITIONED) : AXEB_OK;
    if (k->method == METHOD_GMRES)
        return gmres_start(k);
    uint64_t own_seed = seed + ((uint64_t)k->a->names.own.begin << 16);
    if (seed != 0)
        TRY(q->backend->randomize(q, k->a->csr.type, k->a->csr.rows, own_seed, k->shadow));
    return krylov_combine(k, (combination){.y = k->shadow, .x = seed != 0 ? k->shadow : k->r},
                          then(k, SHADOW_CHOSEN, k->r));
}

axeb_status krylov_iterate(krylov *k) {
    krylov_start_lap(k);
    return k->method == METHOD_CG      ? cg(k)
           : k->method == METHOD_GMRES ? gmres_iterate(k)
                                       : bicgstab(k);
}

int64_t krylov_until_pause(const krylov *k, const recurrence *host_state) {
    int64_t restart = k->gmres.basis.scalars.restart;
    return k->method == METHOD_GMRES ? restart + 1 - larger(host_state->period.vectors, 1)
                                     : INT64_MAX;
}

axeb_status krylov_finish(krylov *k, recurrence *host_state) {
    krylov_start_lap(k);
    if (k->method == METHOD_CG)
        return cg_finish(k, host_state);
    return k->method == METHOD_GMRES ? gmres_finish(k, host_state) : AXEB_OK;
}

axeb_status krylov_form_iterate(krylov *k, const recurrence *host_state, const void *origin,
                                const void **x) {
    queue *q = k->a->queue;
    const csr *a = &k->a->csr;
    void *correction = k->x[host_state->current];
    *x = NULL;
    if (host_state->period.vectors > 1)
        return AXEB_OK;
    if (!k->formed)
        TRY(take_vector(k->a, &k->memory, &k->formed));
    if (host_state->owes_update) {
        correction = k->v; /* which CG writes before it next reads it */
        krylov_start_lap(k);
        TRY(cg_catch_up(k, host_state, correction));
    }
    *x = k->formed;
    TRY(q->backend->copy(q, k->formed, origin, vector_bytes(k->a)));
    return q->backend->scatter_add(q, a->type, a->rows, precond_order(&k->precond), correction,
                                   k->formed);
}
