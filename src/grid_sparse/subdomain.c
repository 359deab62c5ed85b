#include "subdomain.h"

#include <string.h>

#include "borrowed.h"

/* ---- Which rows ---- */

/* Replaces the overlap by one with the slab's ghosts, the present ones, and these columns. */
static axeb_status extend(subdomain *d, const int64_t *columns, int64_t count) {
    const halo *first = &d->slab->halo;
    const int64_t *lists[] = {first->on_host.ghosts, d->overlap.on_host.ghosts, columns};
    int64_t counts[] = {d->layers > 0 ? ghosts_of(first) : 0, ghosts_of(&d->overlap), count};
    int64_t *needed = NULL, total = 0;
    arena host = {.heap = first->owners.cpu->host};
    TRY(TAKE(&host, needed, counts[0] + counts[1] + counts[2]));
    for (int k = 0; k < 3; total += counts[k++])
        if (counts[k] > 0)
            memcpy(needed + total, lists[k], (size_t)counts[k] * sizeof *needed);
    halo_free(&d->overlap);
    axeb_status status = halo_init(&d->overlap, first->owners, first->type, needed, total);
    arena_clear(&host);
    return status;
}

static axeb_status add_layer(subdomain *d) {
    borrowed rows = {0};
    axeb_status status = borrow_rows(&rows, d->slab, &d->overlap);
    if (status == AXEB_OK)
        status = extend(d, rows.columns, rows.offsets[ghosts_of(&d->overlap)]);
    arena_clear(&rows.host);
    return status;
}

static axeb_status plan(subdomain *d) {
    subdomain_free(d);
    TRY(extend(d, NULL, 0));
    double gained = 1;
    for (int64_t layer = 1; layer < d->layers && gained > 0; layer++) {
        int32_t before = ghosts_of(&d->overlap);
        TRY(add_layer(d));
        gained = ghosts_of(&d->overlap) - before;
        TRY(comm_add_up(d->overlap.owners.comm, &gained, 1));
    }
    d->memory.heap = d->slab->matrix.queue->memory;
    if (d->layers == 0)
        return AXEB_OK;
    return arena_take(&d->memory, &d->vector, numbering_length(d->overlap.on_host),
                      type_size(d->overlap.type));
}

/* ---- The block ---- */

/* Leaves only the entries within the block, and numbers their columns as it does. */
static axeb_status trim(borrowed *b, const halo *h, int32_t **columns) {
    size_t size = type_size(h->type);
    TRY(TAKE(&b->host, *columns, b->offsets[ghosts_of(h)]));
    for (int64_t row = 0, p = 0, kept = 0; row < ghosts_of(h); b->offsets[++row] = kept)
        for (; p < b->offsets[row + 1]; p++) {
            int32_t column = numbering_local(h->on_host, b->columns[p]);
            if (column == UNNUMBERED)
                continue;
            memmove(b->values + (size_t)kept * size, b->values + (size_t)p * size, size);
            (*columns)[kept++] = column;
        }
    return AXEB_OK;
}

/* Copies some borrowed rows into the block, with their entries `shift` places further on. */
static axeb_status insert(matrix *block, borrowed *b, const int32_t *columns, span rows,
                          int64_t first_row, int64_t shift) {
    queue *q = block->queue;
    const csr *to = &block->csr;
    size_t size = type_size(to->type), first = (size_t)b->offsets[rows.begin];
    size_t count = (size_t)b->offsets[rows.end] - first, target = first + (size_t)shift;
    TRY(q->backend->copy(q, to->columns + target, columns + first, count * sizeof *columns));
    TRY(q->backend->copy(q, (char *)to->values + target * size, b->values + first * size,
                         count * size));
    for (int64_t row = rows.begin; row <= rows.end; row++)
        b->offsets[row] += shift;
    return q->backend->copy(q, to->offsets + first_row, b->offsets + rows.begin,
                            (size_t)(span_length(rows) + 1) * sizeof *b->offsets);
}

/* The borrowed rows lie above and below the rank's own, which never leave the device. */
static axeb_status assemble(subdomain *d, borrowed *b) {
    const matrix *a = &d->slab->matrix;
    queue *q = a->queue;
    matrix *block = &d->block;
    numbering n = d->overlap.on_host;
    int32_t *columns = NULL, end = n.before + a->csr.rows;
    TRY(trim(b, &d->overlap, &columns));
    int64_t above = b->offsets[n.before], others = b->offsets[n.before + n.after], own_end = 0;

    matrix_free(block);
    TRY(matrix_reserve_block(block, a, n, a->csr.nnz + others));
    excerpt own = {a->csr, a->csr.rows, NULL, d->slab->halo.on_device, d->overlap.on_device};
    csr middle = block->csr;
    middle.offsets += n.before;
    TRY(q->backend->measure_excerpt(q, &own, above, middle.offsets));
    TRY(q->backend->copy_excerpt(q, &own, &middle));
    TRY(q->backend->copy(q, &own_end, block->csr.offsets + end, sizeof own_end));

    TRY(insert(block, b, columns, (span){0, n.before}, 0, 0));
    TRY(insert(block, b, columns, (span){n.before, n.before + n.after}, end, own_end - above));
    return matrix_survey_block(block, others + own_end - above);
}

static axeb_status fill(subdomain *d) {
    if (!d->is_planned)
        TRY(plan(d));
    borrowed rows = {0};
    axeb_status status = borrow_rows(&rows, d->slab, &d->overlap);
    if (status == AXEB_OK)
        status = assemble(d, &rows);
    arena_clear(&rows.host);
    return status;
}

/* Planning takes all ranks, so either all have done it or none has. */
axeb_status subdomain_fill(subdomain *d) {
    TRY(comm_agree(d->slab->halo.owners.comm, fill(d)));
    d->is_planned = true;
    return AXEB_OK;
}

void subdomain_free(subdomain *d) {
    matrix_free(&d->block);
    halo_free(&d->overlap);
    arena_clear(&d->memory);
    *d = (subdomain){d->slab, d->layers, .is_restricted = d->is_restricted};
}

/* ---- Schwarz's method ---- */

axeb_status subdomain_solve(subdomain *d, block_solver solver, const void *r, void *z) {
    const matrix *a = &d->slab->matrix;
    queue *q = a->queue;
    char *own = d->vector + (size_t)d->overlap.on_host.before * type_size(a->csr.type);
    TRY(q->backend->copy(q, own, r, vector_bytes(a)));
    TRY(halo_fetch(&d->overlap, d->overlap.wanted, own, NOTHING_MEANWHILE));
    TRY(solver.run(solver.argument, d->vector));
    if (!d->is_restricted)
        TRY(halo_return(&d->overlap, own));
    return q->backend->copy(q, z, own, vector_bytes(a));
}
