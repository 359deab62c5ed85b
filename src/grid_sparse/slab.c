#include "slab.h"

#include <inttypes.h>

static axeb_status find_starts(slab *s, owners *o, const axeb_csr *source) {
    int ranks = grid_size(o->comm->shape);
    int64_t *starts = NULL, *own_rows = NULL;
    TRY(TAKE(&s->host, starts, ranks + 1));
    TRY(TAKE(&s->host, own_rows, ranks));
    for (int rank = 0; rank < ranks; rank++)
        own_rows[rank] = source->rows;
    TRY(comm_trade(o->comm, own_rows, starts + 1));
    arena_drop(&s->host, own_rows);

    starts[0] = 0, o->starts = starts;
    for (int rank = 0; rank < ranks; rank++)
        starts[rank + 1] += starts[rank];
    if (starts[ranks] != source->cols)
        return FAIL(o->cpu->message, AXEB_BAD_ARGUMENT,
                    "the ranks hold %" PRId64 " rows in all, but the matrix has %" PRId64
                    " columns and must be square",
                    starts[ranks], source->cols);
    return AXEB_OK;
}

static axeb_status find_halo(slab *s, owners o, const axeb_csr *source, arena *host,
                             arena *memory) {
    queue *q = o.queue;
    span own = {o.starts[o.comm->rank], o.starts[o.comm->rank + 1]};
    int64_t count = 0, *listed = NULL, *needed = NULL;
    TRY(q->backend->list_foreign(q, source, own, NULL, &count));
    TRY(TAKE(memory, listed, count));
    TRY(TAKE(host, needed, count));
    if (count > 0)
        TRY(q->backend->list_foreign(q, source, own, listed, &count));
    TRY(q->backend->copy(q, needed, listed, (size_t)count * sizeof *needed));
    return halo_init(&s->halo, o, source->type, needed, count);
}

axeb_status slab_init(slab *s, owners o, const axeb_csr *source) {
    arena host = {.heap = o.cpu->host}, memory = {.heap = o.queue->memory};
    s->host = host;
    TRY(find_starts(s, &o, source));
    axeb_status status = find_halo(s, o, source, &host, &memory);
    arena_clear(&host);
    arena_clear(&memory);
    TRY(status);
    TRY(comm_agree(o.comm, matrix_init_slab(&s->matrix, o.queue, source, s->halo.on_device)));

    double nnz = (double)s->matrix.csr.nnz;
    TRY(comm_add_up(o.comm, &nnz, 1));
    s->whole_nnz = (int64_t)nnz;
    return AXEB_OK;
}

void slab_free(slab *s) {
    matrix_free(&s->matrix);
    halo_free(&s->halo);
    arena_clear(&s->host);
}

axeb_status slab_set_values(slab *s, axeb_status checked, const void *values) {
    matrix *a = &s->matrix;
    arena scratch = {.heap = a->queue->memory};
    void *arranged = NULL;
    axeb_status status = checked;
    if (status == AXEB_OK)
        status = arena_take(&scratch, &arranged, a->csr.nnz, type_size(a->csr.type));
    if (status == AXEB_OK)
        status = matrix_arrange(a, values, arranged);
    status = comm_agree(s->halo.owners.comm, status);
    if (status == AXEB_OK) {
        a->version++;
        status = a->queue->backend->copy(a->queue, a->csr.values, arranged, value_bytes(a));
    }
    arena_clear(&scratch);
    return status;
}

axeb_status slab_multiply(slab *s, void *copy, scalar alpha, const void *x, scalar beta, void *y) {
    const matrix *a = &s->matrix;
    queue *q = a->queue;
    TRY(q->backend->copy(q, copy, x, vector_bytes(a)));
    TRY(halo_fetch(&s->halo, s->halo.wanted, copy, NOTHING_MEANWHILE));
    return q->backend->multiply(q, &a->csr, alpha, with_ghosts(a, copy), beta, y);
}
