/* Products and triangles. A GPU keeps their rows in an order of its own and the CPU does not, so
 * these shuffle the vectors around the CPU's kernels. */
#include <string.h>

#include "chores.h"

/* Either handle. */
typedef struct shuffled {
    arena owner, memory;
    queue *queue;
    csr a;
    product *product; /* the CPU's */
    sweeps *sweeps;   /* likewise */
    const int32_t *order;
    char *x, *y, *partner; /* in the natural order */
} shuffled;

static void destroy(shuffled *s) {
    if (!s)
        return;
    const backend *cpu = device_of(s->queue)->cpu->backend;
    run_until(stream_end(s->queue->stream));
    cpu->product_destroy(s->product);
    cpu->sweeps_destroy(s->sweeps);
    arena_clear(&s->memory);
    arena_clear(&s->owner);
}

static axeb_status create(queue *q, const csr *a, shuffled **out) {
    TRY(await_turn(q, (chore){.a = *a}));
    TRY(NEW_OWNER(q->host, *out));
    shuffled *s = *out;
    s->memory.heap = q->memory, s->queue = q, s->a = *a;
    return arena_take(&s->memory, &s->x, a->cols, type_size(a->type));
}

static axeb_status keep_if_made(axeb_status status, shuffled *s, void *slot) {
    if (status == AXEB_OK)
        memcpy(slot, &s, sizeof(shuffled *));
    else
        destroy(s);
    return status;
}

static void unshuffle(const shuffled *s, const char *from, char *to) {
    size_t size = type_size(s->a.type);
    for (size_t k = 0; k < (size_t)s->a.rows; k++)
        memcpy(to + (s->order ? (size_t)s->order[k] : k) * size, from + k * size, size);
}

static void shuffle(const shuffled *s, const char *from, char *to) {
    size_t size = type_size(s->a.type);
    for (size_t k = 0; k < (size_t)s->a.rows; k++)
        memcpy(to + k * size, from + (s->order ? (size_t)s->order[k] : k) * size, size);
}

static bool is_shut(const int32_t *gate) {
    return gate && *gate != 0;
}

/* ---- Products ---- */

static axeb_status make_product(queue *q, const csr *a, const int32_t *order, shuffled **out) {
    queue *cpu = device_of(q)->cpu;
    TRY(create(q, a, out));
    shuffled *s = *out;
    s->order = order;
    TRY(arena_take(&s->memory, &s->y, a->rows, type_size(a->type)));
    TRY(arena_take(&s->memory, &s->partner, a->rows, type_size(a->type)));
    return cpu->backend->product_create(cpu, a, NULL, &s->product);
}

static axeb_status product_create(queue *q, const csr *a, const int32_t *order, product **out) {
    shuffled *s = NULL;
    axeb_status status = make_product(q, a, order, &s);
    return keep_if_made(status, s, out);
}

/* The interior's ghosts are NaN. */
static axeb_status run_product(queue *cpu, const chore *c) {
    const shuffled *s = c->handle;
    if (is_shut(c->step.gate))
        return AXEB_OK;
    size_t size = type_size(s->a.type), own = (size_t)s->a.first_own * size;
    if (c->step.rows == INTERIOR)
        memset(s->x, 0xFF, (size_t)s->a.cols * size);
    else if (s->a.cols > 0)
        memcpy(s->x, c->x, (size_t)s->a.cols * size);
    unshuffle(s, (const char *)c->x + own, s->x + own);
    unshuffle(s, c->y, s->y);

    step natural = c->step;
    if (natural.partner)
        unshuffle(s, natural.partner, s->partner),
            natural.partner = natural.partner == c->y ? s->y : s->partner;
    TRY(cpu->backend->product_step(cpu, s->product, s->x, s->y, &natural));
    shuffle(s, s->y, c->y);
    return AXEB_OK;
}

static axeb_status product_step(queue *q, const product *p, const void *x, void *y, const step *s) {
    return queue_chore(q, (chore){run_product, .handle = (void *)p, .x = x, .y = y, .step = *s});
}

static void product_destroy(product *p) {
    destroy((shuffled *)p);
}

/* ---- Triangles ---- */

