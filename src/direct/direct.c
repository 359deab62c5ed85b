#include "direct.h"

#include "condition.h"
#include "dense_factors.h"
#include "plan.h"
#include "supernodal.h"

struct direct {
    arena memory;
    queue *queue, *cpu;
    const csr *source;
    csr a; /* the same on the host */

    struct plan plan;
    struct digest digest; /* of the values that it is for */
    bool is_planned, is_factored;

    /* One of these has L U = B^T, where B is the scaled A in these orders. */
    supernodes *sparse;
    dense_factors dense;
    int32_t *rows, *columns;

    void *x, *work; /* vectors on the host */
};

static size_t vector_bytes(const direct *d) {
    return (size_t)d->a.rows * type_size(d->a.type);
}

/* ---- Analysis ---- */

static axeb_status fetch_pattern(direct *d) {
    queue *q = d->queue;
    csr *a = &d->a;
    TRY(TAKE(&d->memory, a->offsets, a->rows + 1));
    TRY(TAKE(&d->memory, a->columns, a->nnz));
    TRY(arena_take(&d->memory, &a->values, a->nnz, type_size(a->type)));
    TRY(q->backend->copy(q, a->offsets, d->source->offsets,
                         (size_t)(a->rows + 1) * sizeof *a->offsets));
    TRY(q->backend->copy(q, a->columns, d->source->columns, (size_t)a->nnz * sizeof *a->columns));
    a->lower = NULL;
    return AXEB_OK;
}

static axeb_status fetch_values(direct *d) {
    queue *q = d->queue;
    if (is_on_gpu(q))
        return q->backend->copy(q, d->a.values, d->source->values,
                                (size_t)d->a.nnz * type_size(d->a.type));
    d->a.values = d->source->values;
    return AXEB_OK;
}

static axeb_status require_finite(const direct *d) {
    const csr *a = &d->a;
    int64_t p = NOWHERE;
    TRY(d->cpu->backend->find_non_finite(d->cpu, a->type, a->nnz, a->values, &p));
    if (p == NOWHERE)
        return AXEB_OK;
    int32_t i = 0;
    while (a->offsets[i + 1] <= p)
        i++;
    return FAIL(d->queue->message, AXEB_NON_FINITE, "A(%d, %d) is not finite", i + d->plan.base,
                a->columns[p] + d->plan.base);
}

static axeb_status bring_plan_up_to_date(direct *d) {
    TRY(fetch_values(d));
    digest now = digest_of(&d->a);
    if (d->is_planned && now.hash == d->digest.hash)
        return AXEB_OK;
    d->is_planned = false;
    TRY(require_finite(d));
    TRY(plan_update(&d->plan, now.nonzeros));
    d->is_planned = true, d->digest = now;
    return AXEB_OK;
}

static axeb_status analyse(direct *d, int base, int64_t budget) {
    int32_t n = d->a.rows;
    TRY(plan_init(&d->plan, d->queue, d->cpu, &d->a, base, budget));
    TRY(TAKE(&d->memory, d->rows, n));
    TRY(TAKE(&d->memory, d->columns, n));
    TRY(arena_take(&d->memory, &d->x, n, type_size(d->a.type)));
    TRY(arena_take(&d->memory, &d->work, n, type_size(d->a.type)));
    if (is_on_gpu(d->queue))
        TRY(fetch_pattern(d));
    return bring_plan_up_to_date(d);
}

axeb_status direct_analyse(queue *q, queue *cpu, const csr *a, int base, int64_t budget,
                           direct **out) {
    direct *d = NULL;
    TRY(NEW_OWNER(q->host, d));
    d->queue = q, d->cpu = cpu, d->source = a, d->a = *a;
    axeb_status status = analyse(d, base, budget);
    if (status == AXEB_OK)
        *out = d;
    else
        direct_destroy(d);
    return status;
}

static void drop_factors(direct *d) {
    if (d->sparse)
        d->plan.library->destroy(d->sparse);
    workspace_free(&d->dense.work);
    d->sparse = NULL, d->is_factored = false;
}

void direct_destroy(direct *d) {
    if (!d)
        return;
    drop_factors(d);
    arena_clear(&d->plan.memory);
    arena_clear(&d->memory);
}

forecast direct_forecast(const direct *d) {
    return d->plan.cost;
}

/* ---- Factoring ---- */

typedef struct sparse_call {
    direct *direct;
    lu_task task;
    int32_t *stuck;
} sparse_call;

static axeb_status call_library(void *argument) {
    sparse_call *c = argument;
    direct *d = c->direct;
    return d->plan.library->factor(d->cpu->host, &c->task, &d->sparse, c->stuck);
}

static axeb_status factor_sparse(direct *d, const csr *b, int32_t *stuck) {
    const plan *p = &d->plan;
    sparse_call c = {d, {b, plan_threshold(p), p->order.fill, p->budget}, stuck};
    TRY(watch_tell(d->cpu->host->watch, AXEB_FACTORING, NAN));
    TRY(d->cpu->backend->dense->with_serial_blas(call_library, &c));
    for (int32_t l = 0; l < b->rows; l++)
        d->columns[d->sparse->places[l]] = p->order.columns[l];
    return AXEB_OK;
}

