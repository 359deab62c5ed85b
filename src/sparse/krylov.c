#include "krylov.h"

#include "clock.h"

void krylov_init(krylov *k, const matrix *a, partners *p, const recipe *r) {
    *k = (krylov){.a = a, .partners = p, .method = r->method, .memory = {.heap = a->queue->memory}};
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
    arena_clear(&k->memory);
}

const char *krylov_name(const krylov *k) {
    return k->method == METHOD_CG ? "cg" : "bicgstab";
}

static axeb_status take_vectors(krylov *k) {
    void **vectors[] = {&k->x[0], &k->x[1], &k->r, &k->p, &k->v, &k->z, &k->shadow, &k->t, &k->y};
    int count = k->method == METHOD_CG ? 6 : 9;
    for (int i = 0; i < count; i++)
        if (!*vectors[i])
            TRY(take_vector(k->a, &k->memory, vectors[i]));
    return k->state ? AXEB_OK : TAKE(&k->memory, k->state, 1);
}

axeb_status krylov_update(krylov *k) {
    queue *q = k->a->queue;
    drop_product(k);
    TRY(precond_update(&k->precond));
    TRY(q->backend->product_create(q, &k->a->csr, precond_order(&k->precond), &k->product));
    if (k->partners)
        TRY(k->partners->follow_order(k->partners, precond_ordered_by(&k->precond)));
    return take_vectors(k);
}

static void start_lap(krylov *k) {
    k->lap_start = clock_seconds();
    k->waited_before_lap = k->partners ? *k->partners->waited : 0;
}

/* When profiling, waits for the step just queued and books its time. */
static axeb_status lap(krylov *k, phase spent_on) {
    if (!k->profile)
        return AXEB_OK;
    TRY(k->a->queue->backend->wait(k->a->queue));
    double start = k->lap_start, waited = k->waited_before_lap;
    start_lap(k);
    waited = k->waited_before_lap - waited;
    k->seconds[spent_on] += k->lap_start - start - waited;
    k->seconds[PHASE_COMMUNICATION] += waited;
    return AXEB_OK;
}

/* ---- Sums across ranks ---- */

/* With partners, a step only adds to this rank's share, and settle() advances the state. */
static step shared(const krylov *k, step s) {
    if (k->partners && s.event != NO_EVENT)
        s.event = can_wait(s.event) ? EARLY_SHARE : LATE_SHARE;
    return s;
}

static axeb_status settle(krylov *k, event what) {
    if (!k->partners || what == NO_EVENT)
        return AXEB_OK;
    if (can_wait(what)) {
        k->waiting = what;
        return AXEB_OK;
    }
    queue *q = k->a->queue;
    recurrence state;
    TRY(q->backend->copy(q, &state, k->state, sizeof state));
    sums early = state.early_share, late = state.late_share;
    double all[] = {early.square, late.dot.re, late.dot.im, late.square, k->partners->wants_stop};
    TRY(partners_add_up(k->partners, all, sizeof all / sizeof *all));
    if (all[4] > 0)
        return AXEB_STOPPED;
    recurrence_settle(&state, k->waiting, (sums){.square = all[0]}, what,
                      (sums){{all[1], all[2]}, all[3]});
    k->waiting = NO_EVENT;
    TRY(q->backend->copy(q, k->state, &state, sizeof state));
    return lap(k, PHASE_COMMUNICATION);
}

/* ---- Steps ---- */

static step then(const krylov *k, event what, const void *partner) {
    return (step){.state = k->state, .gate = &k->state->stop, .event = what, .partner = partner};
}

static axeb_status combine(krylov *k, combination c, step s) {
    step own = shared(k, s);
    c.type = k->a->csr.type, c.length = k->a->csr.rows;
    c.iterates[0] = k->x[0], c.iterates[1] = k->x[1];
    TRY(k->a->queue->backend->combine(k->a->queue, &c, &own));
    TRY(lap(k, PHASE_VECTORS));
    return settle(k, s.event);
}

typedef struct multiplication {
    const product *product;
    const void *x;
    void *y;
    step step;
} multiplication;

static axeb_status multiply_rows(void *argument, queue *q) {
    const multiplication *m = argument;
    return q->backend->product_step(q, m->product, m->x, m->y, &m->step);
}

