#include "solver.h"

#include <inttypes.h>

#include "clock.h"
#include "norm.h"

enum {
    FRUITLESS_CYCLES = 3,  /* in a row, before giving up */
    NARROW_PATIENCE = 300, /* iterations without progress before factors are widened */
};

/* One solve. Between cycles the method's vectors are free, and two of them are borrowed. */
typedef struct attempt {
    solver *solver;
    queue *queue;
    const csr *a;
    void *candidate, *residual; /* in the caller's order */
    int64_t limit, iterations, cycles;
    int fruitless;
    double b_norm, target;
    double norm; /* of the best iterate's residual */
} attempt;

void solver_init(solver *s, const matrix *a, partners *p, const options *o) {
    *s = (solver){.history = {.memory = {.heap = a->queue->host}, .partners = p},
                  .memory = {.heap = a->queue->memory}};
    recipe named = recipe_as_named(o);
    krylov_init(&s->krylov, a, p, &named);
}

void solver_free(solver *s) {
    krylov_free(&s->krylov);
    arena_clear(&s->history.memory);
    arena_clear(&s->memory);
}

void solver_set_preconditioner(solver *s, axeb_preconditioner apply, void *user) {
    s->krylov.precond.custom = apply, s->krylov.precond.user = user;
    s->version = 0;
}

/* Over all ranks. */
static axeb_status whole_norm(const solver *s, int64_t length, const void *x, double *norm) {
    const matrix *a = s->krylov.a;
    TRY(a->queue->backend->norm(a->queue, a->csr.type, length, x, norm));
    if (!s->krylov.partners)
        return AXEB_OK;
    squares own = {0};
    squares_add(&own, *norm);
    double all[] = {own.tiny, own.ordinary, own.huge};
    TRY(partners_add_up(s->krylov.partners, all, 3));
    *norm = squares_norm((squares){all[0], all[1], all[2]});
    return AXEB_OK;
}

/* `made` is how the making of this rank's preconditioner went. */
static axeb_status take_stock(solver *s, axeb_status made) {
    const precond *m = &s->krylov.precond;
    TRY(partners_agree(s->krylov.partners, made));
    double ranks[] = {precond_can_widen(m), precond_is_double(m), precond_is_single(m)};
    TRY(partners_add_up(s->krylov.partners, ranks, 3));
    s->can_widen = ranks[0] > 0;
    s->factor_precision = ranks[1] > 0 ? "double" : ranks[2] > 0 ? "single" : "";
    s->version = s->krylov.a->version;
    return AXEB_OK;
}

static axeb_status equip(solver *s) {
    const matrix *a = s->krylov.a;
    TRY(whole_norm(s, a->csr.nnz, a->csr.values, &s->matrix_norm));
    TRY(krylov_update(&s->krylov));
    if (!s->b)
        TRY(take_vector(a, &s->memory, &s->b));
    return s->best ? AXEB_OK : take_vector(a, &s->memory, &s->best);
}

static axeb_status set_up(solver *s) {
    if (s->version == s->krylov.a->version)
        return AXEB_OK;
    s->version = 0;
    return take_stock(s, equip(s));
}

static axeb_status copy(const attempt *t, void *to, const void *from) {
    return t->queue->backend->copy(t->queue, to, from, vector_bytes(t->solver->krylov.a));
}

static axeb_status norm_of(const attempt *t, const void *x, double *norm) {
    return whole_norm(t->solver, t->a->rows, x, norm);
}

/* residual = b - A x */
static axeb_status measure(const attempt *t, void *x, double *norm) {
    const krylov *k = &t->solver->krylov;
    if (k->partners)
        TRY(k->partners->fetch(k->partners, x, false, NOTHING_MEANWHILE));
    TRY(t->queue->backend->residual(t->queue, t->a, t->solver->b, with_ghosts(k->a, x),
                                    t->residual));
    return norm_of(t, t->residual, norm);
}

static axeb_status clear(const attempt *t, void *x) {
    return t->queue->backend->zero(t->queue, x, vector_bytes(t->solver->krylov.a));
}

