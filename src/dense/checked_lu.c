#include "checked_lu.h"

#include <inttypes.h>

#include "flops.h"
#include "minimal_residual.h"
#include "narrow_condition.h"
#include "vectors.h"
#include "verdict.h"

/* Rows are measured only where X has no sure digit, and may then take several turns. */
static int64_t gauged_lines(view b) {
    enum { TURNS = 16 };
    return divide_up(b.rows, TURNS) + b.cols;
}

double checked_lu_bytes(view b) {
    return gauge_bytes(gauged_lines(b)) + refinement_bytes(b) + packed_bytes(b) +
           probes_bytes((view){b.type, .cols = b.rows}) +
           (double)(2 * b.rows + b.cols + 3) * sizeof(double);
}

axeb_status checked_lu_init(checked_lu *c, workspace *w, const options *o, factored_system system,
                            axeb_report *report) {
    *c = (checked_lu){.work = w, .options = o, .report = report, .system = system};
    TRY(gauge_init(&c->gauge, w, gauged_lines(system.b)));
    TRY(probes_init(&c->probes, w, system.a->shape));
    TRY(refinement_init(&c->refinement, w, system.b, rounding_level(system.a->shape)));
    TRY(workspace_take_packed(w, system.b, &c->residual));
    TRY(TAKE(&w->host, c->x_norms, system.b.cols));
    TRY(TAKE(&w->host, c->column_norms, system.b.rows));
    return TAKE(&w->host, c->moduli, system.b.rows);
}

/* A pivot is what is left of its column of U. If that has grown far beyond its column of A,
 * rounding alone can leave zero. */
static axeb_status explain_zero_pivot(const checked_lu *c) {
    operand *a = c->system.a;
    int k = a->ruling->info;
    double before = 0, after = 0;
    TRY(a->entries->largest(a, false, k - 1, &before));
    TRY(a->entries->largest(a, true, k - 1, &after));
    if (after > SLACK * (double)a->shape.rows * before)
        return FAIL(c->work->queue->message, AXEB_INACCURATE,
                    "the factors grew too much: elimination made column %d larger by %.1e, and "
                    "rounding then lost U(%d, %d), so the matrix need not be singular",
                    k, after / before, k, k);
    c->report->condition_estimate = INFINITY;
    return AXEB_SINGULAR;
}

axeb_status checked_lu_factor(checked_lu *c) {
    operand *a = c->system.a;
    stopwatch phases = {0};
    TRY(a->entries->admit(a, (scaling){0}));
    double start = clock_seconds();
    axeb_status status = a->entries->factor(a, c->options->profile ? &phases : NULL);
    if (is_cut_short(status))
        return status;
    report_factoring(c->report, &phases, factor_flops(a->shape), start);
    return status == AXEB_SINGULAR ? explain_zero_pivot(c) : status;
}

static axeb_status find_condition(const checked_lu *c, double *condition) {
    const factored_system *s = &c->system;
    if (s->narrow)
        return narrow_condition(s->narrow, c->probes, &c->gauge, s->op, condition);
    axeb_norm norm = s->op == AXEB_PLAIN ? AXEB_NORM_ONE : AXEB_NORM_INFINITY;
    double a_norm = 0, rcond = 0;
    TRY(s->a->entries->norm(s->a, norm, &a_norm));
    TRY(condition_estimate(&c->probes, &c->gauge, s->a, norm, fmin(a_norm, DBL_MAX), &rcond));
    *condition = 1 / rcond;
    return AXEB_OK;
}

static axeb_status estimate_condition(checked_lu *c) {
    double *known = &c->system.a->conditions[c->system.op != AXEB_PLAIN], condition = *known;
    if (condition == 0)
        TRY(find_condition(c, &condition));
    c->report->condition_estimate = *known = condition;
    return AXEB_OK;
}

/* ---- Refinement ---- */

/* R = B - op(A) X */
static axeb_status find_residual(const checked_lu *c, view x) {
    const factored_system *s = &c->system;
    queue *q = c->work->queue;
    TRY(q->backend->dense->copy(q, c->residual, s->b));
    return s->a->entries->subtract_product(s->a, s->op, x, c->residual);
}

/* R = op(A)^-1 R */
static axeb_status solve_for_residual(const checked_lu *c) {
    return c->system.a->entries->solve(c->system.a, c->system.op, true, c->residual);
}

static axeb_status measure_with_residual(const checked_lu *c, view x) {
    TRY(gauge_lengths(&c->gauge, x, false, c->x_norms));
    return gauge_lengths(&c->gauge, c->residual, false, c->refinement.residuals);
}

static axeb_status correct_once(const checked_lu *c, view x) {
    TRY(solve_for_residual(c));
    TRY(add_packed(c->work->queue, x, c->residual));
    return find_residual(c, x);
}

