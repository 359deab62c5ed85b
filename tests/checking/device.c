/* The driver, the queue and its memory. */
#include <stdlib.h>
#include <string.h>

#include "chores.h"
#include "kernels.h"

#define DEFAULT_SETTINGS                                                                           \
    {                                                                                              \
        .panel_width = 48, .strip_width = 16, .gram_width = 20, .panel_bound_rows = 100,           \
        .wide_columns = 4, .memory_bytes = 1 << 30                                                 \
    }

_Thread_local checking_settings checking = DEFAULT_SETTINGS;
_Thread_local checking_counts checking_counted;

void checking_restart(uint64_t seed) {
    streams_finish();
    streams_seed(seed);
    checking = (checking_settings)DEFAULT_SETTINGS;
    checking_counted = (checking_counts){0};
}

/* ---- The queue ---- */

axeb_status device_admit(queue *q) {
    if (device_of(q)->open_calls == 0)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "a launch came before enter()");
    if (++checking_counted.kernels == checking.refused_kernel)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "the device refused a launch");
    return AXEB_OK;
}

axeb_status device_wait(queue *q, moment m) {
    run_until(m);
    const char *fault = device_of(q)->fault;
    device_of(q)->fault = NULL;
    return fault ? FAIL(q->message, AXEB_DEVICE_ERROR, "the device met %s", fault) : AXEB_OK;
}

static axeb_status wait_for(queue *q) {
    checking_counted.host_waits++;
    return device_wait(q, stream_end(q->stream));
}

static axeb_status enter(queue *q) {
    device_of(q)->open_calls++;
    return AXEB_OK;
}

static void leave(queue *q) {
    device_of(q)->open_calls--;
}

static void close_queue(queue *q) {
    device *d = device_of(q);
    streams_finish();
    for (int k = 0; k < LANES; k++)
        stream_destroy(d->lanes[k].base.stream);
    d->cpu->backend->close(d->cpu);
    free(d);
}

typedef struct transfer {
    void *to;
    const void *from; /* NULL for zeros */
    size_t bytes;
} transfer;

static void run_transfer(void *argument) {
    const transfer *t = argument;
    if (t->from)
        memcpy(t->to, t->from, t->bytes);
    else
        memset(t->to, 0, t->bytes);
}

void checking_copy(stream *s, void *to, const void *from, size_t bytes) {
    if (bytes > 0)
        stream_submit(s, run_transfer, &(transfer){to, from, bytes}, sizeof(transfer));
}

static axeb_status copy(queue *q, void *to, const void *from, size_t bytes) {
    checking_copy(q->stream, to, from, bytes);
    bool within_device = kind_of(to, bytes) == DEVICE && kind_of(from, bytes) == DEVICE;
    return within_device || bytes == 0 ? AXEB_OK : wait_for(q);
}

static axeb_status zero(queue *q, void *to, size_t bytes) {
    checking_copy(q->stream, to, NULL, bytes);
    return AXEB_OK;
}

static view column(axeb_type type, int64_t length, const void *x) {
    return (view){type, length, 1, length, (void *)x};
}

static axeb_status gather(queue *q, axeb_type type, int64_t length, const int32_t *order,
                          double scale, const void *x, void *y) {
    return launch(q, (kernel){GATHER, column(type, length, x), column(type, length, y),
                              .order = order, .scale = scale});
}

static axeb_status scatter_add(queue *q, axeb_type type, int64_t length, const int32_t *order,
                               const void *x, void *y) {
    return launch(
        q, (kernel){SCATTER_ADD, column(type, length, x), column(type, length, y), .order = order});
}

static axeb_status scale_entries(queue *q, axeb_type type, int64_t length, const void *d,
                                 const int32_t *order, const void *x, void *y,
                                 const int32_t *gate) {
    return launch(q, (kernel){SCALE, column(type, length, d), column(type, length, x),
                              column(type, length, y), .order = order, .result = (void *)gate});
}

static axeb_status norm(queue *q, axeb_type type, int64_t length, const void *x, double *result) {
    TRY(launch(q, (kernel){NORM, column(type, length, x), .norm = result}));
    return wait_for(q);
}

