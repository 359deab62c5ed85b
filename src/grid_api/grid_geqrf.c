/* The public calls of QR on a grid. */
#include "factor_call.h"

enum { MATRIX_C = MATRIX_B, MATRIX_Q = MATRIX_B, MATRIX_R = MATRIX_X };

typedef struct qr_call {
    void *tau; /* these three are the caller's */
    int64_t reflectors;
    axeb_side side;

    grid_qr qr;
    spread c; /* where it is worked on */
    bool copies_c;
} qr_call;

/* ---- What they share ---- */

static axeb_status add_tau(factor_call *c, int64_t count) {
    const qr_call *s = c->request->rest;
    message *m = &c->base.grid->context->message;
    view tau = view_packed(c->base.matrices[MATRIX_A].local.type, count, 1, s->tau);
    c->vector = dense_tau(&(dense_request){.tau = tau});
    for (int k = 0; k < c->base.count && s->tau; k++)
        TRY(check_apart(m, k ? "C and tau" : "A and tau", c->base.matrices[k].local, tau));
    return AXEB_OK;
}

static axeb_status equip(factor_call *c) {
    qr_call *s = c->request->rest;
    TRY(grid_guard_init(&c->tools.guard, &c->base.work, &c->tools.factors));
    c->tools.guard.lenient = c->base.grid->context->options.no_checks;
    return grid_qr_init(&s->qr, &c->base.work, &c->tools.factors, uses_of_qr(&c->task));
}

static axeb_status fetch_reflectors(factor_call *c) {
    qr_call *s = c->request->rest;
    TRY(factor_call_fetch_a(c));
    TRY(factor_call_copy_vector(c, s->qr.tau.values, s->tau));
    return grid_guard_reflectors(&c->tools.guard,
                                 view_columns(s->qr.tau, (span){0, c->vector.length}));
}

static axeb_status run(const factor_routine *routine, factor_request r, qr_call s) {
    r.rest = &s;
    return factor_call_run(&r, routine);
}

/* ---- geqrf ---- */

static axeb_status check_geqrf(factor_call *c, terms *t, dense_request *whole) {
    (void)t;
    return add_tau(c, view_diagonal(whole->a).cols);
}

/* No entry of a reflector exceeds 1, so overflow shows in R or in tau. */
static axeb_status geqrf(factor_call *c) {
    qr_call *s = c->request->rest;
    const spread *a = &c->tools.factors.a;
    TRY(factor_call_fetch_a(c));
    TRY(grid_guard_matrix(&c->tools.guard, "A", a));
    TRY(grid_qr_factor(&s->qr, NULL));
    TRY(factor_call_deliver(c, &c->base.matrices[MATRIX_A]));
    TRY(factor_call_copy_vector(c, s->tau, s->qr.tau.values));
    spread r = spread_part(*a, (span){0, step_count(a)}, (span){0, a->cols.length});
    return grid_guard_result(&c->tools.guard, "R", &r, s->qr.tau);
}

static axeb_status geqrf_alone(axeb_context *context, const factor_request *r, const view *m) {
    const qr_call *s = r->rest;
    return axeb_geqrf(context, &m[MATRIX_A], s->tau);
}

axeb_status axeb_mpi_geqrf(const axeb_distributed *a, void *tau) {
    static const factor_routine routine = {{"A"}, check_geqrf, equip, geqrf, geqrf_alone};
    return run(&routine, (factor_request){AXEB_GEQRF, .matrices = {a}}, (qr_call){.tau = tau});
}

/* ---- orgqr ---- */

static axeb_status check_orgqr(factor_call *c, terms *t, dense_request *whole) {
    const qr_call *s = c->request->rest;
    terms_add(t, "A", "number of reflectors", s->reflectors);
    TRY(check_reflector_count(&c->base.grid->context->message, whole->a, s->reflectors));
    return add_tau(c, s->reflectors);
}

static axeb_status orgqr(factor_call *c) {
    qr_call *s = c->request->rest;
    TRY(fetch_reflectors(c));
    TRY(grid_qr_form_q(&s->qr, s->reflectors));
    return factor_call_deliver(c, &c->base.matrices[MATRIX_A]);
}

static axeb_status orgqr_alone(axeb_context *context, const factor_request *r, const view *m) {
    const qr_call *s = r->rest;
    return axeb_orgqr(context, &m[MATRIX_A], s->reflectors, s->tau);
}

axeb_status axeb_mpi_orgqr(const axeb_distributed *a, int64_t count, const void *tau) {
    static const factor_routine routine = {{"A"}, check_orgqr, equip, orgqr, orgqr_alone};
    return run(&routine, (factor_request){AXEB_ORGQR, .matrices = {a}},
               (qr_call){.tau = (void *)tau, .reflectors = count});
}

/* ---- ormqr ---- */

