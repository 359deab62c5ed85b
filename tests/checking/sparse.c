/* The entries for Krylov vectors and sparse matrices. */
#include "chores.h"

static queue *cpu_of(const queue *q) {
    return device_of(q)->cpu;
}

/* ---- Those that only queue their work ---- */

static axeb_status run_convert(queue *cpu, const chore *c) {
    return cpu->backend->convert(cpu, c->length, c->x_type, c->x, c->type, c->y);
}

static axeb_status convert(queue *q, int64_t length, axeb_type x_type, const void *x,
                           axeb_type y_type, void *y) {
    return queue_chore(q, (chore){run_convert, .length = length, .x_type = x_type, .x = x,
                                  .type = y_type, .y = y});
}

static axeb_status run_randomize(queue *cpu, const chore *c) {
    return cpu->backend->randomize(cpu, c->type, c->length, (uint64_t)c->number, c->y);
}

static axeb_status randomize(queue *q, axeb_type type, int64_t length, uint64_t seed, void *x) {
    return queue_chore(
        q, (chore){run_randomize, .type = type, .length = length, .number = (int64_t)seed, .y = x});
}

static axeb_status run_combine(queue *cpu, const chore *c) {
    return cpu->backend->combine(cpu, &c->combination, &c->step);
}

static axeb_status combine(queue *q, const combination *c, const step *s) {
    return queue_chore(q, (chore){run_combine, .combination = *c, .step = *s});
}

static axeb_status run_project(queue *cpu, const chore *c) {
    return cpu->backend->project(cpu, &c->basis, c->x, c->b, &c->step);
}

static axeb_status project(queue *q, const basis *b, const void *w, const void *z, const step *s) {
    return queue_chore(q, (chore){run_project, .basis = *b, .x = w, .b = z, .step = *s});
}

static axeb_status run_expand(queue *cpu, const chore *c) {
    return cpu->backend->expand(cpu, &c->basis, c->x, c->y, &c->step);
}

static axeb_status expand(queue *q, const basis *b, const void *w, void *y, const step *s) {
    return queue_chore(q, (chore){run_expand, .basis = *b, .x = w, .y = y, .step = *s});
}

static axeb_status run_merge_values(queue *cpu, const chore *c) {
    return cpu->backend->merge_values(cpu, &c->a, &c->merge, c->x, c->y);
}

static axeb_status merge_values(queue *q, const csr *a, const merge *m, const void *from,
                                void *to) {
    return queue_chore(q, (chore){run_merge_values, *a, .merge = *m, .x = from, .y = to});
}

static axeb_status run_multiply(queue *cpu, const chore *c) {
    return cpu->backend->multiply(cpu, &c->a, c->alpha, c->x, c->beta, c->y);
}

static axeb_status multiply(queue *q, const csr *a, scalar alpha, const void *x, scalar beta,
                            void *y) {
    return queue_chore(q, (chore){run_multiply, *a, .alpha = alpha, .x = x, .beta = beta, .y = y});
}

static axeb_status run_residual(queue *cpu, const chore *c) {
    return cpu->backend->residual(cpu, &c->a, c->b, c->x, c->y);
}

static axeb_status residual(queue *q, const csr *a, const void *b, const void *x, void *r) {
    return queue_chore(q, (chore){run_residual, *a, .b = b, .x = x, .y = r});
}

static axeb_status run_measure_excerpt(queue *cpu, const chore *c) {
    return cpu->backend->measure_excerpt(cpu, &c->excerpt, c->number, c->y);
}

static axeb_status measure_excerpt(queue *q, const excerpt *e, int64_t start, int64_t *offsets) {
    return queue_chore(q,
                       (chore){run_measure_excerpt, .excerpt = *e, .number = start, .y = offsets});
}

static axeb_status run_copy_excerpt(queue *cpu, const chore *c) {
    return cpu->backend->copy_excerpt(cpu, &c->excerpt, &c->a);
}

