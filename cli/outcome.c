#include "outcome.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ranks.h"
#include "text.h"

outcome outcome_blank(void) {
    return (outcome){.total = {.size = sizeof(axeb_report),
                               .relative_residual = NAN,
                               .backward_error = NAN,
                               .condition_estimate = NAN,
                               .flop_rate = NAN,
                               .device = "",
                               .device_reason = "",
                               .warning = "",
                               .account = ""}};
}

axeb_status outcome_take_x(cli *c, outcome *o, int64_t rows) {
    o->x = allocate(c, rows * o->system.b.count, (size_t)o->system.a.width * sizeof *o->x);
    return o->x ? AXEB_OK : AXEB_OUT_OF_MEMORY;
}

void outcome_keep_words(outcome *o, const axeb_report *report) {
    if (*report->warning)
        snprintf(o->words.warning, sizeof o->words.warning, "%s", report->warning);
    if (*report->account)
        snprintf(o->words.account, sizeof o->words.account, "%s", report->account);
}

void outcome_add(outcome *o, const axeb_report *part) {
    axeb_report *t = &o->total;
    t->method = part->method;
    t->precond = part->precond;
    t->factor_precision = part->factor_precision;
    t->ordering = part->ordering;
    t->fill = part->fill;
    t->condition_estimate = part->condition_estimate;
    outcome_keep_words(o, part);
    t->iterations += part->iterations;
    t->restarts += part->restarts;
    t->relative_residual = fmax(t->relative_residual, part->relative_residual);
    t->backward_error = fmax(t->backward_error, part->backward_error);
    t->setup_seconds += part->setup_seconds;
    t->solve_seconds += part->solve_seconds;
    t->spmv_seconds += part->spmv_seconds;
    t->apply_seconds += part->apply_seconds;
    t->vector_seconds += part->vector_seconds;
    t->communication_seconds += part->communication_seconds;
}

typedef struct phase {
    const char *name;
    double seconds;
} phase;

enum { MOST_PHASES = 5, LONGEST_LINE = 1024 };

/* Lists the phases that a profile has timed, and returns their count. */
static int list_phases(const outcome *o, phase list[MOST_PHASES]) {
    const axeb_report *t = &o->total;
    phase communication = {is_spread(&o->system) ? "communication" : NULL,
                           t->communication_seconds};
    const phase krylov[MOST_PHASES] = {{"spmv", t->spmv_seconds},
                                       {"apply", t->apply_seconds},
                                       {"vectors", t->vector_seconds},
                                       communication};
    const phase dense[MOST_PHASES] = {{"panel", t->panel_seconds},
                                      {o->method == BY_LU ? "swaps" : NULL, t->swap_seconds},
                                      {"update", t->update_seconds},
                                      {"transfers", t->transfer_seconds},
                                      communication};
    const phase *phases = o->method == BY_SPARSE ? krylov : dense;
    double total = 0;
    int count = 0;
    for (int k = 0; k < MOST_PHASES; k++)
        if (phases[k].name) {
            list[count++] = phases[k];
            total += phases[k].seconds;
        }
    return total > 0 ? count : 0;
}

static const char *unless_empty(const char *text) {
    return text && *text ? text : NULL;
}

/* Copies the first line of `text` out, and returns the rest; or NULL if there is none. */
static const char *take_line(const char *text, char line[LONGEST_LINE]) {
    size_t length = strcspn(text, "\n");
    snprintf(line, LONGEST_LINE, "%.*s", (int)length, text);
    return *text ? text + length + (text[length] != '\0') : NULL;
}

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

static void json_spread(json *j, const spread *s) {
    char shape[32];
    snprintf(shape, sizeof shape, "%dx%d", s->rows, s->cols);
    json_count(j, "ranks", s->rows > 0 ? s->rows * s->cols : 1);
    json_text(j, "grid", s->rows > 0 && !s->by_rows ? shape : NULL);
    json_count(j, "block", s->block > 0 ? s->block : -1);
    json_text(j, "transport", unless_empty(s->transport));
}

static void json_account(json *j, const char *account) {
    char line[LONGEST_LINE];
    json_open(j, "account", '[');
    while ((account = take_line(account, line)))
        json_text(j, NULL, line);
    json_close(j, ']');
}

void json_outcome(json *j, const outcome *o) {
    static const char *const sources[] = {
        [FROM_ONES] = "ones", [FROM_OPERAND] = "argument", [FROM_MATRIX_FILE] = "matrix_file"};
    const axeb_report *t = &o->total;
    json_text(j, "method", unless_empty(t->method));
    json_text(j, "precond", unless_empty(t->precond));
    json_text(j, "factor_precision", unless_empty(t->factor_precision));
    json_truth(j, "fell_back", t->fell_back);
    json_text(j, "ordering", unless_empty(t->ordering));
    json_number(j, "fill", t->fill > 0 ? t->fill : NAN);
    json_account(j, o->words.account);
    json_placement(j, &o->placement);
    json_spread(j, &o->system.spread);
    json_sizes(j, &o->system.a);
    json_count(j, "right_hand_sides", o->system.b.count > 0 ? o->system.b.count : -1);
    json_text(j, "b_source", sources[o->system.b_source]);
    json_count(j, "iterations", t->iterations);
    json_count(j, "restarts", t->restarts);
    json_number(j, "relative_residual", t->relative_residual);
    json_number(j, "backward_error", t->backward_error);
    json_number(j, "condition_estimate", t->condition_estimate);
    json_number(j, "flop_rate", t->flop_rate);
    json_text(j, "warning", unless_empty(o->words.warning));
    json_text(j, "output", o->written);
    json_text(j, "plot", o->plotted);

    json_open(j, "seconds", '{');
    json_number(j, "read", o->read_seconds);
    json_number(j, "setup", t->setup_seconds);
    json_number(j, "solve", t->solve_seconds);
    phase list[MOST_PHASES];
    for (int k = 0, count = list_phases(o, list); k < count; k++)
        json_number(j, list[k].name, list[k].seconds);
    json_close(j, '}');
}
