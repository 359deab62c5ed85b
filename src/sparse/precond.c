#include "precond.h"

#include <inttypes.h>
#include <stdlib.h>

#include "on_host.h"

/* An order does nothing to a diagonal, and a scale nothing to Jacobi. */
static recipe without_idle_steps(recipe r) {
    if (r.precond == PRECOND_NONE || r.precond == PRECOND_JACOBI)
        r.ordering = ORDERING_NATURAL;
    if (r.precond == PRECOND_JACOBI)
        r.scaled = false;
    return r;
}

void precond_init(precond *m, const matrix *a, partners *p, const recipe *r) {
    *m = (precond){.a = a,
                   .partners = p,
                   .recipe = without_idle_steps(*r),
                   .gain = 1,
                   .passage = {.memory = {.heap = a->queue->memory}},
                   .memory = {.heap = a->queue->memory}};
    arrangement_init(&m->arrangement, a->queue, &m->recipe, p != NULL);
    ilu_init(&m->ilu, a->queue, &m->recipe);
}

void precond_free(precond *m) {
    ilu_forget(&m->ilu);
    arrangement_free(&m->arrangement);
    arena_clear(&m->passage.memory);
    arena_clear(&m->memory);
}

/* ---- What it is ---- */

static bool is(const precond *m, int64_t kind) {
    return !m->custom && m->recipe.precond == kind;
}

static bool has_factors(const precond *m) {
    return is(m, PRECOND_ILU0) || is(m, PRECOND_IC0) || is(m, PRECOND_ILUK) || is(m, PRECOND_ILUT);
}

static bool has_diagonal(const precond *m) {
    return is(m, PRECOND_JACOBI) || (is(m, PRECOND_NONE) && m->gain != 1);
}

static bool overlaps(const precond *m) {
    return (has_factors(m) || has_diagonal(m)) && m->partners && m->partners->solve_overlapped;
}

/* An ordering alone needs none, since the method keeps its vectors in that order. But partners can
 * follow only the sweeps'. */
static bool has_passage(const precond *m) {
    const recipe *r = &m->recipe;
    return !m->custom && (r->matched || r->scaled || r->precond == PRECOND_ILUT ||
                          (m->partners && r->ordering != ORDERING_NATURAL));
}

const char *precond_name(const precond *m) {
    static const char *const names[] = {
        [PRECOND_NONE] = "none", [PRECOND_JACOBI] = "jacobi", [PRECOND_ILU0] = "ilu0",
        [PRECOND_IC0] = "ic0",   [PRECOND_ILUK] = "iluk",     [PRECOND_ILUT] = "ilut"};
    return m->custom ? "custom" : names[m->recipe.precond];
}

bool precond_is_single(const precond *m) {
    return has_factors(m) && factors_are_single(&m->ilu.factors);
}

bool precond_is_double(const precond *m) {
    return has_factors(m) && !factors_are_single(&m->ilu.factors);
}

bool precond_is_identity(const precond *m) {
    return is(m, PRECOND_NONE) && !has_diagonal(m) && !has_passage(m);
}

const void *precond_diagonal(const precond *m) {
    return has_diagonal(m) && !has_passage(m) && !overlaps(m) ? m->diagonal : NULL;
}

double precond_fill(const precond *m) {
    return has_factors(m) ? m->ilu.fill : 0;
}

double precond_shift(const precond *m) {
    return has_factors(m) ? m->ilu.factors.adjustment.shift : 0;
}

bool precond_can_widen(const precond *m) {
    return has_factors(m) && m->recipe.precision == PRECISION_AUTO && m->ilu.factors.narrow;
}

static const int32_t *order_of_sweeps(const precond *m) {
    return has_factors(m) ? m->a->queue->backend->sweeps_order(m->ilu.factors.sweeps) : NULL;
}

const sweeps *precond_ordered_by(const precond *m) {
    return has_factors(m) && !overlaps(m) && !has_passage(m) ? m->ilu.factors.sweeps : NULL;
}

const int32_t *precond_order(const precond *m) {
    if (!precond_ordered_by(m))
        return NULL;
    return m->order ? m->order : order_of_sweeps(m);
}

/* ---- Making it ---- */

static axeb_status invert_diagonal(precond *m, const matrix *a) {
    const char *advice = pivot_advice(&m->recipe);
    if (a->gap != NOWHERE)
        return refuse_pivot(a, "Jacobi", AXEB_PIVOT_STRUCTURAL, a->gap, advice);
    if (!m->diagonal)
        TRY(arena_take(&m->memory, &m->diagonal, a->csr.rows, type_size(a->csr.type)));

    value_faults faults;
    TRY(a->queue->backend->invert_diagonal(a->queue, &a->csr, m->diagonal, &faults));
    if (faults.zero_pivot != NOWHERE)
        return refuse_pivot(a, "Jacobi", AXEB_PIVOT_NUMERICAL, faults.zero_pivot, advice);
    if (faults.overflow != NOWHERE)
        return FAIL(a->queue->message, AXEB_OVERFLOW,
                    "Jacobi cannot invert the tiny diagonal entry of row %" PRId64,
                    row_name(a, faults.overflow));
    return AXEB_OK;
}

/* The methods sum the squares of A M^-1 p, where p has a norm near 1. Any other core cancels the
 * scale of A. The gain takes out most of it, since all would bring M^-1 p near an end of the range.
 */
