/* The sparse suite: ILU(0) in the natural order, and BiCGStab; and axeb's own choices. */
#include "measure.h"
#include "race.h"
#include "turns.h"

#include <math.h>
#include <string.h>

static const char *const phase_names[SPARSE_PHASES] = {[SETUP] = "setup",
                                                       [APPLY] = "apply",
                                                       [SPMV] = "spmv",
                                                       [TOTAL] = "total",
                                                       [DROPIN_LOAD] = "dropin-load",
                                                       [DROPIN_APPLY] = "dropin-apply",
                                                       [RANKS_CG] = "ranks-cg",
                                                       [RANKS_BICGSTAB] = "ranks-bicgstab",
                                                       [AUTO] = "auto"};

static const char *const cpu_cases[] = {"poisson7:100", "mesh:500000", NULL};
static const char *const gpu_cases[] = {"poisson7:32",       "poisson7:128",  "poisson7:256",
                                        "convdiff7:200",     "poisson27:128", "poisson5:1024",
                                        "sphere:55x181x361", "mesh:2000000",  NULL};

static bool runs_by_default(const session *s, const char *name, sparse_phase phase) {
    if (is_on_ranks(phase))
        return s->ranks > 1;
    if (phase == AUTO)
        return s->ranks == 1;
    return phase <= TOTAL || (s->device.space == AXEB_GPU && strstr(name, "sphere:"));
}

static bool is_wanted(const session *s, const result *r) {
    return s->args.phases.count ? contains(&s->args.phases, phase_names[r->phase])
                                : runs_by_default(s, r->case_name, (sparse_phase)r->phase);
}

/* The solve comes first: if it does not converge, axeb has no times for the case. */
static outcome measure_our_phases(const session *s, sparse_problem *p, result *results) {
    static const sparse_phase order[] = {TOTAL, SETUP, APPLY, SPMV};
    for (int i = 0; i < COUNT(order); i++) {
        sparse_phase phase = order[i];
        result *r = &results[phase];
        if (!is_wanted(s, r))
            continue;
        r->ours = measure(&axeb_contender, p, phase, OUR_SIDE, s->args.repeat);
        if (r->ours.outcome == NOT_CONVERGED)
            return NOT_CONVERGED;
        r->floor_ms = problem_least_bytes(p, phase, r->ours.iterations) / s->device.bytes_per_ms;
    }
    for (sparse_phase phase = 0; phase <= TOTAL; phase++)
        results[phase].peak_bytes = (double)p->task.peak_bytes;
    return DONE;
}

static outcome measure_ours(const session *s, sparse_problem *p, result *results) {
    TRY(problem_expect_ranks(p, 1));
    outcome ending = axeb_contender.open(&p->task);
    if (ending == DONE)
        ending = measure_our_phases(s, p, results);
    axeb_contender.close();
    return ending;
}

static void measure_peer_variant(const session *s, int v, sparse_problem *p, result *results) {
    const sparse_contender *who = &s->peer->sparse[v];
    const figures *best_total = &results[TOTAL].peer;
    p->task.useless_after_ms = best_total->outcome == DONE ? 1.1 * best_total->ms + 50 : INFINITY;

    outcome opened = who->open(&p->task);
    for (sparse_phase phase = 0; phase <= TOTAL; phase++) {
        bool is_new = v == 0 || phase != SPMV; /* Variants differ in their factors only. */
        if (is_new && results[phase].ours.outcome != NOT_RUN)
            keep_best(&results[phase].peer, opened == DONE
                                                ? measure(who, p, phase, 0, s->args.repeat)
                                                : no_figures(opened));
    }
    who->close();
}

static void measure_peer(const session *s, sparse_problem *p, result *results) {
    outcome factored = problem_expect_ranks(p, s->ranks);
    if (factored == DONE)
        for (int v = 0; v < s->peer->sparse_count; v++)
            measure_peer_variant(s, v, p, results);
    else
        for (sparse_phase phase = 0; phase <= TOTAL; phase++)
            results[phase].peer.outcome = factored;
}

/* The phases up to TOTAL. axeb runs them all before the peer, whose ranks sleep until then. */
static void run_apart(output *out, sparse_problem *p, outcome loaded, const char *name) {
    const session *s = out->session;
    result results[TOTAL + 1];
    bool any_is_wanted = false;
    for (int phase = 0; phase <= TOTAL; phase++) {
        results[phase] = no_result(name, phase);
        any_is_wanted |= is_wanted(s, &results[phase]);
    }
    if (!any_is_wanted)
        return;

    outcome ending = loaded == DONE ? measure_ours(s, p, results) : loaded;
    if ((ending == DONE || ending == NOT_CONVERGED) && s->peer)
        measure_peer(s, p, results);

    for (result *r = results; r <= results + TOTAL; r++) {
        if (ending != DONE)
            r->ours.outcome = ending;
        if (is_wanted(s, r))
            output_result(out, r);
    }
}

static void run_case(const session *s, output *out, const char *name, const char *source) {
    sparse_problem p;
    outcome loaded = problem_load(&p, &s->device, source);
    run_apart(out, &p, loaded, name);
    for (int phase = TOTAL + 1; phase < AUTO; phase++) {
        result r = no_result(name, phase);
        if (is_wanted(s, &r))
            run_in_turns(out, &p, loaded, r);
    }
    result r = no_result(name, AUTO);
    if (is_wanted(s, &r)) {
        /* A file's matrix may be so ill-conditioned that nothing solves it for a random b. */
        if (loaded == DONE && strncmp(source, "gen:", 4) != 0)
            problem_put_b_in_range(&p);
        run_auto(out, &p, loaded, r);
    }
    problem_free(&p);
}

const suite sparse_suite = {.name = "sparse",
                            .phases = phase_names,
                            .phase_count = SPARSE_PHASES,
                            .cpu_cases = cpu_cases,
                            .gpu_cases = gpu_cases,
                            .source_prefix = "gen:",
                            .cpu_peer = {"petsc", "PETSc"},
                            .gpu_peer = {"cusparse", "cuSPARSE"},
                            .cpu_auto_peer = {"superlu", "SuperLU"},
                            .run_case = run_case};