/* The order is a rotation, so it is not its own inverse. */
static int32_t rotated(int64_t k, int64_t rows, int sign) {
    return (int32_t)((k + rows + sign * (1 + rows / 3)) % rows);
}

static axeb_status make_sweeps(queue *q, const csr *a, sweep_kind kind, shuffled **out) {
    queue *cpu = device_of(q)->cpu;
    TRY(create(q, a, out));
    shuffled *s = *out;
    int32_t *order = NULL;
    TRY(TAKE(&s->memory, order, a->rows));
    for (int32_t k = 0; k < a->rows; k++)
        order[k] = rotated(k, a->rows, 1);
    s->order = order;
    return cpu->backend->sweeps_create(cpu, a, kind, &s->sweeps);
}

static axeb_status sweeps_create(queue *q, const csr *a, sweep_kind kind, sweeps **out) {
    shuffled *s = NULL;
    axeb_status status = make_sweeps(q, a, kind, &s);
    return keep_if_made(status, s, out);
}

static const int32_t *sweeps_order(const sweeps *s) {
    return ((const shuffled *)s)->order;
}

static axeb_status run_place(queue *cpu, const chore *c) {
    (void)cpu;
    int32_t *rows = c->y;
    for (int64_t k = 0; k < c->length; k++)
        rows[k] = rotated(rows[k], ((const shuffled *)c->handle)->a.rows, -1);
    return AXEB_OK;
}

static axeb_status sweeps_place(queue *q, const sweeps *s, int64_t count, int32_t *rows) {
    return queue_chore(q, (chore){run_place, .handle = (void *)s, .length = count, .y = rows});
}

static axeb_status run_look_up(queue *cpu, const chore *c) {
    return cpu->backend->look_up(cpu, c->length, c->x, c->y);
}

static axeb_status look_up(queue *q, int64_t count, const int32_t *table, int32_t *indices) {
    return queue_chore(q, (chore){run_look_up, .length = count, .x = table, .y = indices});
}

/* The CPU's elimination takes host memory, which a later turn could not report to be refused. */
static axeb_status eliminate(queue *q, const sweeps *s, adjustment how, void *values) {
    queue *cpu = device_of(q)->cpu;
    TRY(await_turn(q, (chore){.y = values}));
    return cpu->backend->eliminate(cpu, ((const shuffled *)s)->sweeps, how, values);
}

static axeb_status sweeps_load(queue *q, sweeps *s, const void *values, bool narrow,
                               value_faults *faults) {
    queue *cpu = device_of(q)->cpu;
    TRY(await_turn(q, (chore){.x = values}));
    return cpu->backend->sweeps_load(cpu, ((shuffled *)s)->sweeps, values, narrow, faults);
}

static axeb_status run_sweeps(queue *cpu, const chore *c) {
    return cpu->backend->sweeps_solve(cpu, ((shuffled *)c->handle)->sweeps, c->b, c->y, false,
                                      NULL);
}

static axeb_status run_ordered_sweeps(queue *cpu, const chore *c) {
    const shuffled *s = c->handle;
    if (is_shut(c->step.gate))
        return AXEB_OK;
    unshuffle(s, c->b, s->x);
    TRY(cpu->backend->sweeps_solve(cpu, s->sweeps, s->x, s->x, false, NULL));
    shuffle(s, s->x, c->y);
    return AXEB_OK;
}

static axeb_status sweeps_solve(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                                const int32_t *gate) {
    if (gate && !ordered)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "only an ordered solve takes a gate");
    return queue_chore(q, (chore){ordered ? run_ordered_sweeps : run_sweeps, .handle = s, .b = b,
                                  .y = x, .step.gate = gate});
}

static void sweeps_destroy(sweeps *s) {
    destroy((shuffled *)s);
}

void add_ordered_entries(backend *b) {
    b->product_create = product_create, b->product_step = product_step;
    b->product_destroy = product_destroy;
    b->sweeps_create = sweeps_create, b->sweeps_order = sweeps_order;
    b->sweeps_place = sweeps_place, b->eliminate = eliminate, b->sweeps_load = sweeps_load;
    b->sweeps_solve = sweeps_solve, b->sweeps_destroy = sweeps_destroy, b->look_up = look_up;
}
