#include "race.h"

#include "measure.h"
#include "reference.h"

#include <math.h>

enum {
    DEFAULT_PEER_SECONDS = 60,
    MOST_DIRECT_ROWS = 100000, /* On a larger 3-D problem, a direct solver runs for minutes. */
    SHORT_MS = 50,             /* One run as short as this is too noisy to go by. */
    LONG_MS = 5000
};

typedef struct race {
    figures best;
    char tried[MOST_VARIANTS * 48];
} race;

static figures run_heat(const sparse_contender *who, sparse_problem *p, const variant *v) {
    figures f = measure(who, p, AUTO, v->setting, 1);
    if (f.outcome == DONE && f.ms < SHORT_MS)
        keep_best(&f, measure(who, p, AUTO, v->setting, 3));
    f.setting = f.outcome == DONE ? v->name : NULL;
    return f;
}

/* Each variant runs until it is clearly behind the best so far. Only the winner is repeated. */
static void run_race(const arguments *args, const sparse_racer *racer, sparse_problem *p, race *r) {
    variant list[MOST_VARIANTS];
    const variant *end = list + racer->list_variants(&p->task, list), *winner = NULL;
    p->task.useless_after_ms =
        1e3 * (args->peer_seconds ? args->peer_seconds : DEFAULT_PEER_SECONDS);
    for (const variant *v = list; v < end; v++) {
        if (v->is_fallback && winner && !winner->is_fallback)
            break;
        figures f = run_heat(&racer->contender, p, v);
        append_tried(r->tried, sizeof r->tried, v->name, f);
        keep_best(&r->best, f);
        if (r->best.setting == v->name) {
            winner = v;
            p->task.useless_after_ms = 1.1 * f.ms + 2;
        }
    }
    if (!winner || (r->best.ms > LONG_MS && !args->repeat))
        return;
    p->task.useless_after_ms = INFINITY;
    figures repeated = measure(&racer->contender, p, AUTO, winner->setting, args->repeat);
    repeated.setting = winner->name;
    keep_best(&r->best, repeated);
}

static void meet_peer(const session *s, sparse_problem *p, race *r) {
    const sparse_racer *racer = s->auto_peer->racer;
    if (racer->is_direct && p->a.rows > MOST_DIRECT_ROWS && !s->args.peer_seconds)
        return;
    p->task.has_full_diagonal = reference_has_full_diagonal(&p->a);
    p->task.looks_definite = reference_looks_definite(&p->a);
    outcome opened = racer->contender.open(&p->task);
    if (opened == DONE)
        run_race(&s->args, racer, p, r);
    else
        r->best.outcome = opened;
    racer->contender.close();
    if (racer->is_direct)
        r->best.iterations = NAN;
}

static void note_choice(result *r, const char *key, const char *choice) {
    note_text(r, key, choice && *choice ? choice : NULL);
}

static void measure_ours(const session *s, sparse_problem *p, const char *options, result *r) {
    sparse_task *task = &p->task;
    const device *shown = task->device;
    device as_given = *shown; /* Without --threads, those are axeb's choice too. */
    as_given.threads = shown->threads ? s->args.threads : 0;
    task->device = &as_given;
    task->options = options;
    task->method = task->precond = task->ordering = NULL;

    r->ours.outcome = axeb_contender.open(task);
    if (r->ours.outcome == DONE)
        r->ours = measure(&axeb_contender, p, AUTO, OUR_SIDE, s->args.repeat);
    axeb_contender.close();
    task->device = shown;

    bool is_solved = r->ours.outcome == DONE;
    if (is_solved)
        r->floor_ms = problem_least_chosen_bytes(p, r->ours.iterations) / s->device.bytes_per_ms;
    r->peak_bytes = is_solved ? (double)task->peak_bytes : NAN;
    note_choice(r, "method", task->method);
    note_choice(r, "precond", task->precond);
    note_choice(r, "ordering", task->ordering);
    note_number(r, "setup_ms", is_solved ? round(1e3 * task->setup_ms) / 1e3 : NAN);
}

static void print_setting(output *out, sparse_problem *p, outcome loaded, const char *options,
                          const race *theirs, result r) {
    if (options && *options) {
        r.group = options;
        note_text(&r, "set", options);
    }
    if (loaded == DONE)
        measure_ours(out->session, p, options, &r);
    else
        r.ours.outcome = loaded;
    r.peer = theirs->best;
    note_choice(&r, "peer_tried", theirs->tried);
    output_result(out, &r);
}

void run_auto(output *out, sparse_problem *p, outcome loaded, result r) {
    const session *s = out->session;
    device d = s->device;
    if (d.space == AXEB_HOST && !s->args.threads)
        d.threads = d.info.units;
    r.device = p->task.device = &d;
    if (s->peer != s->auto_peer)
        r.peer_name = out->suite->cpu_auto_peer.library;

    race theirs = {.best = no_figures(NOT_RUN)};
    if (loaded == DONE && s->auto_peer) {
        let_threads_rest(&d);
        meet_peer(s, p, &theirs);
        let_threads_rest(&d);
    }

    const words *sets = &s->args.sets;
    if (sets->count == 0)
        print_setting(out, p, loaded, NULL, &theirs, r);
    for (int i = 0; i < sets->count; i++)
        print_setting(out, p, loaded, sets->at[i], &theirs, r);
    p->task.device = &s->device;
}
