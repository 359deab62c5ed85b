#include "call.h"

#include <string.h>

static axeb_status enter(call *c, axeb_context *context, queue *q) {
    c->context = context, c->queue = q, c->takes_host_arrays = false, c->result.host = NULL;
    arena_start(&c->copies, q->memory);
    q->threads = context_threads(context);
    return q->backend->enter(q);
}

static axeb_status refuse_capture(queue *q) {
    return q->backend->refuse_capture ? q->backend->refuse_capture(q) : AXEB_OK;
}

axeb_status call_begin(call *c, axeb_context *context, queue *q) {
    TRY(enter(c, context, q));
    axeb_status status = refuse_capture(q);
    return status == AXEB_OK ? status : call_end(c, status);
}

axeb_status call_capturable(call *c, const axeb_sparse *a) {
    return a ? enter(c, a->context, a->matrix.queue) : AXEB_BAD_ARGUMENT;
}

axeb_status call_end(call *c, axeb_status status) {
    queue *q = c->queue;
    if (status == AXEB_OK && c->result.host)
        status = q->backend->copy(q, c->result.host, c->result.copy, c->result.bytes);
    arena_clear(&c->copies);
    q->backend->leave(q);
    return status;
}

static size_t bytes_of(array a) {
    return (size_t)a.length * a.element_size;
}

axeb_status call_locate(call *c, array a, bool *resident) {
    message *m = &c->context->message;
    *resident = true;
    if (a.length == 0)
        return AXEB_OK;
    if (!a.address)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s is NULL", a.name);

    int home = c->queue == c->context->gpu ? c->context->gpu_ordinal : -1;
    int place = c->takes_host_arrays ? -1 : context_locate(c->context, a.address);
    if (place >= 0 && place != home)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s is in the memory of cuda:%d, but the work is on %s",
                    a.name, place, c->queue->name);
    if (place >= 0 && (uintptr_t)a.address % a.element_size != 0)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s is in GPU memory, so it must align to %zu bytes",
                    a.name, a.element_size);
    *resident = place == home;
    return AXEB_OK;
}

axeb_status call_check(call *c, array a) {
    bool resident = false;
    return call_locate(c, a, &resident);
}

axeb_status call_stage(call *c, array a, bool is_read, void **address) {
    bool resident = false;
    *address = (void *)a.address;
    TRY(call_locate(c, a, &resident));
    if (resident)
        return AXEB_OK;
    TRY(refuse_capture(c->queue));
    TRY(arena_take(&c->copies, address, a.length, a.element_size));
    return is_read ? c->queue->backend->copy(c->queue, *address, a.address, bytes_of(a)) : AXEB_OK;
}

axeb_status call_input(call *c, array a, const void **resident) {
    void *address = NULL;
    TRY(call_stage(c, a, true, &address));
    *resident = address;
    return AXEB_OK;
}

axeb_status call_output(call *c, array a, bool is_read_too, void **resident) {
    TRY(call_stage(c, a, is_read_too, resident));
    if (*resident != a.address)
        c->result.host = (void *)a.address, c->result.copy = *resident;
    c->result.bytes = bytes_of(a);
    return AXEB_OK;
}

csr_arrays arrays_of(const axeb_csr *source) {
    return (csr_arrays){
        {{"offsets", source->offsets, source->rows + 1, (size_t)source->offset_bits / 8},
         {"columns", source->columns, source->nnz, (size_t)source->column_bits / 8},
         {"values", source->values, source->nnz, type_size(source->type)}}};
}

axeb_status call_csr_input(call *c, axeb_csr *source) {
    csr_arrays arrays = arrays_of(source);
    TRY(call_input(c, arrays.of[0], &source->offsets));
    TRY(call_input(c, arrays.of[1], &source->columns));
    return call_input(c, arrays.of[2], &source->values);
}

axeb_status call_export(call *c, array a, const void *from) {
    TRY(call_check(c, a));
    if (a.length == 0)
        return AXEB_OK;
    return c->queue->backend->copy(c->queue, (void *)a.address, from, bytes_of(a));
}

void destroy_on(void *handle, axeb_context *context, queue *q, void (*release)(void *handle)) {
    call c;
    bool entered = q && enter(&c, context, q) == AXEB_OK;
    release(handle);
    if (entered)
        (void)call_end(&c, AXEB_OK);
    arena_clear(handle);
}

void fill_sized(void *callers, const void *ours, size_t our_size) {
    size_t size = *(const size_t *)callers;
    size_t common = size < our_size ? size : our_size;
    if (common > sizeof size)
        memcpy((char *)callers + sizeof size, (const char *)ours + sizeof size,
               common - sizeof size);
}