static axeb_status factor_scaled(direct *d, arena *scratch) {
    const plan *p = &d->plan;
    for (int32_t k = 0; k < d->a.rows; k++) {
        d->rows[k] = p->dense_on ? k : p->order.rows[k];
        d->columns[k] = p->dense_on ? k : p->order.columns[k];
    }
    csr b;
    scales by = p->chosen;
    TRY(scaled_copy(scratch, &d->a, (side){d->rows, by.rows}, (side){d->columns, by.columns}, &b));

    int32_t stuck = 0;
    axeb_status status = p->dense_on ? dense_factors_create(&d->dense, p->dense_on, &b, &stuck)
                                     : factor_sparse(d, &b, &stuck);
    if (status == AXEB_SINGULAR)
        return FAIL(d->queue->message, status,
                    "the matrix is singular: elimination leaves nothing of row %d",
                    d->rows[stuck] + d->plan.base);
    return status;
}

axeb_status direct_factor(direct *d) {
    drop_factors(d);
    TRY(bring_plan_up_to_date(d));
    TRY(plan_check(&d->plan));
    arena scratch = {.heap = d->cpu->host};
    axeb_status status = factor_scaled(d, &scratch);
    arena_clear(&scratch);
    if (status != AXEB_OK)
        drop_factors(d);
    d->is_factored = status == AXEB_OK;
    return status;
}

axeb_status direct_harden(direct *d, bool *changed) {
    *changed = !d->plan.dense_on && d->plan.pivots != ANY_PIVOTS && d->plan.lone_row < 0;
    if (!*changed)
        return AXEB_OK;
    plan_harden(&d->plan);
    d->is_planned = false;
    return direct_factor(d);
}

bool direct_is_dense(const direct *d) {
    return d->plan.dense_on != NULL;
}

const char *direct_name(const direct *d) {
    return direct_is_dense(d) ? "dense LU" : "sparse LU";
}

int64_t direct_entries(const direct *d) {
    if (d->plan.dense_on)
        return (int64_t)d->a.rows * d->a.rows;
    return d->sparse ? d->sparse->entries : (int64_t)d->plan.order.fill.entries;
}

/* ---- Solving ---- */

static axeb_status require_factors(const direct *d) {
    if (d->is_factored)
        return AXEB_OK;
    return FAIL(d->queue->message, AXEB_BAD_ARGUMENT, "the matrix has not been factored");
}

/* With the matrix that those scales would turn into B. The vectors are on the host, and b may be
 * x or d->work. */
static axeb_status solve_on_host(direct *d, scales by, axeb_op op, const void *b, void *x) {
    side rows = {d->rows, by.rows}, columns = {d->columns, by.columns};
    bool plain = op == AXEB_PLAIN, conjugate = op == AXEB_CONJUGATE_TRANSPOSE;
    scaled_gather(&d->a, plain ? rows : columns, conjugate, b, d->x);
    if (d->sparse)
        supernodal_solve(d->sparse, d->a.type, plain, d->x, d->work);
    else
        TRY(dense_factors_solve(&d->dense, plain, d->x));
    scaled_scatter(&d->a, plain ? columns : rows, conjugate, d->x, x);
    return AXEB_OK;
}

axeb_status direct_solve(direct *d, axeb_op op, const void *b, void *x) {
    queue *q = d->queue;
    TRY(require_factors(d));
    if (!is_on_gpu(q))
        return solve_on_host(d, d->plan.chosen, op, b, x);
    TRY(q->backend->copy(q, d->work, b, vector_bytes(d)));
    TRY(solve_on_host(d, d->plan.chosen, op, d->work, d->work));
    TRY(q->backend->copy(q, x, d->work, vector_bytes(d)));
    return q->backend->wait(q);
}

/* ---- The condition number ---- */

typedef struct equilibrated {
    operand operand;
    direct *direct;
    scales to_factored;
} equilibrated;

static axeb_status solve_equilibrated(operand *a, axeb_op op, bool swapping, view b) {
    (void)swapping;
    equilibrated *e = (equilibrated *)a;
    return solve_on_host(e->direct, e->to_factored, op, b.values, b.values);
}

static axeb_status estimate_condition(direct *d, workspace *w, double *rcond) {
    static const operand_entries entries = {.solve = solve_equilibrated};
    int32_t n = d->a.rows;
    equilibrated e = {{&entries, view_packed(d->a.type, n, n, NULL), .ruling = NULL}, .direct = d};
    gauge g;
    probes p;
    TRY(TAKE(&w->host, e.to_factored.rows, n));
    TRY(TAKE(&w->host, e.to_factored.columns, n));
    TRY(gauge_init(&g, w, 1));
    TRY(probes_init(&p, w, e.operand.shape));
    p.hasty = true;

    scales balanced = d->plan.balanced, factored = d->plan.chosen;
    double norm = scaled_norm(&d->a, balanced, e.to_factored.columns);
    for (int32_t k = 0; k < n; k++) {
        e.to_factored.rows[k] = factored.rows[k] / balanced.rows[k];
        e.to_factored.columns[k] = factored.columns[k] / balanced.columns[k];
    }
    return condition_estimate(&p, &g, &e.operand, AXEB_NORM_ONE, norm, rcond);
}

axeb_status direct_condition(direct *d, double *estimate) {
    TRY(require_factors(d));
    workspace w = workspace_on(d->cpu);
    double rcond = 0;
    axeb_status status = estimate_condition(d, &w, &rcond);
    workspace_free(&w);
    *estimate = 1 / rcond;
    return status;
}
