/* Triangular solves. Each triangle is kept as I + T, and the inverse pivots apart. */
#include "cpu.h"
#include "eliminate.h"
#include "inner.h"
#include "runs.h"

struct sweeps {
    arena owner;
    const csr *a;
    int count;
    packing triangles[2]; /* in the order of solving */
    void *inverse_pivots; /* they go with the last triangle; NULL if that is a unit one */
};

static axeb_status add_triangle(queue *q, sweeps *s, part which) {
    packing *p = &s->triangles[s->count++];
    TRY(tiling_analyse(q, &s->owner, s->a, which, is_mostly_runs(s->a, which), &p->tiling));
    return packing_arrange(q, &s->owner, p);
}

static axeb_status analyse(queue *q, sweeps *s, sweep_kind kind) {
    if (kind != SWEEP_UPPER && kind != SWEEP_UNIT_UPPER)
        TRY(add_triangle(q, s, LOWER_PART));
    if (kind != SWEEP_LOWER && kind != SWEEP_UNIT_LOWER)
        TRY(add_triangle(q, s, UPPER_PART));
    if (kind != SWEEP_UNIT_LOWER && kind != SWEEP_UNIT_UPPER)
        TRY(arena_take(&s->owner, &s->inverse_pivots, s->a->rows, type_size(s->a->type)));
    return AXEB_OK;
}

axeb_status cpu_sweeps_create(queue *q, const csr *a, sweep_kind kind, sweeps **out) {
    sweeps *s = NULL;
    TRY(NEW_OWNER(q->host, s));
    s->a = a;
    axeb_status status = analyse(q, s, kind);
    if (status == AXEB_OK)
        *out = s;
    else
        cpu_sweeps_destroy(s);
    return status;
}

const int32_t *cpu_sweeps_order(const sweeps *s) {
    (void)s;
    return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
axeb_status cpu_sweeps_place(queue *q, const sweeps *s, int64_t count, int32_t *rows) {
    (void)q, (void)s, (void)count, (void)rows;
    return AXEB_OK;
}

axeb_status cpu_eliminate(queue *q, const sweeps *s, adjustment how, void *values) {
    return eliminate(q, &s->triangles[0].tiling, how, values);
}

static const void *pivots_of(const sweeps *s, int triangle) {
    return triangle == s->count - 1 ? s->inverse_pivots : NULL;
}

axeb_status cpu_sweeps_load(queue *q, sweeps *s, const void *values, bool narrow,
                            value_faults *faults) {
    *faults = (value_faults){.zero_pivot = NOWHERE, .overflow = NOWHERE};
    csr factors = *s->a;
    factors.values = (void *)values;
    if (s->inverse_pivots)
        TRY(cpu_invert_diagonal(q, &factors, s->inverse_pivots, faults));
    for (int k = 0; k < s->count; k++) {
        value_faults found;
        source from = {values, .scales = pivots_of(s, k), .factor = 1};
        TRY(packing_load(q, &s->owner, &s->triangles[k], from, narrow, &found));
        faults->overflow = found.overflow < faults->overflow ? found.overflow : faults->overflow;
        faults->underflow |= found.underflow;
    }
    return AXEB_OK;
}

axeb_status cpu_sweeps_solve(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                             const int32_t *gate) {
    (void)ordered;
    for (int k = 0; k < s->count && !gate_is_shut(gate); k++) {
        sweep_job job = {.t = &s->triangles[k], .d = pivots_of(s, k), .b = k == 0 ? b : x, .x = x};
        tiling_run(q, &job.t->tiling, loops_for(q, s->a->type).substitute, &job);
    }
    return AXEB_OK;
}

void cpu_sweeps_destroy(sweeps *s) {
    if (s)
        arena_clear(&s->owner);
}
