/* Steps on whole arrays that the back end's entries for vectors can take. */
#ifndef AXEB_DENSE_VECTORS_H
#define AXEB_DENSE_VECTORS_H

#include <string.h>

#include "dense_backend.h"

/* to += from, for packed views of one shape. */
static inline axeb_status add_packed(queue *q, view to, view from) {
    return q->backend->scatter_add(q, to.type, to.rows * to.cols, NULL, from.values, to.values);
}

static inline axeb_status zero_packed(queue *q, view a) {
    return q->backend->zero(q, a.values, (size_t)view_bytes(a));
}

/* `a` is packed, or one column. */
static inline axeb_status scale_packed(queue *q, view a, double multiplier) {
    if (multiplier == 1)
        return AXEB_OK;
    return q->backend->gather(q, a.type, a.rows * a.cols, NULL, multiplier, a.values, a.values);
}

/* Gives each column of packed `to` the same real values from the host, by way of room there. */
static inline axeb_status upload_reals(queue *q, view to, const double *values, void *room) {
    size_t bytes = (size_t)(to.rows * to.cols) * type_size(to.type);
    memset(room, 0, bytes);
    for (int64_t k = 0; k < to.rows * to.cols; k++)
        set_real_part(to.type, room, k, values[k % to.rows]);
    return q->backend->copy(q, to.values, room, bytes);
}

#endif