static axeb_status require_finite_rows(const attempt *t, const void *x, const char *name) {
    const krylov *k = &t->solver->krylov;
    if (!k->partners)
        return require_finite(t->queue, t->a->type, t->a->rows, x, name);
    int64_t row = NOWHERE;
    axeb_status status =
        t->queue->backend->find_non_finite(t->queue, t->a->type, t->a->rows, x, &row);
    if (status == AXEB_OK && row != NOWHERE)
        status = FAIL(t->queue->message, AXEB_NON_FINITE, "%s is NaN or infinite in row %" PRId64,
                      name, row_name(k->a, row));
    return partners_agree(k->partners, status);
}

/* NULL stands for zero. */
static axeb_status take_input(const attempt *t, void *to, const void *from, const char *name,
                              double *norm) {
    TRY(from ? copy(t, to, from) : clear(t, to));
    TRY(norm_of(t, to, norm));
    if (isfinite(*norm))
        return AXEB_OK;
    TRY(require_finite_rows(t, to, name));
    return FAIL(t->queue->message, AXEB_NON_FINITE, "the norm of %s overflows", name);
}

static axeb_status begin(attempt *t, const options *o, const void *b, const void *guess) {
    solver *s = t->solver;
    double guess_norm = 0;
    TRY(take_input(t, s->b, b, "b", &t->b_norm));
    if (guess || s->krylov.partners)
        TRY(take_input(t, s->best, guess, "guess", &guess_norm));

    /* Only x = 0 can meet a tolerance that is relative to b = 0. */
    bool to_rhs = o->relative_to == RELATIVE_TO_RHS;
    if (guess_norm > 0 && (t->b_norm > 0 || !to_rhs)) {
        TRY(measure(t, s->best, &t->norm));
    } else {
        TRY(clear(t, s->best));
        TRY(copy(t, t->residual, s->b));
        t->norm = t->b_norm;
    }
    if (!isfinite(t->norm))
        return FAIL(t->queue->message, AXEB_NON_FINITE, "the residual of the guess overflows");

    s->history.reference = to_rhs ? t->b_norm : t->norm;
    t->target = options_tolerance(o, t->a->type, s->history.reference);
    return history_add(&s->history, t->norm);
}

/* The cycle sees its residual scaled to a norm near 1, so the scale of b does not matter. After
 * the first it aims past the target, which its own estimate has just been seen to miss. It never
 * aims below rounding level, where that estimate means nothing. */
static recurrence first_state(const attempt *t) {
    bool single = type_is_single(t->a->type);
    double epsilon = type_epsilon(t->a->type);
    double unit = ldexp(1, ilogb(fmax(t->norm, DBL_MIN)));
    return (recurrence){.next = 1,
                        .iteration = t->iterations,
                        .best_iteration = t->iterations,
                        .limit = t->limit,
                        .patience = t->solver->can_widen ? NARROW_PATIENCE : INT64_MAX,
                        .target = fmax(t->target / unit / (t->cycles > 0 ? 2 : 1), epsilon),
                        .best_norm = t->norm / unit,
                        .unit = unit,
                        .negligible = single ? epsilon * epsilon : epsilon};
}

/* A cycle finds a correction to the best iterate, which is thus rounded only once. The result is
 * kept if its true residual is smaller. */
static axeb_status improve(attempt *t, verdict *ended) {
    solver *s = t->solver;
    krylov *k = &s->krylov;
    queue *q = t->queue;
    const int32_t *order = precond_order(&k->precond);
    recurrence state = first_state(t);

    TRY(clear(t, k->x[0]));
    TRY(q->backend->gather(q, t->a->type, t->a->rows, order, 1 / state.unit, t->residual, k->r));
    TRY(krylov_start(k, &state, t->fruitless > 0 ? (uint64_t)t->cycles : 0));
    TRY(cycle_run(k, &s->history, &state));
    t->iterations = state.iteration, t->cycles++;
    *ended = (verdict)state.stop;

    double norm = 0;
    TRY(copy(t, t->candidate, s->best));
    TRY(q->backend->scatter_add(q, t->a->type, t->a->rows, order, k->x[state.best], t->candidate));
    TRY(measure(t, t->candidate, &norm));
    t->fruitless = norm < 0.9 * t->norm ? 0 : t->fruitless + 1;
    if (!(norm < t->norm))
        return measure(t, s->best, &norm);
    t->norm = norm;
    return copy(t, s->best, t->candidate);
}

