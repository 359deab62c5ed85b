/* The readable report of a solve. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "outcome.h"
#include "ranks.h"
#include "text.h"

static bool is_direct(const axeb_report *t) {
    return strcmp(t->method, "direct") == 0;
}

static void report_ranks(const cli *c, const spread *s) {
    char layout[64] = "each with a run of rows", block[48] = "";
    if (!s->by_rows)
        snprintf(layout, sizeof layout, "as a %dx%d grid", s->rows, s->cols);
    if (s->block > 0)
        snprintf(block, sizeof block, ", blocks of %" PRId64, s->block);
    report_line(c, "ranks", "%d of %d, %s%s%s%s", s->rows * s->cols, c->ranks->count, layout, block,
                *s->transport ? ", transport " : "", s->transport);
}

static void report_account(const cli *c, const outcome *o) {
    char line[LONGEST_LINE];
    const char *label = "strategy";
    for (const char *rest = o->words.account; (rest = take_line(rest, line)); label = "")
        report_line(c, label, "%s", line);
}

static void report_recipe(const cli *c, const axeb_report *t) {
    char precond[96] = "";
    if (unless_empty(t->factor_precision))
        snprintf(precond, sizeof precond, ", preconditioner %s with %s-precision factors",
                 t->precond, t->factor_precision);
    else
        snprintf(precond, sizeof precond, ", preconditioner %s", t->precond);
    report_line(c, "method", "%s%s", t->method, is_direct(t) ? "" : precond);
    if (t->fill > 0)
        report_line(c, "factors", "%s ordering, %.2f times the entries of A", t->ordering, t->fill);
}

static void report_iterations(const cli *c, const outcome *o, axeb_status solved) {
    const axeb_report *t = &o->total;
    char restarts[48] = "", columns[64] = "";
    if (t->restarts > 0)
        snprintf(restarts, sizeof restarts, " and %" PRId64 " restart%s", t->restarts,
                 plural(t->restarts));
    if (o->columns_done > 1)
        snprintf(columns, sizeof columns, ", in all, for %" PRId64 " right-hand sides",
                 o->columns_done);
    report_line(c, "result", "%s %" PRId64 " iteration%s%s%s",
                solved == AXEB_OK ? "solved in" : "not solved after", t->iterations,
                plural(t->iterations), restarts, columns);
}

static const char *manner(const outcome *o) {
    if (o->method == BY_LU)
        return o->skips_pivoting ? " without pivoting" : " with partial pivoting";
    int64_t excess = equations(&o->system) - unknowns(&o->system);
    return excess > 0 ? " for least squares" : excess < 0 ? " for the least norm" : "";
}

/* After a sparse direct solve or a fallback, not all the iterations have refined x. The account
 * then tells of them. */
static void report_factored(const cli *c, const outcome *o, axeb_status solved) {
    const axeb_report *t = &o->total;
    char steps[64] = "", columns[64] = "";
    if (t->iterations > 0 && !is_direct(t) && !t->fell_back)
        snprintf(steps, sizeof steps, " after %" PRId64 " step%s of refinement", t->iterations,
                 plural(t->iterations));
    if (o->columns_done > 1)
        snprintf(columns, sizeof columns, " for %" PRId64 " right-hand sides", o->columns_done);
    report_line(c, "result", "%s%s%s", solved == AXEB_OK ? "solved" : "not solved", columns, steps);
}

static void report_method(const cli *c, const outcome *o, axeb_status solved) {
    const axeb_report *t = &o->total;
    if (o->method == BY_SPARSE)
        report_recipe(c, t);
    else
        report_line(c, "method", "%s%s, factored at %.1f GFLOP/s", t->method, manner(o),
                    1e-9 * t->flop_rate);
    (o->method == BY_SPARSE && !is_direct(t) ? report_iterations : report_factored)(c, o, solved);
    if (!isnan(t->condition_estimate))
        report_line(c, "condition", "about %.1e", t->condition_estimate);
}

static void report_profile(const cli *c, const outcome *o) {
    phase list[MOST_PHASES];
    char text[160] = "";
    size_t used = 0;
    for (int k = 0, count = list_phases(o, list); k < count; k++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s %.3f", k ? ", " : "",
                                 list[k].name, list[k].seconds);
    if (used > 0)
        report_line(c, "profile", "%s", text);
}

/* Without a file, the first values at least show what was found. */
static void report_first_values(const cli *c, const outcome *o) {
    const matrix *a = &o->system.a;
    char text[160] = "";
    int64_t shown = FIRST_VALUES / a->width, length = unknowns(&o->system);
    size_t used = 0;
    for (int64_t i = 0; i < shown && i < length; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%.8g", i ? ", " : "",
                                 o->x[i * a->width]);
        if (a->width == 2)
            used += (size_t)snprintf(text + used, sizeof text - used, "%+.8gi", o->x[2 * i + 1]);
    }
    report_line(c, "x", "%s%s (-o FILE.mtx saves it)", text,
                length > shown || o->columns_done > 1 ? ", ..." : "");
}

void report_outcome(const cli *c, const outcome *o, axeb_status solved) {
    const axeb_report *t = &o->total;
    if (c->ranks && o->columns_done > 0)
        report_ranks(c, &o->system.spread);
    report_account(c, o);
    if (o->columns_done == 0)
        return;
    report_method(c, o, solved);
    report_line(c, "residual", "%.2e relative; backward error %.2e", t->relative_residual,
                t->backward_error);
    report_line(c, "seconds", "read %.3f, setup %.3f, solve %.3f", o->read_seconds,
                t->setup_seconds, t->solve_seconds);
    report_profile(c, o);
    if (solved == AXEB_OK && o->written)
        report_line(c, "x", "written to %s", o->written);
    else if (solved == AXEB_OK && unknowns(&o->system) > 0)
        report_first_values(c, o);
    if (*o->words.warning && !c->quiet)
        print_line(stderr, "axeb: warning: ", "%s", o->words.warning);
}
