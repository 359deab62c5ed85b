#include "ilu.h"

#include <inttypes.h>
#include <stdio.h>

#include "incomplete.h"
#include "on_host.h"

/* IC(0) tries no shift, then the first, and doubles it from there. */
static const double FIRST_SHIFT = 0x1p-8, LAST_SHIFT = 0x1p10;

void ilu_init(ilu *u, const queue *q, const recipe *r) {
    *u = (ilu){.recipe = r, .host = {.heap = q->host}};
    if (r->precond == PRECOND_IC0 || r->precond == PRECOND_ILUT)
        (void)snprintf(u->name, sizeof u->name, r->precond == PRECOND_IC0 ? "IC(0)" : "ILUT");
    else
        (void)snprintf(u->name, sizeof u->name, "ILU(%d)",
                       r->precond == PRECOND_ILUK ? (int)r->fill_level : 0);
}

void ilu_forget(ilu *u) {
    factors_free(&u->factors);
    arena_clear(&u->host);
    u->pattern = (csr){0}, u->columns = NULL;
}

const char *pivot_advice(const recipe *r) {
    if (r->cg_is_named)
        return r->precond_is_named ? "set method and precond to auto to let axeb reorder the rows"
                                   : "set method to auto to let axeb reorder the rows";
    if (!r->precond_is_named)
        return "the matrix may be singular";
    return r->matched ? "set precond to auto to let axeb choose another"
                      : "set precond to auto to let axeb reorder the rows";
}

/* Readies the sweeps for factors on this pattern, unless they are. */
static axeb_status analyse(ilu *u, const matrix *pattern, int64_t precision) {
    factors *f = &u->factors;
    if (!f->sweeps)
        TRY(factors_analyse(f, pattern, SWEEP_BOTH, precision));
    f->precision = precision, f->name = u->name, f->advice = pivot_advice(u->recipe);
    f->adjustment = (adjustment){.relaxation = u->recipe->relaxation,
                                 .hermitian = u->recipe->precond == PRECOND_IC0};
    return factors_require_diagonal(f);
}

/* ---- On the matrix's own pattern ---- */

static axeb_status eliminate_copy(ilu *u, const matrix *a, arena *scratch, void **values) {
    TRY(copy_into(a->queue, scratch, values, a->csr.values, a->csr.nnz, type_size(a->csr.type)));
    return factors_eliminate(&u->factors, *values);
}

static axeb_status make_ilu0(ilu *u, const matrix *a, ilu_terms terms, arena *scratch) {
    void *values = NULL;
    TRY(analyse(u, a, terms.precision));
    return terms.may_spoil ? factors_eliminate(&u->factors, a->csr.values)
                           : eliminate_copy(u, a, scratch, &values);
}

static axeb_status require_hermitian(const matrix *a) {
    queue *q = a->queue;
    traits t;
    TRY(q->backend->survey(q, &a->csr, &t));
    int64_t unreal = a->csr.rows - t.zero - t.positive - t.negative;
    if (t.not_hermitian + unreal == 0)
        return AXEB_OK;
    return FAIL(q->message, AXEB_BAD_ARGUMENT,
                "IC(0) needs a %s matrix, and %" PRId64 " entries of this one differ from %s; set "
                "precond to ilu0",
                type_is_complex(a->csr.type) ? "Hermitian" : "symmetric", t.not_hermitian + unreal,
                type_is_complex(a->csr.type) ? "the conjugate of their mirror image"
                                             : "their mirror image");
}

/* For a Hermitian matrix U is D L^H, so the elimination of ILU(0) serves. */
static axeb_status make_ic0(ilu *u, const matrix *a, ilu_terms terms, arena *scratch) {
    double *shift = &u->factors.adjustment.shift;
    void *values = NULL;
    if (!u->recipe->is_hermitian)
        TRY(require_hermitian(a));
    TRY(analyse(u, a, terms.precision));
    axeb_status status = eliminate_copy(u, a, scratch, &values);
    while (status == AXEB_ZERO_PIVOT && *shift < LAST_SHIFT) {
        *shift = fmax(2 * *shift, FIRST_SHIFT);
        status = eliminate_copy(u, a, scratch, &values);
    }
    if (status != AXEB_ZERO_PIVOT)
        return status;
    return FAIL(a->queue->message, status,
                "IC(0) broke down in row %" PRId64 " even with a shift of %g, so the matrix is not "
                "definite; %s",
                u->factors.pivot_row, *shift, u->factors.advice);
}

/* ---- With fill ---- */

/* There is always room for a diagonal. */
static int64_t most_entries(const ilu *u, const csr *a) {
    return larger(a->rows, (int64_t)fmin(u->recipe->max_fill * (double)a->nnz, 0x1p60));
}

static axeb_status find_pattern(ilu *u, const matrix *a, const csr *on_host) {
    csr found;
    ilu_forget(u);
    TRY(fill_by_level(&u->host, on_host, u->recipe->fill_level, most_entries(u, on_host), &found));
    if (found.rows < on_host->rows)
        return FAIL(a->queue->message, AXEB_BAD_ARGUMENT,
                    "%s needs more than max-fill, %g, times the entries of the matrix; raise "
                    "max-fill or max-memory, lower fill-level, or set precond to ilut",
                    u->name, u->recipe->max_fill);
    u->pattern = found;
    return AXEB_OK;
}

static axeb_status make_iluk(ilu *u, const matrix *a, ilu_terms terms, arena *scratch) {
    csr on_host;
    TRY(bring_to_host(a, true, scratch, &on_host));
    if (!u->pattern.offsets)
        TRY(find_pattern(u, a, &on_host));
    csr lu = u->pattern;
    TRY(arena_take(scratch, &lu.values, lu.nnz, type_size(lu.type)));
    spread_values(&on_host, &lu);
    TRY(matrix_init_from_host(&u->filled, &lu, a, NULL));
    TRY(analyse(u, &u->filled, terms.precision));
    return factors_eliminate(&u->factors, u->filled.csr.values);
}

static axeb_status make_ilut(ilu *u, const matrix *a, ilu_terms terms, arena *scratch) {
    const recipe *r = u->recipe;
    csr on_host, lu;
    if (!terms.same_values)
        ilu_forget(u);
    if (!u->columns)
        TRY(TAKE(&u->host, u->columns, a->csr.rows));
    TRY(bring_to_host(a, true, scratch, &on_host));
    threshold_rule rule = {r->drop_tolerance, most_entries(u, &on_host), r->mends_pivots};
    TRY(factor_by_threshold(scratch, &on_host, rule, u->columns, &lu));
    TRY(matrix_init_from_host(&u->filled, &lu, a, NULL));
    TRY(analyse(u, &u->filled, terms.precision));
    return factors_load(&u->factors, u->filled.csr.values);
}

/* The factors in full precision are dropped once they are packed. */
axeb_status ilu_factor(ilu *u, const matrix *a, ilu_terms terms) {
    int64_t kind = u->recipe->precond;
    arena host = {.heap = a->queue->host}, memory = {.heap = a->queue->memory};
    axeb_status status = kind == PRECOND_ILU0   ? make_ilu0(u, a, terms, &memory)
                         : kind == PRECOND_IC0  ? make_ic0(u, a, terms, &memory)
                         : kind == PRECOND_ILUK ? make_iluk(u, a, terms, &host)
                                                : make_ilut(u, a, terms, &host);
    if (status == AXEB_OK)
        u->fill = a->csr.nnz > 0 ? (double)u->factors.a->csr.nnz / (double)a->csr.nnz : 1;
    matrix_free(&u->filled);
    arena_clear(&memory);
    arena_clear(&host);
    return status;
}
