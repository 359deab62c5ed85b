/* Contexts: options, messages, the stream and the allocators. */
#include "context.h"

#include <stdlib.h>

const char *axeb_version(void) {
    return AXEB_VERSION;
}

const char *axeb_status_name(axeb_status status) {
    static const struct {
        axeb_status status;
        const char *name;
    } names[] = {{AXEB_OK, "ok"},
                 {AXEB_ZERO_PIVOT, "zero_pivot"},
                 {AXEB_BREAKDOWN, "breakdown"},
                 {AXEB_STAGNATION, "stagnation"},
                 {AXEB_ITERATION_LIMIT, "iteration_limit"},
                 {AXEB_OVERFLOW, "overflow"},
                 {AXEB_STOPPED, "stopped"},
                 {AXEB_SINGULAR, "singular"},
                 {AXEB_INACCURATE, "inaccurate"},
                 {AXEB_RANK_DEFICIENT, "rank_deficient"},
                 {AXEB_BAD_ARGUMENT, "bad_argument"},
                 {AXEB_BAD_FILE, "bad_file"},
                 {AXEB_NON_FINITE, "non_finite"},
                 {AXEB_OUT_OF_MEMORY, "out_of_memory"},
                 {AXEB_NO_DEVICE, "no_device"},
                 {AXEB_DEVICE_ERROR, "device_error"},
                 {AXEB_WRITE_ERROR, "write_error"}};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (names[k].status == status)
            return names[k].name;
    return "unknown";
}

axeb_status axeb_context_create(axeb_context **context) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    axeb_context *c = *context = calloc(1, sizeof *c);
    if (!c)
        return AXEB_OUT_OF_MEMORY;
    c->version = AXEB_VERSION, c->cpu_driver = &cpu_driver, c->node_rank = -1;
    c->host = (heap){.allocator = host_allocator(), .name = "host", .message = &c->message};
    c->gpu_memory = (heap){.name = "GPU", .message = &c->message};
    c->pinned = (heap){.name = "pinned", .message = &c->message};
    c->ring.memory.heap = &c->pinned;
    axeb_status status = options_init(&c->options, &c->message);
    c->first_options = c->options;
    if (status == AXEB_OUT_OF_MEMORY)
        free(c), *context = NULL;
    return status;
}

/* The fragments go back to their allocator even if the device has failed. */
static axeb_status free_ring(axeb_context *context) {
    queue *q = context->gpu;
    if (!context->ring.fragments)
        return AXEB_OK;
    bool entered = q->backend->enter(q) == AXEB_OK;
    axeb_status status = ring_free(&context->ring);
    if (entered)
        q->backend->leave(q);
    return status;
}

void axeb_context_destroy(axeb_context *context) {
    if (!context)
        return;
    (void)free_ring(context);
    if (context->gpu)
        context->gpu->backend->close(context->gpu);
    if (context->cpu)
        context->cpu->backend->close(context->cpu);
    free(context);
}

const char *axeb_message(const axeb_context *context) {
    return context ? context->message.text : "there is no context";
}

axeb_status axeb_set_option(axeb_context *context, const char *key, const char *value) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, key);
    return options_set(&context->options, key, value, &context->message);
}

const axeb_option_info *axeb_option_at(int index) {
    return options_describe(index);
}

axeb_status axeb_set_watcher(axeb_context *context, axeb_watcher watcher, void *user) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    context->watch = (watch){watcher, user, .message = &context->message};
    context->host.watch = watcher ? &context->watch : NULL;
    return AXEB_OK;
}

static axeb_status on_gpu(queue *q, axeb_status (*entry)(queue *q)) {
    TRY(q->backend->enter(q));
    axeb_status status = entry(q);
    q->backend->leave(q);
    return status;
}

axeb_status axeb_wait(axeb_context *context) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    return context->gpu ? on_gpu(context->gpu, context->gpu->backend->wait) : AXEB_OK;
}

axeb_status axeb_trim_memory(axeb_context *context) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    TRY(free_ring(context));
    return context->gpu ? on_gpu(context->gpu, context->gpu->backend->trim) : AXEB_OK;
}

axeb_status axeb_set_stream(axeb_context *context, void *stream) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    if (stream != context->stream)
        TRY(axeb_wait(context));
    context->stream = stream;
    if (context->gpu)
        context->gpu->stream = stream;
    return AXEB_OK;
}

static axeb_status find_heap(axeb_context *context, axeb_space space, heap **found) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    TRY(check_space(context, space));
    heap *heaps[] = {[AXEB_HOST] = &context->host,
                     [AXEB_GPU] = &context->gpu_memory,
                     [AXEB_PINNED] = &context->pinned};
    *found = heaps[space];
    return AXEB_OK;
}

axeb_status axeb_set_allocator(axeb_context *context, axeb_space space,
                               const axeb_allocator *allocator) {
    heap *h = NULL;
    TRY(find_heap(context, space, &h));
    if (allocator) {
        REQUIRE(context, allocator->allocate);
        REQUIRE(context, allocator->release);
    }
    if (h->bytes != 0)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "the allocator cannot change while %s %s memory",
                    space == AXEB_PINNED ? "axeb_trim_memory has yet to free the" : "handles hold",
                    h->name);
    axeb_allocator own = space == AXEB_HOST ? host_allocator() : (axeb_allocator){0};
    *(space == AXEB_GPU ? &context->callers_gpu_allocator : &h->allocator) =
        allocator ? *allocator : own;
    return AXEB_OK;
}

axeb_status axeb_memory_use(axeb_context *context, axeb_space space, int64_t *bytes,
                            int64_t *peak_bytes) {
    heap *h = NULL;
    TRY(find_heap(context, space, &h));
    if (bytes)
        *bytes = h->bytes;
    if (peak_bytes)
        *peak_bytes = h->peak_bytes;
    return AXEB_OK;
}
