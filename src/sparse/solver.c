#include "solver.h"

#include <inttypes.h>
#include <string.h>

#include "clock.h"
#include "digits.h"
#include "small_rows.h"

/* One call of solver_solve(). */
typedef struct pursuit {
    solver *solver;
    const options *options;
    const void *b, *guess;
    axeb_report *report;
    attempt attempt;
    bool has_begun, has_rounded;
    int64_t first_iteration, next_review; /* of the present choice */
} pursuit;

void solver_init(solver *s, const matrix *a, partners *p, whole_factors *whole, const options *o) {
    *s = (solver){.history = {.memory = {.heap = a->queue->host},
                              .progress = progress_in(AXEB_SETTING_UP, NAN),
                              .partners = p},
                  .memory = {.heap = a->queue->memory}};
    recipe named = recipe_as_named(o);
    strategy_init(&s->strategy, a, p, whole, o);
    krylov_init(&s->krylov, a, p, &named);
}

void solver_free(solver *s) {
    krylov_free(&s->krylov);
    arena_clear(&s->history.memory);
    arena_clear(&s->memory);
}

void solver_set_preconditioner(solver *s, axeb_preconditioner apply, void *user) {
    s->krylov.precond.custom = apply, s->krylov.precond.user = user;
    s->strategy.has_custom = apply != NULL;
    solver_forget(s);
}

void solver_forget(solver *s) {
    s->strategy.count = 0, s->version = 0;
}

bool solver_is_intact(const solver *s) {
    return s->version != 0 && s->krylov_version != 0 && s->stock.precision &&
           !strategy_has_run_out(&s->strategy);
}

static const recipe *recipe_of(const solver *s) {
    return &strategy_choice(&s->strategy)->recipe;
}

static bool is_direct(const solver *s) {
    return recipe_of(s)->method == METHOD_DIRECT;
}

static bool is_unsolved(axeb_status status) {
    return status != AXEB_OK && status < AXEB_BAD_ARGUMENT;
}

/* ---- Setting up ---- */

static void adopt_choice(solver *s) {
    krylov_set_recipe(&s->krylov, recipe_of(s));
    s->krylov_version = 0;
}

static axeb_status look_at_values(solver *s) {
    const matrix *a = s->krylov.a;
    bool is_new = false;
    if (s->version == a->version && !strategy_has_run_out(&s->strategy))
        return AXEB_OK;
    if (s->version != a->version)
        s->krylov_version = 0;
    s->version = 0;
    TRY(whole_norm(a, s->krylov.partners, a->csr.nnz, a->csr.values, &s->matrix_norm));
    TRY(strategy_begin(&s->strategy, &is_new));
    if (is_new)
        adopt_choice(s);
    account_open(&s->account, &s->strategy);
    s->version = a->version;
    return AXEB_OK;
}

static axeb_status take_vectors(solver *s) {
    void **vectors[] = {&s->b, &s->best};
    for (int i = 0; i < 2; i++)
        if (!*vectors[i])
            TRY(take_vector(s->krylov.a, &s->memory, vectors[i]));
    return krylov_take_spares(&s->krylov);
}

static axeb_status equip_direct(solver *s) {
    int64_t budget = 0;
    if (!whole_is_current(s->strategy.whole))
        TRY(watch_tell(s->history.memory.heap->watch, AXEB_SETTING_UP, NAN));
    TRY(strategy_budget(&s->strategy, &budget));
    TRY(whole_analyse(s->strategy.whole, budget));
    TRY(whole_factor(s->strategy.whole));
    return take_vectors(s);
}

/* A rank that failed alone would end the call, so those that can go on fail together. */
static axeb_status fail_together(const solver *s, axeb_status made) {
    partners *p = s->krylov.partners;
    double failures = is_unsolved(made);
    TRY(partners_agree(p, is_unsolved(made) ? AXEB_OK : made));
    TRY(partners_add_up(p, &failures, 1));
    if (failures == 0)
        return AXEB_OK;
    return FAIL(s->krylov.a->queue->message, AXEB_ZERO_PIVOT,
                "a pivot vanished on %.0f of the ranks", failures);
}