static const backend checking_backend = {.dense = &deferred_dense,
                                         .close = close_queue,
                                         .enter = enter,
                                         .leave = leave,
                                         .wait = wait_for,
                                         .trim = wait_for,
                                         .copy = copy,
                                         .zero = zero,
                                         .gather = gather,
                                         .scatter_add = scatter_add,
                                         .scale = scale_entries,
                                         .norm = norm};

/* ---- Memory ---- */

static bool refuses(void) {
    return ++checking_counted.allocations == checking.refused_allocation;
}

static int64_t free_bytes(const queue *q) {
    return checking.memory_bytes - q->memory->bytes;
}

axeb_status device_free_memory(queue *q, int64_t *bytes) {
    *bytes = free_bytes(q);
    return AXEB_OK;
}

static void *allocate(void *user, size_t bytes) {
    const axeb_allocator *callers = device_of(user)->callers_allocator;
    if (callers->allocate)
        return callers->allocate(callers->user, bytes);
    return refuses() || (int64_t)bytes > free_bytes(user) ? NULL : block_allocate(DEVICE, bytes);
}

static void run_free(void *address_of_block) {
    block_free(*(void **)address_of_block);
}

static void release(void *user, void *block, size_t bytes) {
    queue *q = user;
    const axeb_allocator *callers = device_of(q)->callers_allocator;
    if (callers->release) {
        run_until(stream_end(q->stream));
        callers->release(callers->user, block, bytes);
    } else {
        stream_submit(q->stream, run_free, &block, sizeof block);
    }
}

static void *allocate_pinned(void *user, size_t bytes) {
    (void)user;
    return refuses() ? NULL : block_allocate(PINNED, bytes);
}

/* At once, so a copy that still needs the block is a fault. */
static void release_pinned(void *user, void *block, size_t bytes) {
    (void)user, (void)bytes;
    block_free(block);
}

axeb_allocator device_pinned_allocator(queue *q) {
    return (axeb_allocator){allocate_pinned, release_pinned, q};
}

/* ---- The driver ---- */

static axeb_status require_device(int ordinal, message *m) {
    return ordinal == 0 ? AXEB_OK : FAIL(m, AXEB_NO_DEVICE, "there is no cuda:%d", ordinal);
}

static axeb_status describe(int ordinal, axeb_device_info *info, message *m) {
    *info = (axeb_device_info){.name = "cuda:0",
                               .model = "the checking back end",
                               .memory_bytes = checking.memory_bytes,
                               .units = 1};
    return require_device(ordinal, m);
}

static int locate(const void *address) {
    return kind_of(address, 1) == DEVICE ? 0 : -1;
}

static int current(void) {
    return 0;
}

static int count(void) {
    return 1 + checking.busy_cards;
}

static axeb_status finish(message *m) {
    (void)m;
    streams_finish();
    return AXEB_OK;
}

static axeb_status open_queue(int ordinal, const queue *shared, const axeb_allocator *callers,
                              queue **out) {
    TRY(require_device(ordinal, shared->message));
    queue *cpu = NULL;
    TRY(cpu_driver.open(0, shared, NULL, &cpu));
    cpu->threads = 1;

    device *d = malloc(sizeof *d);
    if (!d)
        abort();
    *d = (device){.main = {*shared, d, LANES}, .cpu = cpu, .callers_allocator = callers};
    queue *q = *out = &d->main.base;
    d->entries = checking_backend;
    add_sparse_entries(&d->entries), add_ordered_entries(&d->entries);
    q->backend = &d->entries;
    q->memory->allocator = (axeb_allocator){allocate, release, q};
    strcpy(q->name, "cuda:0");
    for (int k = 0; k < LANES; k++) {
        d->lanes[k] = (lane){*q, d, k};
        d->lanes[k].base.stream = stream_create();
    }
    return AXEB_OK;
}

AXEB_API const driver axeb_cuda_driver = {.version = AXEB_VERSION,
                                          .describe = describe,
                                          .locate = locate,
                                          .current = current,
                                          .count = count,
                                          .finish = finish,
                                          .open = open_queue};
