/* Public calls on triangular matrices and incomplete factors. */
#include "call.h"
#include "factors.h"

/* What both kinds of handle are. */
typedef struct triangles {
    arena self, memory;
    const axeb_sparse *a;
    factors factors;
    void *values;          /* ILU(0) only: the factors as elimination left them */
    axeb_sparse *consumed; /* `a`, if it belongs to this handle and has lost its arrays */
} triangles;

struct axeb_triangular {
    triangles t;
};

struct axeb_ilu {
    triangles t;
};

static void release(void *handle) {
    triangles *t = handle;
    factors_free(&t->factors);
    arena_clear(&t->memory);
}

static void destroy(triangles *t) {
    if (!t)
        return;
    axeb_sparse *consumed = t->consumed;
    destroy_handle(t, t->a, release);
    axeb_sparse_destroy(consumed);
}

/* A handle's first member is its `triangles`, and a NULL handle has none. */
static axeb_status call_with(call *c, const void *handle) {
    return call_on(c, handle ? ((const triangles *)handle)->a : NULL);
}

/* `consumed` is NULL, or the matrix if its arrays may be used up. */
static axeb_status prepare(triangles *t, sweep_kind kind, matrix *consumed) {
    const matrix *a = &t->a->matrix;
    int64_t precision =
        kind == SWEEP_BOTH ? t->a->context->options.factor_precision : PRECISION_DOUBLE;
    TRY(factors_analyse(&t->factors, a, kind, precision));
    if (kind != SWEEP_BOTH)
        return factors_load(&t->factors, a->csr.values);
    if (!consumed)
        return arena_take(&t->memory, &t->values, a->csr.nnz, type_size(a->csr.type));
    TRY(factors_eliminate(&t->factors, consumed->csr.values));
    matrix_free(consumed);
    return AXEB_OK;
}

static axeb_status create(const axeb_sparse *a, sweep_kind kind, matrix *consumed,
                          triangles **made) {
    triangles *t = NULL;
    TRY(NEW_OWNER(&a->context->host, t));
    t->a = a, t->memory.heap = a->matrix.queue->memory;

    call c;
    axeb_status status = call_on(&c, a);
    if (status == AXEB_OK)
        status = call_end(&c, prepare(t, kind, consumed));
    if (status == AXEB_OK)
        *made = t;
    else
        destroy(t);
    return status;
}

static axeb_status require_loaded(const triangles *t) {
    if (!t->factors.loaded)
        return FAIL(&t->a->context->message, AXEB_BAD_ARGUMENT,
                    "there are no factors: the latest factorization or update failed, or none ran");
    return AXEB_OK;
}

static axeb_status sweep(call *c, const triangles *t, const void *b, void *x, bool ordered) {
    int64_t rows = t->a->matrix.csr.rows;
    TRY(require_loaded(t));
    TRY(call_input(c, scalars(t->a, "the right-hand side", b, rows), &b));
    TRY(call_output(c, scalars(t->a, "the result", x, rows), false, &x));
    return c->queue->backend->sweeps_solve(c->queue, t->factors.sweeps, b, x, ordered, NULL);
}

static axeb_status solve(void *handle, const void *b, void *x, bool ordered) {
    const triangles *t = handle;
    call c;
    TRY(call_capturable(&c, t ? t->a : NULL));
    return call_end(&c, sweep(&c, t, b, x, ordered));
}

/* ---- Triangular matrices ---- */

axeb_status axeb_triangular_create(const axeb_sparse *a, axeb_triangle triangle,
                                   axeb_triangular **triangular) {
    if (triangular)
        *triangular = NULL;
    if (!a)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(a->context, triangular);
    if (triangle < AXEB_LOWER || triangle > AXEB_UNIT_UPPER)
        return FAIL(&a->context->message, AXEB_BAD_ARGUMENT, "%d is no axeb_triangle", triangle);
    triangles *t = NULL;
    TRY(create(a, (sweep_kind)triangle, NULL, &t));
    *triangular = (axeb_triangular *)t;
    return AXEB_OK;
}

void axeb_triangular_destroy(axeb_triangular *triangular) {
    destroy((triangles *)triangular);
}

axeb_status axeb_triangular_update(axeb_triangular *triangular) {
    call c;
    TRY(call_with(&c, triangular));
    return call_end(&c, factors_load(&triangular->t.factors, triangular->t.a->matrix.csr.values));
}

axeb_status axeb_triangular_solve(axeb_triangular *triangular, const void *b, void *x) {
    return solve(triangular, b, x, false);
}

/* ---- ILU(0) ---- */