static axeb_status equip_krylov(solver *s) {
    krylov *k = &s->krylov;
    if (s->krylov_version == k->a->version && s->stock.precision)
        return AXEB_OK;
    s->stock.precision = NULL;
    TRY(watch_tell(k->a->queue->host->watch, AXEB_SETTING_UP, NAN));
    axeb_status made = krylov_update(k, s->matrix_norm);
    if (made == AXEB_OK)
        made = take_vectors(s);
    if (k->partners && strategy_picks_precond(&s->strategy) &&
        s->strategy.wishes.method != METHOD_CG)
        TRY(fail_together(s, made));
    TRY(take_stock(k, made, &s->stock));
    s->krylov_version = k->a->version;
    s->strategy.fill = fmax(s->strategy.fill, s->stock.fill);
    return AXEB_OK;
}

static axeb_status set_up(pursuit *p, axeb_status (*make)(solver *)) {
    double start = clock_seconds();
    axeb_status status = make(p->solver);
    p->report->setup_seconds += clock_seconds() - start;
    return status;
}

/* ---- One choice ---- */

static axeb_status review(void *argument, bool *leave) {
    pursuit *p = argument;
    solver *s = p->solver;
    const history *h = &s->history;
    int64_t iterations = h->count - 1, done = iterations - p->first_iteration;
    if (done < p->next_review)
        return AXEB_OK;
    p->next_review = done + 1 + done / 4;
    progress so_far = {.done = (double)done,
                       .needed = history_forecast(h, p->first_iteration, p->attempt.target),
                       .allowed = (double)(p->attempt.limit - iterations),
                       .fill = s->stock.fill};
    return strategy_review(&s->strategy, so_far, leave);
}

/* Between cycles the method's vectors are free, and the attempt borrows two of them. */
static axeb_status begin(pursuit *p) {
    solver *s = p->solver;
    krylov *k = &s->krylov;
    p->attempt = (attempt){k->a,    k->partners,       &s->history,     s->b,
                           s->best, .candidate = k->p, .residual = k->v};
    TRY(attempt_begin(&p->attempt, p->options, p->b, p->guess));
    p->has_begun = true;
    return AXEB_OK;
}

static void name_the_attempt(solver *s) {
    axeb_progress *heard = &s->history.progress;
    heard->stage = is_direct(s) ? AXEB_REFINING : AXEB_ITERATING;
    heard->attempt++;
    heard->method = method_name(recipe_of(s));
    heard->precond = is_direct(s) ? "none" : precond_name(&s->krylov.precond);
    s->history.least = INFINITY;
}

static axeb_status try_choice(pursuit *p) {
    solver *s = p->solver;
    p->first_iteration = p->attempt.iterations, p->next_review = 0;
    s->history.is_left = false;
    name_the_attempt(s);
    TRY(set_up(p, is_direct(s) ? equip_direct : equip_krylov));
    if (p->has_begun)
        history_tell(&s->history, attempt_relative_residual(&p->attempt));
    else
        TRY(begin(p));
    return is_direct(s) ? converge_by_factors(&p->attempt, s->strategy.whole, s->op)
                        : converge_by_cycles(&p->attempt, &s->krylov, &s->stock);
}

static message ending_of(const pursuit *p, axeb_status status) {
    const solver *s = p->solver;
    int64_t count = p->attempt.iterations - p->first_iteration;
    const char *what = s->history.is_left               ? "was too slow"
                       : status == AXEB_BREAKDOWN       ? "broke down"
                       : status == AXEB_STAGNATION      ? "stagnated"
                       : status == AXEB_ITERATION_LIMIT ? "reached the limit"
                       : status == AXEB_STOPPED         ? "was stopped"
                                                        : NULL;
    message ending = *s->krylov.a->queue->message, steps;
    message_set(&steps, "%" PRId64 " %s%s", count, is_direct(s) ? "step" : "iteration",
                count == 1 ? "" : "s");
    if (status == AXEB_OK)
        message_set(&ending, "solved in %s", steps.text);
    else if (what && p->has_begun)
        message_set(&ending, "it %s after %s, at a relative residual of %.1e", what, steps.text,
                    attempt_relative_residual(&p->attempt));
    else if (status == AXEB_STOPPED)
        message_set(&ending, "it was stopped in its set-up");
    ending.text[strcspn(ending.text, ";")] = '\0'; /* what follows is advice */
    return ending;
}

