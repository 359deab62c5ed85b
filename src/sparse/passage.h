/* The way of a vector into the order and the scale of a preconditioner's core, and back:
 * z = Dc Q core^-1 P Dr r, in one pass on either side. */
#ifndef AXEB_PASSAGE_H
#define AXEB_PASSAGE_H

#include "arrangement.h"

/* y[k] = factors[k] x[sources[k]] */
typedef struct transfer {
    int32_t *sources;
    void *factors;
} transfer;

/* Starts as {{.heap = the queue's memory}}, and ends with arena_clear(). */
typedef struct passage {
    arena memory;
    transfer in, out;
    void *inside; /* the core's vector */
} passage;

/* The core is B with its columns in the host's order `columns`, and keeps its vectors in
 * `core_order`. Either may be NULL. */
axeb_status passage_lay(passage *p, const matrix *a, const arrangement *g, const int32_t *columns,
                        const int32_t *core_order);

static inline axeb_status transfer_run(const matrix *a, transfer t, const void *x, void *y,
                                       const int32_t *gate) {
    return a->queue->backend->scale(a->queue, a->csr.type, a->csr.rows, t.factors, t.sources, x, y,
                                    gate);
}

#endif