static axeb_status check_ormqr(factor_call *c, terms *t, dense_request *whole) {
    const qr_call *s = c->request->rest;
    message *m = &c->base.grid->context->message;
    spread *a = &c->base.matrices[MATRIX_A];
    terms_add(t, "the side of C", NULL, s->side);
    TRY(check_reflection(m, s->side, whole->op, whole->a, whole->b));
    *a = spread_columns(*a, (span){0, step_count(a)});
    whole->a = spread_shape(a), whole->side = s->side;
    c->task.columns = lines_of(whole);
    TRY(check_apart(m, "A and C", a->local, c->base.matrices[MATRIX_C].local));
    return add_tau(c, a->cols.length);
}

static axeb_status equip_ormqr(factor_call *c) {
    qr_call *s = c->request->rest;
    const spread *a = &c->tools.factors.a;
    TRY(equip(c));
    s->c = c->base.matrices[MATRIX_C];
    s->copies_c = s->side == AXEB_RIGHT || !cyclic_is_alike(s->c.rows, a->rows) ||
                  s->c.cols.source == EVERYWHERE || (c->plan.on_gpu && !s->c.all_on_gpu);
    if (!s->copies_c)
        return AXEB_OK;
    return factor_call_take_matrix(c, grid_qr_layout_of_c(a, s->side, c->task.columns), &s->c);
}

static axeb_status ormqr(factor_call *c) {
    qr_call *s = c->request->rest;
    const spread *given = &c->base.matrices[MATRIX_C];
    TRY(fetch_reflectors(c));
    if (s->copies_c)
        TRY(mover_copy(&c->base.mover, &s->c, given));
    TRY(grid_guard_matrix(&c->tools.guard, "C", &s->c));
    TRY(grid_qr_apply(&s->qr, s->side, c->request->op, &s->c));
    if (s->copies_c)
        TRY(mover_copy(&c->base.mover, given, &s->c));
    return grid_guard_result(&c->tools.guard, "C", &s->c, (view){0});
}

static axeb_status ormqr_alone(axeb_context *context, const factor_request *r, const view *m) {
    const qr_call *s = r->rest;
    return axeb_ormqr(context, s->side, r->op, &m[MATRIX_A], s->tau, &m[MATRIX_C]);
}

axeb_status axeb_mpi_ormqr(axeb_side side, axeb_op op, const axeb_distributed *qr, const void *tau,
                           const axeb_distributed *c) {
    static const factor_routine routine = {
        {"A", "C"}, check_ormqr, equip_ormqr, ormqr, ormqr_alone};
    return run(&routine, (factor_request){AXEB_ORMQR, op, .matrices = {qr, c}},
               (qr_call){.tau = (void *)tau, .side = side});
}

/* ---- Thin Q and R ---- */

/* Matrices that lie alike are copied within each rank, so each may answer for itself. */
static bool q_is_a(const factor_call *c) {
    const spread *a = &c->base.matrices[MATRIX_A], *q = a + MATRIX_Q;
    return spread_is_alike(q, a) && starts_as(q->local, a->local);
}

static axeb_status check_thin(factor_call *c, terms *t, dense_request *whole) {
    message *m = &c->base.grid->context->message;
    const spread *a = &c->base.matrices[MATRIX_A], *q = a + MATRIX_Q, *r = a + MATRIX_R;
    (void)t;
    TRY(check_thin_factors(m, whole->a, whole->b, whole->x));
    c->factored = q->cols.length == a->cols.length ? MATRIX_Q : MATRIX_A;
    return check_thin_apart(m, a->local, q->local, r->local, spread_is_alike(q, a));
}

static axeb_status thin(factor_call *c) {
    qr_call *s = c->request->rest;
    const spread *a = &c->base.matrices[MATRIX_A], *q = a + MATRIX_Q, *r = a + MATRIX_R;
    TRY(grid_guard_matrix(&c->tools.guard, "A", a));
    if (plan_copies_factors(&c->task, c->plan) || !q_is_a(c))
        TRY(mover_copy(&c->base.mover, &c->tools.factors.a, a));
    TRY(grid_qr_thin(&s->qr, r));
    TRY(factor_call_deliver(c, q));
    return grid_guard_result(&c->tools.guard, "R", r, (view){0});
}

static axeb_status thin_alone(axeb_context *context, const factor_request *r, const view *m) {
    (void)r;
    return axeb_qr(context, &m[MATRIX_A], &m[MATRIX_Q], &m[MATRIX_R]);
}

axeb_status axeb_mpi_qr(const axeb_distributed *a, const axeb_distributed *q,
                        const axeb_distributed *r) {
    static const factor_routine routine = {{"A", "Q", "R"}, check_thin, equip, thin, thin_alone};
    return run(&routine, (factor_request){AXEB_QR, .matrices = {a, q, r}}, (qr_call){0});
}
