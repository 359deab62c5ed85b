#include "precond.h"

#include <inttypes.h>

#include "options.h"

void precond_init(precond *m, const matrix *a, partners *p, const recipe *r) {
    *m = (precond){.a = a,
                   .partners = p,
                   .kind = r->precond,
                   .precision = r->precision,
                   .memory = {.heap = a->queue->memory}};
}

void precond_free(precond *m) {
    factors_free(&m->ilu);
    arena_clear(&m->memory);
}

static bool is(const precond *m, int64_t kind) {
    return !m->custom && m->kind == kind;
}

const char *precond_name(const precond *m) {
    static const char *const names[] = {
        [PRECOND_NONE] = "none", [PRECOND_JACOBI] = "jacobi", [PRECOND_ILU0] = "ilu0"};
    return m->custom ? "custom" : names[m->kind];
}

bool precond_is_single(const precond *m) {
    return is(m, PRECOND_ILU0) && factors_are_single(&m->ilu);
}

bool precond_is_double(const precond *m) {
    return is(m, PRECOND_ILU0) && !factors_are_single(&m->ilu);
}

static axeb_status update_jacobi(precond *m) {
    const matrix *a = m->a;
    if (a->gap != NOWHERE)
        return refuse_pivot(a, "Jacobi", AXEB_PIVOT_STRUCTURAL, a->gap);
    if (!m->inverse_diagonal)
        TRY(arena_take(&m->memory, &m->inverse_diagonal, a->csr.rows, type_size(a->csr.type)));

    value_faults faults;
    TRY(a->queue->backend->invert_diagonal(a->queue, &a->csr, m->inverse_diagonal, &faults));
    if (faults.zero_pivot != NOWHERE)
        return refuse_pivot(a, "Jacobi", AXEB_PIVOT_NUMERICAL, faults.zero_pivot);
    if (faults.overflow != NOWHERE)
        return FAIL(a->queue->message, AXEB_OVERFLOW,
                    "Jacobi cannot invert the tiny diagonal entry of row %" PRId64,
                    row_name(a, faults.overflow));
    return AXEB_OK;
}

/* The factors in full precision are as large as A, and are dropped once they are packed. */
static axeb_status update_ilu(precond *m, int64_t precision, bool in_place) {
    const matrix *a = m->a;
    if (!m->ilu.sweeps)
        TRY(factors_analyse(&m->ilu, a, SWEEP_BOTH, precision));
    TRY(factors_require_diagonal(&m->ilu));
    m->ilu.precision = precision;
    if (in_place)
        return factors_eliminate(&m->ilu, a->csr.values);

    void *values = NULL;
    TRY(arena_take(&m->memory, &values, a->csr.nnz, type_size(a->csr.type)));
    axeb_status status = a->queue->backend->copy(a->queue, values, a->csr.values, value_bytes(a));
    if (status == AXEB_OK)
        status = factors_eliminate(&m->ilu, values);
    arena_drop(&m->memory, values);
    return status;
}

static axeb_status update(precond *m, int64_t precision) {
    if (!is(m, PRECOND_JACOBI) && !is(m, PRECOND_ILU0))
        return AXEB_OK;
    if (!m->partners)
        return is(m, PRECOND_JACOBI) ? update_jacobi(m) : update_ilu(m, precision, false);
    matrix *block = NULL;
    TRY(m->partners->fill_block(m->partners, &block));
    m->a = block;
    axeb_status status = is(m, PRECOND_JACOBI) ? update_jacobi(m) : update_ilu(m, precision, true);
    matrix_free(block);
    return status;
}

axeb_status precond_update(precond *m) {
    return update(m, m->precision);
}

bool precond_can_widen(const precond *m) {
    return is(m, PRECOND_ILU0) && m->precision == PRECISION_AUTO && m->ilu.narrow;
}

axeb_status precond_widen(precond *m) {
    return update(m, PRECISION_DOUBLE);
}

static bool overlaps(const precond *m) {
    return is(m, PRECOND_ILU0) && m->partners && m->partners->solve_overlapped;
}

const sweeps *precond_ordered_by(const precond *m) {
    return is(m, PRECOND_ILU0) && !overlaps(m) ? m->ilu.sweeps : NULL;
}

const int32_t *precond_order(const precond *m) {
    const sweeps *s = precond_ordered_by(m);
    return s ? m->a->queue->backend->sweeps_order(s) : NULL;
}

axeb_status precond_apply(precond *m, void *r, void *space, const int32_t *gate, void **z) {
    queue *q = m->a->queue;
    const csr *a = &m->a->csr;
    *z = is(m, PRECOND_NONE) ? r : space;
    if (overlaps(m))
        return m->partners->solve_overlapped(m->partners, m->ilu.sweeps, r, space);
    if (is(m, PRECOND_ILU0))
        return q->backend->sweeps_solve(q, m->ilu.sweeps, r, space, true, gate);
    if (is(m, PRECOND_JACOBI))
        return q->backend->scale(q, a->type, a->rows, m->inverse_diagonal, NULL, r, space, gate);
    if (!m->custom)
        return AXEB_OK;
    int result = m->custom(m->user, r, space, q->stream);
    if (m->partners)
        TRY(m->partners->resume(m->partners));
    if (result != 0)
        return FAIL(q->message, AXEB_STOPPED, "the caller's preconditioner returned %d", result);
    return AXEB_OK;
}