axeb_status axeb_ilu_analyse(const axeb_sparse *a, axeb_ilu **ilu) {
    if (ilu)
        *ilu = NULL;
    if (!a)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(a->context, ilu);
    triangles *t = NULL;
    TRY(create(a, SWEEP_BOTH, NULL, &t));
    *ilu = (axeb_ilu *)t;
    return AXEB_OK;
}

static axeb_status consume(axeb_sparse *a, axeb_ilu **ilu) {
    if (!ilu)
        return FAIL(&a->context->message, AXEB_BAD_ARGUMENT, "axeb_ilu_consume: ilu is NULL");
    triangles *t = NULL;
    TRY(create(a, SWEEP_BOTH, &a->matrix, &t));
    t->consumed = a;
    *ilu = (axeb_ilu *)t;
    return AXEB_OK;
}

axeb_status axeb_ilu_consume(axeb_sparse *a, axeb_ilu **ilu) {
    if (ilu)
        *ilu = NULL;
    axeb_status status = a ? consume(a, ilu) : AXEB_BAD_ARGUMENT;
    if (status != AXEB_OK)
        axeb_sparse_destroy(a);
    return status;
}

void axeb_ilu_destroy(axeb_ilu *ilu) {
    destroy((triangles *)ilu);
}

static axeb_status require_pattern(const triangles *t) {
    if (t->consumed)
        return FAIL(&t->a->context->message, AXEB_BAD_ARGUMENT,
                    "the factors of axeb_ilu_consume can only be applied; use axeb_ilu_analyse");
    return AXEB_OK;
}

static axeb_status factor(triangles *t) {
    const matrix *a = &t->a->matrix;
    TRY(require_pattern(t));
    TRY(a->queue->backend->copy(a->queue, t->values, a->csr.values, value_bytes(a)));
    return factors_eliminate(&t->factors, t->values);
}

axeb_status axeb_ilu_factor(axeb_ilu *ilu) {
    call c;
    TRY(call_with(&c, ilu));
    return call_end(&c, factor(&ilu->t));
}

static axeb_status refactor(call *c, triangles *t, const void *values) {
    TRY(require_pattern(t));
    TRY(call_input(c, scalars(t->a, "values", values, t->a->matrix.given_nnz), &values));
    TRY(matrix_arrange(&t->a->matrix, values, t->values));
    return factors_eliminate(&t->factors, t->values);
}

axeb_status axeb_ilu_refactor(axeb_ilu *ilu, const void *values) {
    call c;
    TRY(call_with(&c, ilu));
    return call_end(&c, refactor(&c, &ilu->t, values));
}

const char *axeb_ilu_precision(const axeb_ilu *ilu) {
    return ilu ? factors_precision_name(&ilu->t.factors) : "";
}

axeb_pivot axeb_ilu_zero_pivot(const axeb_ilu *ilu, int64_t *row) {
    axeb_pivot pivot = ilu ? ilu->t.factors.pivot : AXEB_PIVOT_FINE;
    if (row && pivot != AXEB_PIVOT_FINE)
        *row = ilu->t.factors.pivot_row;
    return pivot;
}

axeb_status axeb_ilu_apply(axeb_ilu *ilu, const void *r, void *z) {
    return solve(ilu, r, z, false);
}

axeb_status axeb_ilu_apply_ordered(axeb_ilu *ilu, const void *r, void *z) {
    return solve(ilu, r, z, true);
}

static axeb_status export_order(call *c, const triangles *t, const int32_t *order) {
    const matrix *a = &t->a->matrix;
    if (!t->factors.sweeps)
        return refuse_pivot(a, "ILU(0)", AXEB_PIVOT_STRUCTURAL, a->gap, t->factors.advice);
    array given = {"order", order, a->csr.rows, sizeof *order};
    const int32_t *own = c->queue->backend->sweeps_order(t->factors.sweeps);
    if (own)
        return call_export(c, given, own);

    arena scratch = {.heap = c->queue->host};
    int32_t *identity = NULL;
    TRY(TAKE(&scratch, identity, a->csr.rows));
    for (int32_t k = 0; k < a->csr.rows; k++)
        identity[k] = k;
    axeb_status status = call_export(c, given, identity);
    arena_clear(&scratch);
    return status;
}

axeb_status axeb_ilu_order(const axeb_ilu *ilu, int32_t *order) {
    call c;
    TRY(call_with(&c, ilu));
    return call_end(&c, export_order(&c, &ilu->t, order));
}

static axeb_status export_factors(call *c, const triangles *t, const void *values) {
    TRY(require_pattern(t));
    TRY(require_loaded(t));
    return call_export(c, scalars(t->a, "values", values, t->a->matrix.csr.nnz), t->values);
}

axeb_status axeb_ilu_factors(const axeb_ilu *ilu, void *values) {
    call c;
    TRY(call_with(&c, ilu));
    return call_end(&c, export_factors(&c, &ilu->t, values));
}
