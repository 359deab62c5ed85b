#include "json.h"

#include <math.h>
#include <stdio.h>

#include "../../cli/text.h"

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

void print_json(const session *s, const suite *from, const result *r) {
    const device *d = r->device ? r->device : &s->device;
    printf("{\"suite\": \"%s\"", from->name);
    json_text("case", r->case_name);
    json_text("phase", from->phases[r->phase]);
    json_text("device", d->info.name);
    json_number("ms", r->ours.ms);
    json_text("peer", r->peer_name ? r->peer_name : s->peer ? s->peer->name : NULL);
    json_number("peer_ms", r->peer.ms);
    json_number("ratio", peer_ratio(r));
    json_number("error", r->ours.error);
    printf(", \"ok\": %s", r->ours.outcome == DONE ? "true" : is_failure(r) ? "false" : "null");
    json_text("status", outcome_name(r->ours.outcome));
    json_text("peer_status", outcome_name(r->peer.outcome));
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
