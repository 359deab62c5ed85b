#include "on_host.h"

#include <string.h>

axeb_status copy_into(queue *q, arena *memory, void *slot, const void *from, int64_t count,
                      size_t size) {
    void *to = NULL;
    memcpy(&to, slot, sizeof to);
    if (!to)
        TRY(arena_take(memory, &to, count, size));
    memcpy(slot, &to, sizeof to);
    return q->backend->copy(q, to, from, (size_t)count * size);
}

/* To or from a GPU. */
static axeb_status carry(queue *q, const csr *from, arena *memory, csr *to) {
    *to = *from;
    if (!is_on_gpu(q))
        return AXEB_OK;
    to->offsets = NULL, to->columns = to->lower = NULL, to->values = NULL;
    TRY(COPY_INTO(q, memory, to->offsets, from->offsets, (int64_t)from->rows + 1));
    TRY(COPY_INTO(q, memory, to->columns, from->columns, from->nnz));
    TRY(COPY_INTO(q, memory, to->lower, from->lower, from->rows));
    if (!from->values)
        return AXEB_OK;
    return copy_into(q, memory, &to->values, from->values, from->nnz, type_size(from->type));
}

axeb_status bring_to_host(const matrix *a, bool with_values, arena *host, csr *out) {
    csr wanted = a->csr;
    wanted.values = with_values ? wanted.values : NULL;
    return carry(a->queue, &wanted, host, out);
}

static int64_t first_gap(const csr *a) {
    for (int32_t row = 0; row < a->rows; row++) {
        int64_t diagonal = a->offsets[row] + a->lower[row];
        if (diagonal == a->offsets[row + 1] || a->columns[diagonal] != row)
            return row;
    }
    return NOWHERE;
}

axeb_status matrix_init_from_host(matrix *to, const csr *from, const matrix *original,
                                  const int32_t *order) {
    *to = (matrix){.queue = original->queue,
                   .memory = {.heap = original->queue->memory},
                   .given_nnz = from->nnz,
                   .base = original->base,
                   .names = original->names,
                   .gap = first_gap(from),
                   .original = original,
                   .order = order};
    return carry(to->queue, from, &to->memory, &to->csr);
}
