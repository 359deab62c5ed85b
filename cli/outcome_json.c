/* The JSON object of a solve. */
#include <math.h>

#include "outcome.h"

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