static axeb_status give_up(const attempt *t, axeb_status status, const char *what,
                           const char *advice) {
    double reference = t->solver->history.reference;
    return FAIL(t->queue->message, status,
                "%s %s after %" PRId64 " iterations, at a relative residual of %.2e where %.2e was "
                "asked; %s",
                krylov_name(&t->solver->krylov), what, t->iterations, t->norm / reference,
                t->target / reference, advice);
}

static axeb_status widen(attempt *t) {
    solver *s = t->solver;
    s->version = 0; /* until the factors are whole again */
    t->fruitless = 0;
    return take_stock(s, precond_widen(&s->krylov.precond));
}

static axeb_status converge(attempt *t) {
    const solver *s = t->solver;
    const char *other_way = s->krylov.method == METHOD_CG
                                ? "it needs a Hermitian positive definite matrix, so try bicgstab"
                                : "try another preconditioner";
    verdict ended = RUNNING;
    while (t->norm > t->target) {
        if (s->history.stop_asked)
            return AXEB_STOPPED;
        if (t->iterations >= t->limit)
            return give_up(t, AXEB_ITERATION_LIMIT, "reached its limit",
                           t->fruitless > 0 ? other_way : "raise max-iter");
        if ((ended == STALLED || t->fruitless > 0) && s->can_widen)
            TRY(widen(t));
        if (t->fruitless == FRUITLESS_CYCLES && ended == BROKE_DOWN)
            return give_up(t, AXEB_BREAKDOWN, "broke down, and restarts did not help,", other_way);
        if (t->fruitless == FRUITLESS_CYCLES && ended == STALLED &&
            s->krylov.method == METHOD_GMRES)
            return give_up(t, AXEB_STAGNATION, "stagnated",
                           "raise restart, or try another preconditioner");
        if (t->fruitless == FRUITLESS_CYCLES)
            return give_up(t, AXEB_STAGNATION, "stagnated",
                           "rounding allows no better for this system, so raise rtol");
        TRY(improve(t, &ended));
    }
    return AXEB_OK;
}

static axeb_status finish(const attempt *t, void *x, axeb_report *report) {
    const solver *s = t->solver;
    double x_norm = 0;
    TRY(copy(t, x, s->best));
    TRY(norm_of(t, s->best, &x_norm));
    report->iterations = t->iterations;
    report->restarts = t->cycles > 0 ? t->cycles - 1 : 0;
    report->relative_residual = t->norm == 0 ? 0 : t->norm / s->history.reference;
    report->backward_error = t->norm == 0 ? 0 : t->norm / (s->matrix_norm * x_norm + t->b_norm);
    report->factor_precision = s->factor_precision;
    report->spmv_seconds = s->krylov.seconds[PHASE_SPMV];
    report->apply_seconds = s->krylov.seconds[PHASE_APPLY];
    report->vector_seconds = s->krylov.seconds[PHASE_VECTORS];
    report->communication_seconds = s->krylov.seconds[PHASE_COMMUNICATION];
    return AXEB_OK;
}

axeb_status solver_solve(solver *s, const options *o, const void *b, const void *guess, void *x,
                         axeb_report *report) {
    krylov *k = &s->krylov;
    report->method = krylov_name(k), report->precond = precond_name(&k->precond);
    s->history.count = 0, s->history.monitor_asked = s->history.stop_asked = false;
    if (k->partners)
        k->partners->wants_stop = false;
    k->profile = o->profile;
    for (int p = 0; p < PHASES; p++)
        k->seconds[p] = 0;

    double start = clock_seconds();
    axeb_status status = set_up(s);
    double ready = clock_seconds();
    report->setup_seconds = ready - start;
    TRY(status);

    attempt t = {.solver = s,
                 .queue = k->a->queue,
                 .a = &k->a->csr,
                 .candidate = k->p,
                 .residual = k->v,
                 .limit = o->max_iter};
    TRY(begin(&t, o, b, guess));
    status = converge(&t);
    if (k->partners && is_machine_fault(status))
        return status;
    TRY(finish(&t, x, report));
    report->solve_seconds = clock_seconds() - ready;
    return status;
}
