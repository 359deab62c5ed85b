/* Public calls on sparse matrices whose rows are spread over a grid. */
#include "devices.h"
#include "sparse_call.h"

/* ---- Making one ---- */

enum { ANY_ON_GPU, ANY_WORTH_A_GPU };

typedef struct creation {
    axeb_grid_sparse *a;
    axeb_csr source;
    int home;
} creation;

/* The one-device limit on columns does not hold, and no rows need no offsets. */
static axeb_status state_terms(axeb_grid *grid, terms *t, const axeb_csr *given, creation *c) {
    static const int64_t bases[] = {0, 1};
    axeb_context *context = grid->context;
    if (!given)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "own_rows is NULL");
    c->source = *given;
    if (given->rows == 0 && !given->offsets)
        c->source.offsets = &bases[given->base == 1], c->source.offset_bits = 64;
    axeb_csr shape = c->source;
    shape.cols = smaller(shape.cols, INT32_MAX);
    TRY(check_csr_shape(context, &shape));

    c->home = home_of(context, arrays_of(&c->source).of, CSR_ARRAYS);
    terms_add(t, "the option \"device\"", NULL, smaller(context->options.device, DEVICE_ANY_GPU));
    terms_add(t, "A", "scalar type", given->type);
    terms_add(t, "A", "index base", given->base);
    terms_add(t, "A", "number of columns", given->cols);
    t->votes[ANY_ON_GPU] = c->home >= 0;
    t->votes[ANY_WORTH_A_GPU] = given->nnz >= WORTH_A_GPU;
    return AXEB_OK;
}

/* "auto" takes GPUs for large host arrays only if every rank can open one. */
static axeb_status choose_device(axeb_grid_sparse *a, const terms *t, bool *on_gpu) {
    axeb_context *context = a->grid->context;
    int64_t wanted = context->options.device;
    *on_gpu = wanted != DEVICE_CPU;
    if (wanted != DEVICE_AUTO || t->votes[ANY_ON_GPU])
        return AXEB_OK;
    queue *q = NULL;
    axeb_status opened = choose_queue(
        context, -1, t->votes[ANY_WORTH_A_GPU] ? NULL : too_small_to_start, &q, &a->device_reason);
    int64_t all_have_one = opened == AXEB_OK && is_on_gpu(q);
    TRY(comm_minimum(a->grid->comm, &all_have_one, 1));
    *on_gpu = all_have_one;
    if (!*on_gpu && !a->device_reason.text[0])
        message_set(&a->device_reason, "another rank cannot use a GPU");
    return AXEB_OK;
}

static axeb_status import(call *c, void *argument) {
    creation *made = argument;
    comm *ranks = made->a->grid->comm;
    TRY(comm_agree(ranks, call_csr_input(c, &made->source)));
    owners all = {ranks, c->queue, .cpu = c->context->cpu};
    return slab_init(&made->a->slab, all, &made->source);
}

static axeb_status new_handle(axeb_grid *grid, axeb_grid_sparse **callers, creation *c) {
    if (!callers)
        return FAIL(&grid->context->message, AXEB_BAD_ARGUMENT, "matrix is NULL");
    TRY(NEW_OWNER(&grid->context->host, c->a));
    c->a->grid = grid;
    return AXEB_OK;
}

static axeb_status create(axeb_grid *grid, const axeb_csr *given, axeb_status checked,
                          creation *c) {
    terms t;
    bool on_gpu = false;
    terms_init(&t, &grid->context->options, CALL_SPARSE_CREATE);
    if (checked != AXEB_OK)
        return terms_agree(&t, grid, checked);
    TRY(terms_agree(&t, grid, state_terms(grid, &t, given, c)));
    TRY(choose_device(c->a, &t, &on_gpu));
    TRY(sparse_call_on(grid, on_gpu, c->home, import, c));
    c->a->number = ++grid->handles;
    return AXEB_OK;
}

axeb_status axeb_mpi_sparse_create(axeb_grid *grid, const axeb_csr *own_rows,
                                   axeb_grid_sparse **a) {
    if (a)
        *a = NULL;
    if (!grid)
        return AXEB_BAD_ARGUMENT;
    creation c = {0};
    axeb_status status = new_handle(grid, a, &c);
    if (!is_spare(grid))
        status = create(grid, own_rows, status, &c);
    if (status == AXEB_OK && a)
        *a = c.a;
    else
        axeb_grid_sparse_destroy(c.a);
    return status;
}

