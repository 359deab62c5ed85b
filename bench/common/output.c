#include "output.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../../cli/text.h"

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

static double teraflops(const result *r, double ms) {
    return r->flops / ms / 1e9;
}

static double ratio(const result *r) {
    return r->peer.ms / r->ours.ms;
}

static bool is_failure(const result *r) {
    return r->ours.outcome == WRONG || r->ours.outcome == FAILED ||
           (r->ours.outcome != DONE && r->ours.outcome != NOT_RUN && r->peer.outcome == DONE);
}

static void json_text(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    if (text)
        print_json_string(stdout, text);
    else
        fputs("null", stdout);
}

static void json_number(const char *key, double value) {
    if (isfinite(value))
        printf(", \"%s\": %.*g", key, value == floor(value) ? 15 : 6, value);
    else
        json_text(key, NULL);
}

static void print_json(const output *out, const result *r) {
    const session *s = out->session;
    const device *d = r->device ? r->device : &s->device;
    printf("{\"suite\": \"%s\"", out->suite->name);
    json_text("case", r->case_name);
    json_text("phase", out->suite->phases[r->phase]);
    json_text("device", d->info.name);
    json_number("ms", r->ours.ms);
    json_text("peer", r->peer_name ? r->peer_name : s->peer ? s->peer->name : NULL);
    json_number("peer_ms", r->peer.ms);
    json_number("ratio", ratio(r));
    json_number("error", r->ours.error);
    printf(", \"ok\": %s", r->ours.outcome == DONE ? "true" : is_failure(r) ? "false" : "null");
    json_text("status", outcome_names[r->ours.outcome]);
    json_text("peer_status", outcome_names[r->peer.outcome]);
    json_number("peer_error", r->peer.error);
    json_number("iterations", r->ours.iterations);
    json_number("peer_iterations", r->peer.iterations);
    json_text("factor_precision", r->ours.factor_precision);
    json_text("peer_factor_precision", r->peer.factor_precision);
    json_text("model", d->info.model);
    json_number("threads", d->threads ? (double)d->threads : NAN);
    json_number("peer_ranks", s->peer ? (double)s->ranks : NAN);
    json_number("floor_ms", r->floor_ms);
    json_number("peak_bytes", r->peak_bytes);
    json_number("workspace_share", r->peak_bytes / r->matrix_bytes);
    json_number("tflops", teraflops(r, r->ours.ms));
    json_number("peer_tflops", teraflops(r, r->peer.ms));
    json_text("peer_setting", r->peer.setting);
    for (const note *n = r->notes; n < r->notes + r->note_count; n++)
        if (n->text)
            json_text(n->key, n->text);
        else
            json_number(n->key, n->number);
    puts("}");
}

static void print_heading(const output *out) {
    const session *s = out->session;
    printf("%s (%s)", s->device.info.name, s->device.info.model);
    if (s->device.bytes_per_ms > 0)
        printf(", copies %.0f GB/s", s->device.bytes_per_ms / 1e6);
    if (s->device.threads)
        printf("; threads: %d", s->device.threads);
    printf("; peer: %s", s->peer ? s->peer->name : "none");
    if (s->ranks > 1)
        printf(" on %d ranks", s->ranks);
    if (s->auto_peer && s->auto_peer != s->peer)
        printf(", and %s for auto", s->auto_peer->name);
    printf("\n\n%-26s %-14s %9s %9s %6s %9s %7s", "case", "phase", "ms", "peer ms", "ratio",
           "floor ms", "error");
    if (out->suite->is_dense)
        printf(" %7s %7s %7s  %s\n", "TFLOP/s", "peer", "work %", "peer setting");
    else
        printf(" %5s %8s %7s  %s\n", "iter", "peer it", "peak MB", "peer setting");
}

static void print_cell(int width, int decimals, double value) {
    if (isfinite(value))
        printf(" %*.*f", width, decimals, value);
    else
        printf(" %*s", width, "-");
}

