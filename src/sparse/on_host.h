/* Matrices on their way to and from the algorithms of src/arrange. A CPU's are never copied. */
#ifndef AXEB_ON_HOST_H
#define AXEB_ON_HOST_H

#include "matrix.h"

/* a's pattern in host memory, with its values if they are wanted. Copies belong to `host`. */
axeb_status bring_to_host(const matrix *a, bool with_values, arena *host, csr *out);

/* Makes a matrix of square `from`, whose arrays outlive it. Its row k is named as row order[k] of
 * `original`; a NULL order is the identity. matrix_free() follows, whatever the result. */
axeb_status matrix_init_from_host(matrix *to, const csr *from, const matrix *original,
                                  const int32_t *order);

/* Copies `count` elements into the block at *slot, which is taken from `memory` if it is NULL. */
axeb_status copy_into(queue *q, arena *memory, void *slot, const void *from, int64_t count,
                      size_t size);

#define COPY_INTO(q, memory, pointer, from, count)                                                 \
    copy_into((q), (memory), &(pointer), (from), (count), sizeof *(pointer))

#endif
