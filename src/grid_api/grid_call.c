#include "grid_call.h"

#include "devices.h"

enum { ON_GPU, ON_HOST }; /* the two votes on each matrix */

void grid_call_add(grid_call *c, const char *name, spread a) {
    int place = view_is_empty(a.local) ? -1 : context_locate(c->grid->context, a.local.values);
    c->names[c->count] = name, c->matrices[c->count] = a, c->places[c->count++] = place;
    c->home = c->home < 0 ? place : c->home;
    c->any_on_gpu |= place >= 0;
    c->any_on_host |= place < 0 && !view_is_empty(a.local);
}

axeb_status grid_call_agree(grid_call *c, terms *t, axeb_status checked) {
    for (int k = 0; k < c->count; k++)
        if (!view_is_empty(c->matrices[k].local))
            t->votes[2 * k + (c->places[k] >= 0 ? ON_GPU : ON_HOST)] = true;
    TRY(terms_agree(t, c->grid, checked));
    for (int k = 0; k < c->count; k++) {
        bool on_gpu = t->votes[2 * k + ON_GPU], on_host = t->votes[2 * k + ON_HOST];
        c->matrices[k].all_on_gpu = on_gpu && !on_host;
        c->any_on_gpu |= on_gpu, c->any_on_host |= on_host;
    }
    return AXEB_OK;
}

static int64_t wanted_gpu(const grid_call *c) {
    int64_t named = c->grid->context->options.device;
    return named >= 0 ? named : c->home >= 0 ? c->home : DEVICE_ANY_GPU;
}

axeb_status grid_call_enter(grid_call *c, bool on_gpu) {
    axeb_context *context = c->grid->context;
    queue *cpu = NULL, *q = NULL;
    TRY(open_cpu(context, &cpu));
    TRY(on_gpu ? open_gpu(context, wanted_gpu(c), &q) : open_cpu(context, &q));
    TRY(call_begin(&c->call, context, q));
    c->is_open = true, c->work = workspace_on(q);
    context->watch.defers = grid_size(c->grid->comm->shape) > 1;
    for (int k = 0; k < c->count; k++) {
        spread *a = &c->matrices[k];
        a->queue = c->places[k] >= 0 || a->all_on_gpu ? q : cpu;
        if (c->places[k] >= 0)
            TRY(call_check(&c->call,
                           (array){c->names[k], a->local.values, 1, type_size(a->local.type)}));
    }
    return AXEB_OK;
}

axeb_status grid_call_open(grid_call *c, bool on_gpu) {
    TRY(grid_call_enter(c, on_gpu));
    return on_gpu ? c->call.queue->backend->dense->prepare(c->call.queue) : AXEB_OK;
}

void grid_call_close(grid_call *c) {
    if (!c->is_open)
        return;
    workspace_free(&c->work);
    c->call.queue->exports_memory = false;
    (void)call_end(&c->call, AXEB_OK);
    c->call.context->watch.defers = c->call.context->watch.has_wish = false;
    c->is_open = false;
}

axeb_status grid_call_choose_transport(grid_call *c, axeb_status status, bool between_gpus) {
    axeb_context *context = c->grid->context;
    TRY(comm_agree(c->grid->comm, status));
    return comm_choose_transport(c->grid->comm, between_gpus ? context->gpu : context->cpu,
                                 &context->options);
}

axeb_status grid_call_ready_transport(grid_call *c) {
    axeb_context *context = c->grid->context;
    comm *ranks = c->grid->comm;
    ring *r = &context->ring;
    if (is_on_gpu(c->call.queue)) {
        c->call.queue->exports_memory = ranks->transport == BY_CUDA_AWARE_MPI;
        TRY(ready_ring(context));
        if (c->any_on_host || ranks->transport == BY_PINNED_RING)
            TRY(ring_reserve(r));
        ranks->ring = (fragments){r->fragments, r->count, r->fragment_bytes};
    }
    return AXEB_OK;
}

axeb_status grid_call_equip(grid_call *c, mover_size size) {
    axeb_context *context = c->grid->context;
    TRY(grid_call_ready_transport(c));
    return mover_init(&c->mover, c->grid->comm, &c->work, context->cpu, &context->ring, size);
}