static void print_ms(double ms) {
    print_cell(9, ms < 1 ? 4 : ms < 100 ? 2 : 0, ms);
}

static void print_word(const char *word) {
    printf("  %s", word ? word : "-");
}

static void print_rates(const result *r) {
    print_cell(7, 3, teraflops(r, r->ours.ms));
    print_cell(7, 3, teraflops(r, r->peer.ms));
    print_cell(7, 2, 100 * r->peak_bytes / r->matrix_bytes);
    print_word(r->peer.setting);
}

static void print_iterations(const result *r) {
    print_cell(5, 0, r->ours.iterations);
    print_cell(8, 0, r->peer.iterations);
    print_cell(7, 0, r->peak_bytes / 1e6);
    print_word(r->peer.setting ? r->peer.setting : r->peer.factor_precision);
}

static void print_notes(const result *r) {
    const char *start = "\n    ";
    printable text;
    for (const note *n = r->notes; n < r->notes + r->note_count; n++) {
        if (n->text)
            printf("%s%s %s", start, n->key, make_printable(&text, n->text));
        else if (isfinite(n->number))
            printf("%s%s %.15g", start, n->key, n->number);
        else
            continue;
        start = "; ";
    }
}

static void print_row(const output *out, const result *r) {
    printable name;
    printf("%-26s %-14s", make_printable(&name, r->case_name), out->suite->phases[r->phase]);
    print_ms(r->ours.ms);
    print_ms(r->peer.ms);
    print_cell(6, 2, ratio(r));
    print_ms(r->floor_ms);
    if (isnan(r->ours.error))
        print_cell(7, 0, NAN);
    else
        printf(" %7.1e", r->ours.error);
    if (out->suite->is_dense)
        print_rates(r);
    else
        print_iterations(r);
    if (r->ours.outcome != DONE)
        print_word(outcome_names[r->ours.outcome]);
    if (r->peer.outcome != DONE && r->peer.outcome != NOT_RUN)
        printf("  peer: %s", outcome_names[r->peer.outcome]);
    print_notes(r);
    putchar('\n');
}

static void add_to_tally(output *out, const result *r) {
    struct tally *t = out->tallies[r->phase];
    while (t->group && strcmp(t->group, r->group) != 0)
        t++;
    t->group = r->group;
    if (isnan(ratio(r))) {
        t->left_out++;
        return;
    }
    if (t->compared == 0 || ratio(r) < t->least) {
        t->least = ratio(r);
        t->least_case = r->case_name;
    }
    t->compared++;
    t->sum_of_logs += log(ratio(r));
}

void output_result(output *out, const result *r) {
    if (out->session->args.json) {
        print_json(out, r);
    } else {
        if (out->lines == 0)
            print_heading(out);
        print_row(out, r);
    }
    fflush(stdout);
    out->lines++;
    out->failures += is_failure(r);
    add_to_tally(out, r);
}

static void print_tally(const char *phase, const struct tally *t, int group_width) {
    printable text;
    printf("%-14s %-*s %6d %9d", phase, group_width, make_printable(&text, t->group), t->compared,
           t->left_out);
    if (t->compared)
        printf(" %15.2f %8.2f  %s", exp(t->sum_of_logs / t->compared), t->least,
               make_printable(&text, t->least_case));
    putchar('\n');
}

void output_summary(const output *out) {
    const session *s = out->session;
    if (s->args.json || (!s->peer && !s->auto_peer))
        return;
    int width = 6;
    for (int i = 0; i < s->args.sets.count; i++)
        width = (int)fmax(width, (double)strlen(s->args.sets.at[i]));
    printf("\n%-14s %-*s %6s %9s %15s %8s\n", "phase", width, "group", "cases", "left out",
           "geometric mean", "minimum");
    for (int phase = 0; phase < out->suite->phase_count; phase++)
        for (int group = 0; group < MOST_GROUPS && out->tallies[phase][group].group; group++)
            print_tally(out->suite->phases[phase], &out->tallies[phase][group], width);
}
