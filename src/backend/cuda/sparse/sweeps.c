/* One triangle, or the two of an incomplete factorization, from analysis to solve. */
#include "hubs.h"

/* From here on, two more launches cost less than scattered loads and stores within the sweeps. */
enum { PERMUTE_APART_ROWS = 1 << 18 };

struct sweeps {
    arena self, memory;
    const csr *a;
    int count; /* of triangles; none for an empty matrix */
    triangle triangles[2];
    hubs hubs[2];
    void *results[2]; /* of each; the first is pending between solves */
    int32_t *link;    /* from the second's slots to the first's; NULL if they are the same */
};

/* The upper triangle of a symmetric pattern is solved in the lower one's order, backward. */
static axeb_status schedule_second(queue *q, sweeps *s, arena *scratch) {
    const schedule *first = &s->triangles[0].schedule;
    schedule *second = &s->triangles[1].schedule;
    if (first->serves_upper_too) {
        *second = *first;
        return AXEB_OK;
    }
    TRY(schedule_triangle(q, s->a, true, &s->memory, scratch, second));
    TRY(TAKE(&s->memory, s->link, s->a->rows));
    return launch_link_slots(q, second, first, s->link);
}

static size_t vector_bytes(const sweeps *s) {
    return (size_t)s->a->rows * type_size(s->a->type);
}

static axeb_status analyse(queue *q, sweeps *s, arena *scratch) {
    if (s->count == 0)
        return AXEB_OK;
    triangle *first = &s->triangles[0];
    TRY(schedule_triangle(q, s->a, first->upper, &s->memory, scratch, &first->schedule));
    if (s->count == 2)
        TRY(schedule_second(q, s, scratch));
    for (int k = 0; k < s->count; k++) {
        TRY(triangle_plan(q, s->a, &s->memory, &s->triangles[k]));
        TRY(hubs_find(q, s->a, &s->triangles[k], &s->self, &s->memory, &s->hubs[k]));
        TRY(arena_take(&s->memory, &s->results[k], s->a->rows, type_size(s->a->type)));
    }
    return gpu_fill_ones(q, s->results[0], vector_bytes(s));
}

axeb_status gpu_sweeps_create(queue *q, const csr *a, sweep_kind kind, sweeps **out) {
    sweeps *s = NULL;
    TRY(NEW_OWNER(q->host, s));
    s->memory.heap = q->memory, s->a = a;
    s->count = a->rows == 0 ? 0 : kind == SWEEP_BOTH ? 2 : 1;
    s->triangles[0].upper = kind == SWEEP_UPPER || kind == SWEEP_UNIT_UPPER;
    s->triangles[0].unit = kind != SWEEP_LOWER && kind != SWEEP_UPPER;
    s->triangles[1].upper = true;

    arena scratch = {.heap = q->memory};
    axeb_status status = analyse(q, s, &scratch);
    arena_clear(&scratch);
    if (status == AXEB_OK)
        *out = s;
    else
        gpu_sweeps_destroy(s);
    return status;
}

void gpu_sweeps_destroy(sweeps *s) {
    arena_clear(&s->memory);
    arena_clear(&s->self);
}

const int32_t *gpu_sweeps_order(const sweeps *s) {
    return s->triangles[0].schedule.order;
}

axeb_status gpu_sweeps_place(queue *q, const sweeps *s, int64_t count, int32_t *rows) {
    return gpu_look_up(q, count, s->triangles[0].schedule.slot, rows);
}

static axeb_status eliminate(queue *q, const sweeps *s, elimination e, arena *scratch) {
    int64_t length = e.a->nnz + (adjusts(e.how) ? e.a->rows : 0);
    TRY(arena_take(scratch, &e.published, length, type_size(e.a->type)));
    TRY(gpu_fill_ones(q, e.published, (size_t)length * type_size(e.a->type)));
    return eliminate_around_hubs(q, &e, &s->hubs[0], scratch);
}

axeb_status gpu_eliminate(queue *q, const sweeps *s, adjustment how, void *values) {
    arena scratch = {.heap = q->memory};
    elimination e = {s->a, &s->triangles[0].schedule, how, .values = values};
    axeb_status status = s->count > 0 ? eliminate(q, s, e, &scratch) : AXEB_OK;
    arena_clear(&scratch);
    return status;
}

axeb_status gpu_sweeps_load(queue *q, sweeps *s, const void *values, bool narrow,
                            value_faults *host_faults) {
    TRY(gpu_expect_faults(q));
    for (int k = 0; k < s->count; k++) {
        TRY(triangle_load(q, s->a, values, narrow, &s->memory, &s->triangles[k]));
        TRY(hubs_load(q, s->a, values, &s->triangles[k], &s->hubs[k]));
    }
    return gpu_read_value_faults(q, host_faults);
}

static axeb_status solve(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                         const int32_t *gate) {
    const triangle *first = &s->triangles[0], *last = &s->triangles[s->count - 1];
    axeb_type type = s->a->type;
    const int32_t *b_at = ordered ? NULL : first->schedule.order;
    const int32_t *x_at = ordered ? s->link : last->schedule.order;
    sweep forth = {.input = b, .input_at = b_at, .results = s->results[0], .gate = gate};
    if (s->count == 1) {
        forth.output = x, forth.output_at = x_at;
        TRY(sweep_around_hubs(q, type, first, &s->hubs[0], forth));
        return gpu_fill_ones(q, s->results[0], vector_bytes(s));
    }

    /* Each sweep makes the other's results pending. In slot order, the second's are x itself. */
    sweep back = {.input = s->results[0],
                  .input_at = s->link,
                  .results = x_at ? s->results[1] : x,
                  .output = x_at ? x : NULL,
                  .output_at = x_at,
                  .rearm = s->results[0],
                  .gate = gate};
    forth.rearm = back.results;
    TRY(sweep_around_hubs(q, type, first, &s->hubs[0], forth));
    return sweep_around_hubs(q, type, last, &s->hubs[1], back);
}

axeb_status gpu_sweeps_solve(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                             const int32_t *gate) {
    if (s->count == 0)
        return AXEB_OK;
    if (ordered || s->count == 1 || s->link || s->a->rows < PERMUTE_APART_ROWS)
        return solve(q, s, b, x, ordered, gate);
    const schedule *both = &s->triangles[0].schedule;
    void *spare = s->results[1];
    TRY(gpu_gather(q, s->a->type, both->rows, both->order, 1, b, spare));
    TRY(solve(q, s, spare, spare, true, NULL));
    return gpu_gather(q, s->a->type, both->rows, both->slot, 1, spare, x);
}