static axeb_status test_as_dsgesv(const checked_lu *c, view x) {
    const factored_system *s = &c->system;
    double *a_norm = &s->a->infinity_norms[s->op != AXEB_PLAIN];
    line_measure line;
    if (*a_norm == 0)
        TRY(s->a->entries->norm(s->a, s->op == AXEB_PLAIN ? AXEB_NORM_INFINITY : AXEB_NORM_ONE,
                                a_norm));
    for (int64_t j = 0; j < x.cols; j++) {
        TRY(gauge_line(&c->gauge, x, false, j, &line));
        c->x_norms[j] = line.largest;
    }
    for (int64_t j = 0; j < x.cols; j++) {
        TRY(gauge_line(&c->gauge, c->residual, false, j, &line));
        c->refinement.columns[j].latest_falls_short =
            excess_in_dsgesv(x, line.largest, *a_norm, c->x_norms[j]) > 1;
    }
    return AXEB_OK;
}

static axeb_status correct(void *solver) {
    const checked_lu *c = solver;
    const factored_system *s = &c->system;
    const refinement *r = &c->refinement;
    TRY(s->narrow ? minimize_residuals(s->narrow, s->op, s->b, (iterate){r->latest, c->residual},
                                       &c->report->iterations)
                  : correct_once(c, r->latest));
    if (s->fell_back)
        TRY(test_as_dsgesv(c, r->latest));
    TRY(measure_with_residual(c, r->latest));
    for (int64_t j = 0; j < r->latest.cols; j++)
        r->errors[j] = backward_error(r->residuals[j], s->a->frobenius_norm, c->x_norms[j],
                                      r->columns[j].b_norm);
    return AXEB_OK;
}

static axeb_status refine(checked_lu *c) {
    const factored_system *s = &c->system;
    queue *q = c->work->queue;
    c->residual.cols = s->b.cols;
    if (s->a->frobenius_norm == 0)
        TRY(s->a->entries->norm(s->a, AXEB_NORM_FROBENIUS, &s->a->frobenius_norm));
    TRY(gauge_lengths(&c->gauge, s->b, false, c->refinement.residuals));
    TRY(q->backend->dense->copy(q, c->residual, s->b));
    return refinement_run(&c->refinement, s->b.cols, correct, c);
}

/* ---- The verdict ---- */

/* Whether one more correction would leave the first digit of each column of the best iterate. If
 * there is no solution it does not: each correction adds the same huge vector. */
static axeb_status has_settled(const checked_lu *c, bool *settled) {
    const refinement *r = &c->refinement;
    TRY(find_residual(c, r->best));
    TRY(solve_for_residual(c));
    TRY(measure_with_residual(c, r->best));
    *settled = true;
    for (int64_t j = 0; j < r->best.cols; j++)
        *settled &= r->residuals[j] <= c->x_norms[j] / 10;
    return AXEB_OK;
}

/* A pivot at rounding level gives a huge x, for which a rounded A x can equal b by chance. So the
 * residual counts as no less than the rounding of the terms that made it. */
static axeb_status require_tolerance(const checked_lu *c, int64_t j) {
    column_errors e = c->refinement.columns[j];
    view x = view_column(c->refinement.best, j);
    squares terms = {0};
    TRY(gauge_lengths(&c->gauge, x, true, c->moduli));
    for (int64_t i = 0; i < x.rows; i++)
        squares_add(&terms, c->column_norms[i] * c->moduli[i]);
    double residual = e.residual + type_epsilon(x.type) / 2 * squares_norm(terms);
    double target = options_tolerance(c->options, x.type, e.b_norm);
    if (residual <= target)
        return AXEB_OK;
    return FAIL(c->work->queue->message, AXEB_SINGULAR,
                "the matrix is singular to working precision: its condition number is about %.1e, "
                "and column %" PRId64 " of X leaves a relative residual of %.2e, rounding "
                "included, where %.2e was asked",
                c->report->condition_estimate, c->first_column + j + 1, residual / e.b_norm,
                target / e.b_norm);
}

/* Factors that spoil X spoil the condition estimate too, so that is heeded only after X passes.
 * Even mild growth can bring a singular matrix's estimate under 1 / epsilon. */
static axeb_status judge(checked_lu *c) {
    const factored_system *s = &c->system;
    axeb_report *report = c->report;
    const char *suspect = s->a->ruling->pivoting ? "the factors grew too much"
                                                 : "the factors grew too much without pivoting";
    TRY(verdict_on_errors(&c->refinement, c->first_column, suspect, report));
    if (!warn_of_few_digits(report, s->b.type, report->condition_estimate))
        return AXEB_OK;
    bool has_a_digit = false;
    if (report->condition_estimate * type_epsilon(s->b.type) < 1)
        TRY(has_settled(c, &has_a_digit));
    if (has_a_digit)
        return AXEB_OK;
    warn_of_no_digit(report);
    TRY(s->a->entries->lengths(s->a, s->op != AXEB_PLAIN, c->column_norms));
    for (int64_t j = 0; j < s->b.cols; j++)
        TRY(require_tolerance(c, j));
    return AXEB_OK;
}

axeb_status checked_lu_solve(checked_lu *c, view b, int64_t first_column, view *x) {
    double start = clock_seconds();
    c->system.b = b, c->first_column = first_column;
    TRY(refine(c));
    TRY(estimate_condition(c));
    *x = c->refinement.best;
    axeb_status status = judge(c);
    c->report->solve_seconds += clock_seconds() - start;
    return status;
}