static void release(void *handle) {
    slab_free(&((axeb_grid_sparse *)handle)->slab);
}

void axeb_grid_sparse_destroy(axeb_grid_sparse *a) {
    if (a)
        destroy_on(a, a->grid->context, a->slab.halo.owners.queue, release);
}

/* ---- Using one ---- */

axeb_status axeb_grid_sparse_describe(const axeb_grid_sparse *a, axeb_grid_sparse_info *info) {
    if (!a)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(a->grid->context, info);
    const halo *h = &a->slab.halo;
    bool spare = is_spare(a->grid);
    axeb_grid_sparse_info found = {
        .rows = spare ? 0 : h->owners.starts[grid_size(a->grid->comm->shape)],
        .nnz = a->slab.whole_nnz,
        .first_row = h->on_host.own.begin,
        .own_rows = span_length(h->on_host.own),
        .ghosts = ghosts_of(h),
        .neighbours = h->sources.count,
        .device = spare ? "" : h->owners.queue->name,
        .device_reason = a->device_reason.text};
    return grid_deliver_info(a->grid, "axeb_grid_sparse_info", info, &found, sizeof found);
}

typedef struct new_values {
    axeb_grid_sparse *a;
    const void *values;
} new_values;

static axeb_status set_values(call *c, void *argument) {
    new_values *v = argument;
    array given = own_scalars(v->a, "values", v->values);
    given.length = v->a->slab.matrix.given_nnz;
    axeb_status checked = call_input(c, given, &v->values);
    return slab_set_values(&v->a->slab, checked, v->values);
}

axeb_status axeb_mpi_sparse_set_values(axeb_grid_sparse *a, const void *values) {
    if (!a)
        return AXEB_BAD_ARGUMENT;
    terms t;
    terms_init(&t, &a->grid->context->options, CALL_SET_VALUES);
    return sparse_call_run(a, &t, AXEB_OK, set_values, &(new_values){a, values});
}

typedef struct multiplication {
    axeb_grid_sparse *a;
    scalar alpha, beta;
    array x, y;
} multiplication;

static axeb_status stage_vectors(call *c, const multiplication *m, void **copy, void **y) {
    TRY(call_check(c, m->x));
    TRY(take_vector(&m->a->slab.matrix, &c->copies, copy));
    return call_stage(c, m->y, scalar_size(m->beta) != 0, y);
}

/* y may be x, so no rank writes it before all have their memory. */
static axeb_status multiply(call *c, void *argument) {
    const multiplication *m = argument;
    void *copy = NULL, *y = NULL;
    TRY(comm_agree(m->a->grid->comm, stage_vectors(c, m, &copy, &y)));
    TRY(slab_multiply(&m->a->slab, copy, m->alpha, m->x.address, m->beta, y));
    return y == m->y.address ? AXEB_OK : call_export(c, m->y, y);
}

static axeb_status add_scalar(const axeb_grid_sparse *a, terms *t, const char *name,
                              const void *given, scalar *value) {
    TRY(read_scalar(a->grid->context, a->slab.matrix.csr.type, name, given, value));
    terms_add_real(t, name, value->re);
    terms_add_real(t, name, value->im);
    return AXEB_OK;
}

axeb_status axeb_mpi_sparse_multiply(axeb_grid_sparse *a, const void *alpha, const void *x,
                                     const void *beta, void *y) {
    if (!a)
        return AXEB_BAD_ARGUMENT;
    if (is_spare(a->grid))
        return AXEB_OK;
    multiplication m = {a, {1, 0}, {0, 0}, own_scalars(a, "x", x), own_scalars(a, "y", y)};
    terms t;
    terms_init(&t, &a->grid->context->options, CALL_MULTIPLY);
    axeb_status checked = add_scalar(a, &t, "alpha", alpha, &m.alpha);
    if (checked == AXEB_OK)
        checked = add_scalar(a, &t, "beta", beta, &m.beta);
    return sparse_call_run(a, &t, checked, multiply, &m);
}