static double gain_for(const precond *m, double matrix_norm) {
    int harmless = type_is_single(m->a->csr.type) ? 64 : 432;
    int exponent = matrix_norm > 0 ? ilogb(fmin(matrix_norm, DBL_MAX)) : 0;
    return m->recipe.scaled || abs(exponent) <= harmless ? 1 : ldexp(1, -3 * exponent / 4);
}

static axeb_status spread_gain(precond *m, const matrix *a) {
    const csr *shape = &a->csr;
    arena host = {.heap = a->queue->host};
    void *gains = NULL;
    TRY(arena_take(&host, &gains, shape->rows, type_size(shape->type)));
    for (int32_t k = 0; k < shape->rows; k++)
        set_scalar(shape->type, gains, k, (scalar){m->gain, 0});
    axeb_status status =
        copy_into(a->queue, &m->memory, &m->diagonal, gains, shape->rows, type_size(shape->type));
    arena_clear(&host);
    return status;
}

static axeb_status compose_orders(precond *m) {
    queue *q = m->a->queue;
    const int32_t *outer = m->arrangement.order, *inner = order_of_sweeps(m);
    TRY(COPY_INTO(q, &m->memory, m->order, inner ? inner : outer, m->a->csr.rows));
    return inner ? q->backend->look_up(q, m->a->csr.rows, outer, m->order) : AXEB_OK;
}

static axeb_status make(precond *m, ilu_terms terms) {
    arrangement *g = &m->arrangement;
    const matrix *b = NULL;
    TRY(arrangement_make(g, m->a, &b));
    if (g->has_new_pattern)
        ilu_forget(&m->ilu);
    g->has_new_pattern = false;

    terms.may_spoil = m->partners || b != m->a;
    if (has_factors(m))
        TRY(ilu_factor(&m->ilu, b, terms));
    if (has_diagonal(m))
        TRY(is(m, PRECOND_JACOBI) ? invert_diagonal(m, b) : spread_gain(m, b));
    if (has_passage(m))
        return passage_lay(&m->passage, m->a, g, m->ilu.columns, order_of_sweeps(m));
    return g->order ? compose_orders(m) : AXEB_OK;
}

static axeb_status update(precond *m, ilu_terms terms) {
    if (m->custom || precond_is_identity(m))
        return AXEB_OK;
    if (is(m, PRECOND_IC0) && m->recipe.matched)
        return FAIL(m->a->queue->message, AXEB_BAD_ARGUMENT,
                    "IC(0) needs the symmetry that matching would spoil; set matching to off, or "
                    "precond to ilu0");
    matrix *block = NULL;
    if (m->partners) {
        TRY(m->partners->fill_block(m->partners, &block));
        m->a = block;
    }
    axeb_status status = make(m, terms);
    arrangement_release(&m->arrangement);
    if (block)
        matrix_free(block);
    return status;
}

axeb_status precond_update(precond *m, double matrix_norm) {
    m->gain = gain_for(m, matrix_norm);
    return update(m, (ilu_terms){.precision = m->recipe.precision});
}

axeb_status precond_widen(precond *m) {
    return update(m, (ilu_terms){.precision = PRECISION_DOUBLE, .same_values = true});
}

/* ---- Applying it ---- */

/* In the core's own order. x may be b, and is if there is no core. */
static axeb_status solve_core(precond *m, const void *b, void *x, const int32_t *gate) {
    queue *q = m->a->queue;
    if (has_factors(m))
        return q->backend->sweeps_solve(q, m->ilu.factors.sweeps, b, x, true, gate);
    if (has_diagonal(m))
        return transfer_run(m->a, (transfer){.factors = m->diagonal}, b, x, gate);
    return AXEB_OK;
}

static axeb_status solve_through_passage(precond *m, const void *r, void *z, const int32_t *gate) {
    const passage *p = &m->passage;
    TRY(transfer_run(m->a, p->in, r, p->inside, gate));
    TRY(solve_core(m, p->inside, p->inside, gate));
    return transfer_run(m->a, p->out, p->inside, z, gate);
}

static axeb_status solve_block(void *argument, void *x) {
    precond *m = argument;
    queue *q = m->a->queue;
    if (has_passage(m))
        return solve_through_passage(m, x, x, NULL);
    return has_factors(m) ? q->backend->sweeps_solve(q, m->ilu.factors.sweeps, x, x, false, NULL)
                          : solve_core(m, x, x, NULL);
}

static axeb_status call_back(precond *m, const void *r, void *z) {
    queue *q = m->a->queue;
    int result = m->custom(m->user, r, z, q->stream);
    if (m->partners)
        TRY(m->partners->resume(m->partners));
    if (result != 0)
        return FAIL(q->message, AXEB_STOPPED, "the caller's preconditioner returned %d", result);
    return AXEB_OK;
}

axeb_status precond_apply(precond *m, void *r, void *space, const int32_t *gate, void **z) {
    *z = precond_is_identity(m) ? r : space;
    if (m->custom)
        return call_back(m, r, space);
    if (overlaps(m))
        return m->partners->solve_overlapped(m->partners, (block_solver){solve_block, m}, r, space);
    return has_passage(m) ? solve_through_passage(m, r, space, gate) : solve_core(m, r, *z, gate);
}
