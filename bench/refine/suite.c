/* The refinement suite: a whole solve in double precision from single-precision factors. */
#include "common/ceilings.h"
#include "common/contest.h"
#include "measure.h"

#include <math.h>
#include <string.h>

#define ILL_CONDITION 1e11

static const char *const phase_names[REFINE_PHASES] = {[TOTAL] = "total", [FALLBACK] = "fallback"};

/* The first of each list has the phase fallback by default. */
static const char *const cpu_cases[] = {"d:4000", "d:8000", NULL};
static const char *const gpu_cases[] = {"d:32768", "d:16384", "z:16384", "d:49152", NULL};

static bool has_fallback(const output *out, const char *name, const char *source) {
    const session *s = out->session;
    bool is_asked_for = s->args.phases.count && s->args.cases.count;
    bool is_extra = strcmp(group_of(out, name, AXEB_DOUBLE), "extra") == 0;
    return names_random_matrix(source) &&
           (is_asked_for || is_extra || strcmp(name, own_cases(out->suite, &s->device)[0]) == 0);
}

/* Converting A moves its bytes and half as many again. So does each step, which reads the factors
 * and A. A solve that falls back cannot beat the products of an LU in double precision. */
static double floor_of(const session *s, axeb_type type, const result *r) {
    if (r->phase == FALLBACK)
        return r->flops / product_rate(s, type);
    axeb_type single = is_complex(type) ? AXEB_COMPLEX_FLOAT : AXEB_FLOAT;
    double bytes = 1.5 * r->matrix_bytes * (1 + r->ours.iterations);
    return r->flops / fmax(product_rate(s, single), split_product_rate(s)) +
           bytes / s->device.bytes_per_ms;
}

static void add_costs(const lu_problem *p, result *r) {
    double n = (double)p->a.rows;
    r->matrix_bytes = (double)dense_bytes(p->a);
    r->flops = flops_of(p->a.type, n * n * n / 3);
    if (r->ours.outcome == DONE)
        r->floor_ms = floor_of(p->session, p->a.type, r);
}

static outcome load(lu_problem *p, const session *s, const char *source, refine_phase phase) {
    TRY(lu_problem_load(p, s, source));
    if (is_single(p->a.type))
        return UNSUPPORTED;
    return phase == FALLBACK ? make_nearly_singular(p, ILL_CONDITION) : DONE;
}

static void run_phase(output *out, const char *name, const char *source, refine_phase phase) {
    refine_result r = {.result = no_result(name, (int)phase)};
    lu_problem p;
    outcome loaded = load(&p, out->session, source, phase);
    r.result.group = group_of(out, name, p.a.type);
    if (loaded == DONE) {
        refine_measure(&p, &r);
        add_costs(&p, &r.result);
    } else {
        r.result.ours.outcome = loaded;
    }
    lu_problem_free(&p);
    output_result(out, &r.result);
}

static void run_case(const session *s, output *out, const char *name, const char *source) {
    if (wants_phase(&s->args, phase_names[TOTAL]))
        run_phase(out, name, source, TOTAL);
    if (wants_phase(&s->args, phase_names[FALLBACK]) && has_fallback(out, name, source))
        run_phase(out, name, source, FALLBACK);
}

const suite refine_suite = {.name = "refine",
                            .phases = phase_names,
                            .phase_count = REFINE_PHASES,
                            .cpu_cases = cpu_cases,
                            .gpu_cases = gpu_cases,
                            .is_case_name = names_random_matrix,
                            .run_case = run_case,
                            DENSE_SUITE};