static void tell(pursuit *p, axeb_status status) {
    solver *s = p->solver;
    const precond *m = &s->krylov.precond;
    const whole_factors *w = s->strategy.whole;
    const char *inverse = !is_direct(s)         ? precond_name(m)
                          : whole_is_current(w) ? direct_name(w->direct)
                                                : "LU";
    message ending = ending_of(p, status);
    account_tell(&s->account, strategy_choice(&s->strategy), inverse,
                 s->krylov.partners ? 0 : precond_shift(m), ending.text);
}

/* ---- The ladder ---- */

/* A stall this near the answer is the fault of rounding, and not of the method. */
static axeb_status is_at_rounding_level(const pursuit *p, bool *is) {
    const attempt *t = &p->attempt;
    double noise = 0;
    if (!p->has_begun || attempt_relative_residual(t) > 1e-3)
        return AXEB_OK;
    TRY(attempt_noise(t, &noise));
    *is = t->norm <= 16 * noise;
    return AXEB_OK;
}

static setback setback_of(const pursuit *p) {
    if (p->has_rounded)
        return AT_ROUNDING_LEVEL;
    const attempt *t = &p->attempt;
    bool is_stuck = p->has_begun && 2 * attempt_relative_residual(t) > t->history->residuals[0];
    return is_stuck ? GOT_NOWHERE : FELL_SHORT;
}

static axeb_status escalate(pursuit *p, axeb_status failure, bool *found) {
    solver *s = p->solver;
    p->has_rounded = false;
    if (failure == AXEB_STAGNATION && !s->history.is_left)
        TRY(is_at_rounding_level(p, &p->has_rounded));
    TRY(strategy_escalate(&s->strategy, setback_of(p), found));
    if (*found) {
        account_keep(&s->account);
        adopt_choice(s);
    }
    return AXEB_OK;
}

/* Only factors that axeb chose are replaced when they cannot be made. */
static bool may_escalate(const pursuit *p, axeb_status status) {
    const strategy *s = &p->solver->strategy;
    if (status == AXEB_OUT_OF_MEMORY)
        return is_direct(p->solver) && strategy_is_free(s);
    if (status == AXEB_ZERO_PIVOT || status == AXEB_OVERFLOW)
        return strategy_picks_precond(s) && !(s->partners && s->wishes.method == METHOD_CG);
    return is_unsolved(status) && status != AXEB_STOPPED && status != AXEB_ITERATION_LIMIT &&
           strategy_is_free(s);
}

/* The last choice's own advice is no use if the strategy has gone beyond it. */
static axeb_status name_the_cause(const pursuit *p, axeb_status last) {
    const strategy *s = &p->solver->strategy;
    if (s->singular.text[0])
        return FAIL(s->a->queue->message, AXEB_SINGULAR, "%s", s->singular.text);
    if (!p->has_begun || s->count == 1 ||
        (s->rung < SECOND_CHANCE && last == AXEB_ITERATION_LIMIT) || p->has_rounded)
        return last;
    return attempt_give_up(&p->attempt, last, "each method", "had failed", strategy_advice(s));
}

/* A singular system may still be consistent, so the ladder goes on after a direct solve. */
static axeb_status pursue(pursuit *p) {
    strategy *s = &p->solver->strategy;
    message *m = s->a->queue->message;
    axeb_status status = AXEB_OK;
    message cause = {""};
    for (bool found = true; found;) {
        status = try_choice(p);
        tell(p, status);
        if (status == AXEB_SINGULAR)
            s->singular = *m;
        if (!may_escalate(p, status))
            break;
        s->has_outgrown |= status == AXEB_OUT_OF_MEMORY;
        /* Factors that might only have rounded less are not to blame if they do not fit. */
        bool was_spare = p->has_rounded && status == AXEB_OUT_OF_MEMORY;
        if (!was_spare)
            cause = *m;
        TRY(escalate(p, status, &found));
        *m = cause;
        if (was_spare && !found)
            return AXEB_STAGNATION;
    }
    return is_unsolved(status) && status != AXEB_STOPPED ? name_the_cause(p, status) : status;
}

