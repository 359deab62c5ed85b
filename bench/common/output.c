#include "output.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../../cli/text.h"
#include "json.h"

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
    print_cell(6, 2, peer_ratio(r));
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
        print_word(outcome_name(r->ours.outcome));
    if (r->peer.outcome != DONE && r->peer.outcome != NOT_RUN)
        printf("  peer: %s", outcome_name(r->peer.outcome));
    print_notes(r);
    putchar('\n');
}

static void add_to_tally(output *out, const result *r) {
    struct tally *t = out->tallies[r->phase];
    while (t->group && strcmp(t->group, r->group) != 0)
        t++;
    t->group = r->group;
    if (isnan(peer_ratio(r))) {
        t->left_out++;
        return;
    }
    if (t->compared == 0 || peer_ratio(r) < t->least) {
        t->least = peer_ratio(r);
        t->least_case = r->case_name;
    }
    t->compared++;
    t->sum_of_logs += log(peer_ratio(r));
}

void output_result(output *out, const result *r) {
    if (out->session->args.json) {
        print_json(out->session, out->suite, r);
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
