#include "converge.h"

enum {
    FRUITLESS_CYCLES = 3,  /* in a row, before giving up */
    NARROW_PATIENCE = 300, /* iterations without progress before factors are widened */
};

static const char beyond_rounding[] = "rounding allows no better for this system, so raise rtol";

/* ---- Krylov methods ---- */

axeb_status take_stock(const krylov *k, axeb_status made, stock *s) {
    const precond *m = &k->precond;
    s->precision = NULL;
    TRY(partners_agree(k->partners, made));
    double nnz = (double)k->a->csr.nnz;
    double all[] = {precond_can_widen(m), precond_is_double(m), precond_is_single(m),
                    nnz * precond_fill(m), nnz};
    TRY(partners_add_up(k->partners, all, sizeof all / sizeof *all));
    *s = (stock){.can_widen = all[0] > 0,
                 .precision = all[1] > 0   ? "double"
                              : all[2] > 0 ? "single"
                                           : "",
                 .fill = all[4] > 0 ? all[3] / all[4] : 0};
    return AXEB_OK;
}

/* The cycle sees its residual scaled to a norm near 1, so the scale of b does not matter. After
 * the first it aims past the target, which its own estimate has just been seen to miss. It never
 * aims below rounding level, where that estimate means nothing. */
static recurrence first_state(const attempt *t, const stock *s) {
    bool single = type_is_single(t->a->csr.type);
    double epsilon = type_epsilon(t->a->csr.type);
    double unit = ldexp(1, ilogb(fmax(t->norm, DBL_MIN)));
    return (recurrence){.next = 1,
                        .iteration = t->iterations,
                        .best_iteration = t->iterations,
                        .limit = t->limit,
                        .patience = s->can_widen ? NARROW_PATIENCE : INT64_MAX,
                        .target = fmax(t->target / unit / (t->cycles > 0 ? 2 : 1), epsilon),
                        .best_norm = t->norm / unit,
                        .unit = unit,
                        .negligible = single ? epsilon * epsilon : epsilon};
}

static axeb_status run_cycle(attempt *t, krylov *k, const stock *s, verdict *ended) {
    queue *q = t->a->queue;
    const csr *a = &t->a->csr;
    const int32_t *order = precond_order(&k->precond);
    recurrence state = first_state(t, s);

    TRY(q->backend->zero(q, k->x[0], vector_bytes(t->a)));
    TRY(q->backend->gather(q, a->type, a->rows, order, 1 / state.unit, t->residual, k->r));
    TRY(krylov_start(k, &state, t->fruitless > 0 ? (uint64_t)t->cycles : 0));
    TRY(cycle_run(k, t->history, t->best, &state));
    t->iterations = state.iteration;
    *ended = (verdict)state.stop;
    return attempt_correct(t, order, k->x[state.best]);
}

static const char *name_of(const krylov *k) {
    return method_name(&k->precond.recipe);
}

static const char *other_way(const krylov *k) {
    return k->method == METHOD_CG ? "it needs a Hermitian positive definite matrix, so try bicgstab"
                                  : "try another preconditioner";
}

static axeb_status name_the_stall(const attempt *t, const krylov *k, verdict ended) {
    const char *who = name_of(k);
    if (ended == BROKE_DOWN)
        return attempt_give_up(t, AXEB_BREAKDOWN, who, "broke down, and restarts did not help,",
                               other_way(k));
    bool restarts_too_soon = ended == STALLED && k->method == METHOD_GMRES;
    return attempt_give_up(t, AXEB_STAGNATION, who, "stagnated",
                           restarts_too_soon ? "raise restart, or try another preconditioner"
                                             : beyond_rounding);
}

axeb_status converge_by_cycles(attempt *t, krylov *k, stock *s) {
    verdict ended = RUNNING;
    t->fruitless = 0;
    while (t->norm > t->target) {
        if (t->history->stop_asked)
            return AXEB_STOPPED;
        if (t->iterations >= t->limit)
            return attempt_give_up(t, AXEB_ITERATION_LIMIT, name_of(k), "reached its limit",
                                   t->fruitless > 0 ? other_way(k) : "raise max-iter");
        if (t->history->is_left)
            return attempt_give_up(t, AXEB_STAGNATION, name_of(k), "was too slow", other_way(k));
        if ((ended == STALLED || t->fruitless > 0) && s->can_widen) {
            TRY(take_stock(k, precond_widen(&k->precond), s));
            t->fruitless = 0;
        }
        if (t->fruitless == FRUITLESS_CYCLES)
            return name_the_stall(t, k, ended);
        TRY(run_cycle(t, k, s, &ended));
    }
    return AXEB_OK;
}

/* ---- Direct solves ---- */

static axeb_status name_the_miss(const attempt *t, const whole_factors *w) {
    if (w->condition * type_epsilon(t->a->csr.type) < 1)
        return attempt_give_up(t, AXEB_STAGNATION, "refinement", "stagnated", beyond_rounding);
    return FAIL(t->a->queue->message, AXEB_SINGULAR,
                "the matrix is singular to working precision, with a condition number of about "
                "%.1e, and the relative residual stays at %.2e",
                w->condition, attempt_relative_residual(t));
}

/* Refinement that gains less than this much a step is worth new factors. */
static const double GOOD_GAIN = 4;

axeb_status converge_by_factors(attempt *t, whole_factors *w, axeb_op op) {
    bool is_slow = false;
    t->fruitless = 0;
    while (t->norm > t->target) {
        bool is_hardened = false;
        if (t->history->stop_asked)
            return AXEB_STOPPED;
        if (t->iterations >= t->limit)
            return attempt_give_up(t, AXEB_ITERATION_LIMIT, "refinement", "reached its limit",
                                   "raise max-iter");
        if (is_slow)
            TRY(whole_harden(w, &is_hardened));
        if (t->fruitless > 0 && !is_hardened)
            return name_the_miss(t, w);

        double before = t->norm;
        TRY(direct_solve(w->direct, op, t->residual, t->residual));
        TRY(attempt_correct(t, NULL, t->residual));
        is_slow = t->norm * GOOD_GAIN > before;
        t->iterations++;
        TRY(history_add(t->history, t->norm));
        history_show(t->history, t->a->queue, t->best);
    }
    return AXEB_OK;
}
