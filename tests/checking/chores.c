#include "chores.h"

static const char *fault_in(const chore *c) {
    const combination *v = &c->combination;
    const excerpt *e = &c->excerpt;
    const void *arrays[] = {c->a.offsets,
                            c->a.columns,
                            c->a.values,
                            c->a.lower,
                            c->x,
                            c->b,
                            c->y,
                            c->step.state,
                            c->step.gate,
                            c->step.partner,
                            v->y,
                            v->x,
                            v->u,
                            v->w,
                            v->d,
                            v->z,
                            v->iterates[0],
                            v->iterates[1],
                            c->merge.runs,
                            c->merge.sources,
                            e->a.offsets,
                            e->a.columns,
                            e->a.values,
                            e->which,
                            e->from.ghosts,
                            e->to.ghosts,
                            c->basis.v,
                            c->basis.z,
                            c->basis.partial,
                            c->basis.scalars.weights,
                            c->basis.scalars.rotations,
                            c->basis.scalars.triangle};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        if (arrays[k] && kind_of(arrays[k], 0) != DEVICE)
            return "an array outside its memory";
    return NULL;
}

static void run(void *argument) {
    const chore *c = argument;
    const char *fault = fault_in(c);
    if (!fault && c->run && c->run(c->device->cpu, c) != AXEB_OK)
        fault = "a kernel that failed";
    if (!c->device->fault)
        c->device->fault = fault;
}

axeb_status queue_chore(queue *q, chore c) {
    c.device = device_of(q);
    TRY(device_admit(q));
    stream_submit(q->stream, run, &c, sizeof c);
    return AXEB_OK;
}

axeb_status await_turn(queue *q, chore c) {
    TRY(queue_chore(q, c));
    return q->backend->wait(q);
}