/* The interior is multiplied while the ghosts travel. */
static axeb_status multiply(krylov *k, void *x, void *y, step s) {
    multiplication m = {k->product, with_ghosts(k->a, x), y, shared(k, s)};
    if (k->partners) {
        m.step.rows = INTERIOR;
        TRY(k->partners->fetch(k->partners, x, true, (meanwhile){multiply_rows, &m}));
        m.step.rows = RIM;
    }
    TRY(multiply_rows(&m, k->a->queue));
    TRY(lap(k, PHASE_SPMV));
    return settle(k, s.event);
}

static axeb_status apply(krylov *k, void *r, void *space, const int32_t *gate, void **z) {
    axeb_status status = precond_apply(&k->precond, r, space, gate, z);
    if (status == AXEB_STOPPED && k->partners)
        k->partners->wants_stop = true;
    else
        TRY(status);
    return lap(k, PHASE_APPLY);
}

/* ---- Methods ---- */

/* Right-preconditioned, so r is the residual of A x = b itself. s shares r's memory.
 *   p = r + beta (p - omega v)    z = M^-1 p    v = A z    s = r - alpha v
 *   y = M^-1 s    t = A y    x += alpha z + omega y    r = s - omega t */
static axeb_status bicgstab(krylov *k) {
    void *r = k->r, *p = k->p, *v = k->v, *t = k->t, *z = NULL, *y = NULL;
    step plain = then(k, NO_EVENT, NULL), second = then(k, BICGSTAB_SECOND_PRODUCT, r);
    second.gate = &k->state->skip_second;

    TRY(combine(k, (combination){.y = p, .x = r, .a = BETA, .u = p, .b = MINUS_BETA_OMEGA, .w = v},
                plain));
    TRY(apply(k, p, k->z, plain.gate, &z));
    TRY(multiply(k, z, v, then(k, BICGSTAB_FIRST_PRODUCT, k->shadow)));
    TRY(combine(k, (combination){.y = r, .x = r, .a = MINUS_ALPHA, .u = v},
                then(k, BICGSTAB_HALF_RESIDUAL, NULL)));
    TRY(apply(k, r, k->y, second.gate, &y));
    TRY(multiply(k, y, t, second));
    TRY(combine(k, (combination){.a = STEP_ALPHA, .u = z, .b = STEP_OMEGA, .w = y}, plain));
    return combine(k, (combination){.y = r, .x = r, .a = MINUS_OMEGA, .u = t},
                   then(k, BICGSTAB_RESIDUAL, k->shadow));
}

/* z = M^-1 r    p = z + beta p    v = A p    x += alpha p    r -= alpha v */
static axeb_status cg(krylov *k) {
    void *r = k->r, *p = k->p, *v = k->v, *z = NULL;
    step plain = then(k, NO_EVENT, NULL);

    TRY(apply(k, r, k->z, plain.gate, &z));
    TRY(combine(k, (combination){.y = z, .x = z}, then(k, CG_PRECONDITIONED, r)));
    TRY(combine(k, (combination){.y = p, .x = z, .a = BETA, .u = p}, plain));
    TRY(multiply(k, p, v, then(k, CG_PRODUCT, p)));
    TRY(combine(k, (combination){.a = STEP_ALPHA, .u = p}, plain));
    return combine(k, (combination){.y = r, .x = r, .a = MINUS_ALPHA, .u = v},
                   then(k, CG_RESIDUAL, NULL));
}

axeb_status krylov_start(krylov *k, const recurrence *host_state, uint64_t seed) {
    queue *q = k->a->queue;
    TRY(q->backend->copy(q, k->state, host_state, sizeof *host_state));
    k->waiting = NO_EVENT;
    if (k->method == METHOD_CG)
        return AXEB_OK;
    uint64_t own_seed = seed + ((uint64_t)k->a->names.own.begin << 16);
    if (seed != 0)
        TRY(q->backend->randomize(q, k->a->csr.type, k->a->csr.rows, own_seed, k->shadow));
    start_lap(k);
    return combine(k, (combination){.y = k->shadow, .x = seed != 0 ? k->shadow : k->r},
                   then(k, SHADOW_CHOSEN, k->r));
}

axeb_status krylov_iterate(krylov *k) {
    start_lap(k);
    return k->method == METHOD_CG ? cg(k) : bicgstab(k);
}