static axeb_status copy_excerpt(queue *q, const excerpt *e, const csr *to) {
    return queue_chore(q, (chore){run_copy_excerpt, *to, .excerpt = *e});
}

/* Work that runs late has nobody to tell of a refused allocation, so it has a heap of its own. */
static axeb_status run_with_own_heap(queue *cpu, const chore *c) {
    heap *callers = cpu->host, own = {host_allocator(), "host", .message = cpu->message};
    cpu->host = &own;
    axeb_status status =
        c->y ? cpu->backend->order_by_colour(cpu, &c->a, c->y)
             : cpu->backend->rearrange(cpu, &c->excerpt.a, c->x, (axeb_op)c->number, &c->a);
    cpu->host = callers;
    return status;
}

static axeb_status order_by_colour(queue *q, const csr *a, int32_t *order) {
    return queue_chore(q, (chore){run_with_own_heap, *a, .y = order});
}

static axeb_status rearrange(queue *q, const csr *a, const int32_t *order, axeb_op op,
                             const csr *to) {
    return queue_chore(q,
                       (chore){run_with_own_heap, *to, .excerpt.a = *a, .x = order, .number = op});
}

/* ---- Those with a host result ---- */

static axeb_status survey(queue *q, const csr *a, traits *found) {
    TRY(await_turn(q, (chore){.a = *a}));
    return cpu_of(q)->backend->survey(cpu_of(q), a, found);
}

static axeb_status find_non_finite(queue *q, axeb_type type, int64_t length, const void *x,
                                   int64_t *position) {
    TRY(await_turn(q, (chore){.x = length > 0 ? x : NULL}));
    return cpu_of(q)->backend->find_non_finite(cpu_of(q), type, length, x, position);
}

static const void *columns_of(const axeb_csr *source) {
    return source->nnz > 0 ? source->columns : NULL;
}

static axeb_status import_pattern(queue *q, const axeb_csr *source, numbering columns, csr *a,
                                  pattern_faults *faults) {
    TRY(await_turn(
        q, (chore){.a = *a, .x = source->offsets, .b = columns_of(source), .excerpt.to = columns}));
    return cpu_of(q)->backend->import_pattern(cpu_of(q), source, columns, a, faults);
}

static axeb_status sort_pattern(queue *q, csr *a, const merge *m, int64_t *gap) {
    TRY(await_turn(q, (chore){.a = *a, .merge = *m}));
    return cpu_of(q)->backend->sort_pattern(cpu_of(q), a, m, gap);
}

static axeb_status invert_diagonal(queue *q, const csr *a, void *d, value_faults *faults) {
    TRY(await_turn(q, (chore){.a = *a, .y = d}));
    return cpu_of(q)->backend->invert_diagonal(cpu_of(q), a, d, faults);
}

/* A GPU's list comes in any order. */
static axeb_status list_foreign(queue *q, const axeb_csr *source, span own, int64_t *list,
                                int64_t *count) {
    TRY(await_turn(q, (chore){.x = columns_of(source), .y = list}));
    TRY(cpu_of(q)->backend->list_foreign(cpu_of(q), source, own, list, count));
    for (int64_t low = 0, high = *count - 1; list && low < high; low++, high--) {
        int64_t column = list[low];
        list[low] = list[high], list[high] = column;
    }
    return AXEB_OK;
}

void add_sparse_entries(backend *b) {
    b->convert = convert, b->randomize = randomize, b->combine = combine;
    b->project = project, b->expand = expand;
    b->merge_values = merge_values, b->multiply = multiply, b->residual = residual;
    b->measure_excerpt = measure_excerpt, b->copy_excerpt = copy_excerpt;
    b->find_non_finite = find_non_finite, b->import_pattern = import_pattern;
    b->sort_pattern = sort_pattern, b->invert_diagonal = invert_diagonal;
    b->list_foreign = list_foreign;
    b->survey = survey, b->order_by_colour = order_by_colour, b->rearrange = rearrange;
}
