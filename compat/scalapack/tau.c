#include "tau.h"

#include <string.h>

void *allocate_tau(call *c, int count) {
    return call_allocate(c, count, entry_bytes(c->routine));
}

static bool holds_column(const call *c, const operand *a, int k) {
    return axeb_owner(a->cols, c->blacs.cols, a->col + k) == c->blacs.col;
}

static size_t local_offset(const call *c, const operand *a, int k) {
    return (size_t)axeb_local_index(a->cols, c->blacs.cols, a->col + k) * entry_bytes(c->routine);
}

void spread_tau(const call *c, const operand *a, const void *all, int count, void *tau) {
    size_t size = entry_bytes(c->routine);
    for (int k = 0; k < count; k++)
        if (holds_column(c, a, k))
            memcpy((char *)tau + local_offset(c, a, k), (const char *)all + (size_t)k * size, size);
}

/* The first process row gives the bits, and all other ranks give zeros. */
void collect_tau(const call *c, const operand *a, const void *tau, int count, void *all) {
    size_t size = entry_bytes(c->routine);
    memset(all, 0, (size_t)count * size);
    for (int k = 0; k < count && c->blacs.row == 0; k++)
        if (holds_column(c, a, k))
            memcpy((char *)all + (size_t)k * size, (const char *)tau + local_offset(c, a, k), size);
    call_reduce(c, all, count * (int)size, MPI_BYTE, MPI_BOR);
}
