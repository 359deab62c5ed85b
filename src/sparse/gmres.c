#include "gmres.h"

#include "krylov_steps.h"

/* ---- Memory ---- */

static basis shape_of(const matrix *a, int64_t restart) {
    enum { GRAIN = 32, LEAST_SHARE = 256, MOST_SHARES = 512 };
    int64_t rows = a->csr.rows;
    return (basis){.type = a->csr.type,
                   .length = rows,
                   .stride = divide_up(rows, GRAIN) * GRAIN,
                   .shares = (int32_t)smaller(rows / LEAST_SHARE + 1, MOST_SHARES),
                   .scalars = {.restart = (int32_t)restart, .epsilon = type_epsilon(a->csr.type)}};
}

static axeb_status take_scalars(arena *memory, arnoldi *a) {
    TRY(TAKE(memory, a->weights, a->restart + 1));
    TRY(TAKE(memory, a->rotations, a->restart));
    return TAKE(memory, a->triangle, triangle_size(a->restart));
}

static axeb_status take_basis(gmres *g, basis b) {
    int64_t restart = b.scalars.restart;
    g->on_host = b.scalars;
    TRY(arena_take(&g->memory, &b.v, (restart + 1) * b.stride, type_size(b.type)));
    TRY(arena_take(&g->memory, &b.z, restart * b.stride, type_size(b.type)));
    TRY(TAKE(&g->memory, b.partial, b.shares * (restart + 1)));
    TRY(take_scalars(&g->memory, &b.scalars));
    TRY(take_scalars(&g->host_memory, &g->on_host));
    g->basis = b;
    return AXEB_OK;
}

axeb_status gmres_reserve(gmres *g, const matrix *a, int64_t restart) {
    message *m = a->queue->message;
    if (g->basis.scalars.restart == restart)
        return AXEB_OK;
    gmres_free(g);
    g->memory.heap = a->queue->memory, g->host_memory.heap = a->queue->host;
    if (take_basis(g, shape_of(a, restart)) == AXEB_OK)
        return AXEB_OK;
    gmres_free(g);
    return FAIL(m, AXEB_OUT_OF_MEMORY, "%s; gmres keeps %d vectors, so lower restart", m->text,
                (int)(2 * restart + 1));
}

void gmres_free(gmres *g) {
    arena_clear(&g->memory);
    arena_clear(&g->host_memory);
    g->basis = (basis){0};
}

/* ---- Scalars on the host ---- */

static axeb_status copy(const krylov *k, void *to, const void *from, int64_t count, size_t size) {
    return k->a->queue->backend->copy(k->a->queue, to, from, (size_t)count * size);
}

static axeb_status hand_back(const krylov *k, const recurrence *state) {
    const gmres *g = &k->gmres;
    TRY(copy(k, k->state, state, 1, sizeof *state));
    return copy(k, g->basis.scalars.weights, g->on_host.weights, state->period.terms,
                sizeof(scalar));
}

/* One sum across ranks. The last square has no imaginary part, so a wish to stop travels there. */
static axeb_status settle(krylov *k, event what) {
    const gmres *g = &k->gmres;
    recurrence state;
    TRY(copy(k, &state, k->state, 1, sizeof state));
    if (what == GMRES_SECOND_PASS && state.skip_second != RUNNING)
        return AXEB_OK;
    int last = state.period.vectors;
    scalar *dots = g->on_host.weights;
    TRY(copy(k, dots, g->basis.scalars.weights, last + 1, sizeof *dots));
    dots[last].im = what == GMRES_FIRST_PASS && k->partners->wants_stop;
    TRY(partners_add_up(k->partners, (double *)dots, 2 * (last + 1)));
    if (dots[last].im > 0)
        return AXEB_STOPPED;
    arnoldi_advance(g->on_host, &state, what);
    TRY(hand_back(k, &state));
    return krylov_lap(k, PHASE_COMMUNICATION);
}

static axeb_status solve_triangle(const krylov *k, recurrence *state) {
    const arnoldi *there = &k->gmres.basis.scalars, *here = &k->gmres.on_host;
    int64_t columns = state->period.vectors - 1;
    if (!k->partners) {
        TRY(copy(k, here->rotations, there->rotations, columns, sizeof(rotation)));
        TRY(copy(k, here->triangle, there->triangle, triangle_size(columns), sizeof(scalar)));
    }
    arnoldi_solve(*here, &state->period);
    return AXEB_OK;
}

/* ---- The method ---- */

/* A pass of classical Gram-Schmidt, from w to p and V's next column. */
static axeb_status orthogonalise(krylov *k, const void *w, const void *z, step s) {
    queue *q = k->a->queue;
    step own = s;
    own.event = k->partners ? NO_EVENT : s.event;
    TRY(q->backend->project(q, &k->gmres.basis, w, z, &own));
    TRY(krylov_lap(k, PHASE_VECTORS));
    if (k->partners)
        TRY(settle(k, s.event));
    own.gate = s.event == GMRES_SECOND_PASS ? s.gate : &k->state->stop;
    TRY(q->backend->expand(q, &k->gmres.basis, w, k->p, &own));
    return krylov_lap(k, PHASE_VECTORS);
}

axeb_status gmres_start(krylov *k) {
    return orthogonalise(k, k->r, NULL, ungated(k, GMRES_RESIDUAL));
}

/* z = M^-1 p    v = A z    p = (v - V V^H v) / norm, in one pass or two */
axeb_status gmres_iterate(krylov *k) {
    void *z = NULL;
    step plain = then(k, NO_EVENT, NULL), second = then(k, GMRES_SECOND_PASS, NULL);
    second.gate = &k->state->skip_second;

    TRY(krylov_apply(k, k->p, k->z, plain.gate, &z));
    TRY(krylov_multiply(k, z, k->v, plain));
    TRY(orthogonalise(k, k->v, z, then(k, GMRES_FIRST_PASS, NULL)));
    return orthogonalise(k, k->p, NULL, second);
}

/* z = Z R^-1 g    x += z    r -= A z */
axeb_status gmres_finish(krylov *k, recurrence *state) {
    queue *q = k->a->queue;
    step plain = ungated(k, NO_EVENT);
    if (state->period.vectors <= 1 && state->stop != PAUSED)
        return AXEB_OK;
    TRY(solve_triangle(k, state));
    state->period.vectors = 0;
    state->coefficients[MINUS_ALPHA].re = -1, state->coefficients[STEP_ALPHA].re = state->unit;
    TRY(hand_back(k, state));

    TRY(q->backend->expand(q, &k->gmres.basis, NULL, k->z, &plain));
    TRY(krylov_combine(k, (combination){.a = STEP_ALPHA, .u = k->z}, plain));
    TRY(krylov_multiply(k, k->z, k->v, plain));
    TRY(krylov_combine(k, (combination){.y = k->r, .x = k->r, .a = MINUS_ALPHA, .u = k->v}, plain));
    TRY(gmres_start(k));
    return copy(k, state, k->state, 1, sizeof *state);
}
