#include "outcome.h"

#include <math.h>
#include <string.h>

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

int list_phases(const outcome *o, phase list[MOST_PHASES]) {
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

const char *take_line(const char *text, char line[LONGEST_LINE]) {
    size_t length = strcspn(text, "\n");
    snprintf(line, LONGEST_LINE, "%.*s", (int)length, text);
    return *text ? text + length + (text[length] != '\0') : NULL;
}
