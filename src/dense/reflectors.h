/* Blocks of Householder reflectors, as H = I - V T V^H. Nothing here allocates or waits. */
#ifndef AXEB_REFLECTORS_H
#define AXEB_REFLECTORS_H

#include "dense_backend.h"

/* V is `head` on top of `body`, with its ones and zeros in place. The head is empty, or a copy
 * of rows whose place holds R. T has zeros below its diagonal. */
typedef struct reflectors {
    view head, body, t;
} reflectors;

/* Two matrices with a row for each reflector, and a column for each of C's columns. On the right it
 * is the other way round, for each of C's rows. Only their values and strides count. */
typedef struct products {
    view plain, scaled;
} products;

static inline products products_in(products all, span columns) {
    return (products){view_columns(all.plain, columns), view_columns(all.scaled, columns)};
}

static inline void *tau_from(axeb_type type, const void *tau, int64_t k) {
    return (char *)tau + k * (int64_t)type_size(type);
}

/* Those of them, without the rows of zeros that they begin with. */
reflectors reflectors_part(reflectors h, span which);

/* Fills h.t. `spare` is as large. */
axeb_status reflectors_find_t(queue *q, reflectors h, const void *tau, view spare);

/* The same in the place of the upper triangle of V^H V. */
axeb_status reflectors_t_from_gram(queue *q, view t, const void *tau, view spare);

/* Completes h.t from its two diagonal blocks, the first of that order. */
axeb_status reflectors_join(queue *q, reflectors h, int64_t first, view spare);

/* c = op(H) c, or on the right c op(H). A complex H has no AXEB_TRANSPOSE. */
axeb_status reflectors_apply(queue *q, reflectors h, axeb_side side, axeb_op op, view c,
                             products room);

/* Its two halves, between which a grid sums w over the ranks that share V. The first makes
 * w = V^H c, or on the right c V. The second finds that in w.plain, whose shape w.scaled has. */
axeb_status reflectors_project(queue *q, reflectors h, axeb_side side, view c, view w);
axeb_status reflectors_subtract(queue *q, reflectors h, axeb_side side, axeb_op op, view c,
                                products w);

#endif
