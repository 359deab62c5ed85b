#include "result.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const outcome_names[] = {
    [NOT_RUN] = "not_run",
    [DONE] = "ok",
    [WRONG] = "wrong",
    [FAILED] = "failed",
    [UNSUPPORTED] = "unsupported",
    [NOT_SQUARE] = "not_square",
    [ZERO_PIVOT] = "zero_pivot",
    [NOT_CONVERGED] = "not_converged",
    [TOO_SLOW] = "too_slow",
};

const char *outcome_name(outcome o) {
    return outcome_names[o];
}

figures no_figures(outcome why) {
    return (figures){.outcome = why, .ms = NAN, .error = NAN, .iterations = NAN};
}

void keep_best(figures *best, figures next) {
    if (best->outcome == NOT_RUN ||
        (next.outcome == DONE && (best->outcome != DONE || next.ms < best->ms)))
        *best = next;
}

void append_tried(char *text, size_t size, const char *name, figures f) {
    size_t used = strlen(text);
    char ms[16];
    snprintf(ms, sizeof ms, "%.5g", f.ms);
    snprintf(text + used, size - used, "%s%s=%s", used ? " " : "", name,
             f.outcome == DONE ? ms : outcome_name(f.outcome));
}

result no_result(const char *case_name, int phase) {
    return (result){.case_name = case_name,
                    .group = "all",
                    .phase = phase,
                    .ours = no_figures(NOT_RUN),
                    .peer = no_figures(NOT_RUN),
                    .floor_ms = NAN,
                    .flops = NAN,
                    .peak_bytes = NAN,
                    .matrix_bytes = NAN};
}

void note_text(result *r, const char *key, const char *text) {
    r->notes[r->note_count++] = (note){key, text, NAN};
}

void note_number(result *r, const char *key, double number) {
    r->notes[r->note_count++] = (note){key, NULL, number};
}

double teraflops(const result *r, double ms) {
    return r->flops / ms / 1e9;
}

double peer_ratio(const result *r) {
    return r->peer.ms / r->ours.ms;
}

bool is_failure(const result *r) {
    return r->ours.outcome == WRONG || r->ours.outcome == FAILED ||
           (r->ours.outcome != DONE && r->ours.outcome != NOT_RUN && r->peer.outcome == DONE);
}