/* What the set-up tells the watcher meanwhile is told as part of the attempt. */
static axeb_status pursue_watched(pursuit *p) {
    history *h = &p->solver->history;
    watch *w = h->memory.heap->watch;
    h->progress.attempt = 0, h->progress.iteration = 0;
    h->progress.relative_residual = h->progress.tolerance = NAN;
    if (!w)
        return pursue(p);
    const axeb_progress *outer = w->attempt;
    w->attempt = &h->progress;
    axeb_status status = pursue(p);
    w->attempt = outer;
    return status;
}

/* ---- The report ---- */

static void report_choice(const solver *s, axeb_report *report) {
    const whole_factors *w = s->strategy.whole;
    report->method = s->history.progress.method, report->precond = s->history.progress.precond;
    report->ordering = ordering_name(recipe_of(s));
    report->account = s->account.text;
    if (!is_direct(s) && s->stock.precision)
        report->factor_precision = s->stock.precision, report->fill = s->stock.fill;
    if (is_direct(s) && whole_is_current(w)) {
        if (!direct_is_dense(w->direct))
            report->ordering = "fill-reducing";
        report->condition_estimate = w->condition;
        report->fill = (double)direct_entries(w->direct) / fmax((double)w->a->csr.nnz, 1);
    }
}

static axeb_status finish(const pursuit *p, void *x, axeb_report *report) {
    const solver *s = p->solver;
    const attempt *t = &p->attempt;
    queue *q = t->a->queue;
    TRY(q->backend->copy(q, x, t->best, vector_bytes(t->a)));
    report->backward_error = attempt_backward_error(t, s->matrix_norm);
    report->iterations = t->iterations;
    report->restarts = t->cycles > 0 && !is_direct(s) ? t->cycles - 1 : 0;
    report->relative_residual = attempt_relative_residual(t);
    report->spmv_seconds = s->krylov.seconds[PHASE_SPMV];
    report->apply_seconds = s->krylov.seconds[PHASE_APPLY];
    report->vector_seconds = s->krylov.seconds[PHASE_VECTORS];
    report->communication_seconds = s->krylov.seconds[PHASE_COMMUNICATION];
    if (s->strategy.singular.text[0])
        warn_of_no_digit(report);
    else if (!isnan(report->condition_estimate))
        (void)warn_of_few_digits(report, t->a->csr.type, report->condition_estimate);
    return AXEB_OK;
}

axeb_status solver_solve(solver *s, const options *o, const void *b, const void *guess, void *x,
                         axeb_report *report) {
    krylov *k = &s->krylov;
    pursuit p = {s, o, b, guess, .report = report};
    s->history.count = 0, s->history.callback_asked = s->history.stop_asked = false;
    s->history.review = review, s->history.reviewer = &p;
    if (k->partners)
        k->partners->wants_stop = false;
    k->profile = o->profile;
    memset(k->seconds, 0, sizeof k->seconds);

    double start = clock_seconds();
    TRY(set_up(&p, look_at_values));
    axeb_status status = pursue_watched(&p);
    report_choice(s, report);
    if (!p.has_begun || (k->partners && is_machine_fault(status)))
        return status;
    if (status == AXEB_OK) /* while the guess, which may be x, is still there */
        TRY(warn_of_small_rows(&p.attempt, guess, report));
    TRY(finish(&p, x, report));
    report->solve_seconds = clock_seconds() - start - report->setup_seconds;
    if (status == AXEB_OK || status == AXEB_STAGNATION)
        TRY(attempt_require_range(&p.attempt));
    return status;
}
