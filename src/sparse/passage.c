#include "passage.h"

#include <string.h>

#include "on_host.h"
#include "reorder.h"

static axeb_status take_transfer(arena *host, const csr *a, transfer *t) {
    TRY(TAKE(host, t->sources, a->rows));
    TRY(arena_take(host, &t->factors, a->rows, type_size(a->type)));
    memset(t->factors, 0, (size_t)a->rows * type_size(a->type));
    return AXEB_OK;
}

static axeb_status send(passage *p, const matrix *a, transfer from, transfer *to) {
    TRY(COPY_INTO(a->queue, &p->memory, to->sources, from.sources, a->csr.rows));
    return copy_into(a->queue, &p->memory, &to->factors, from.factors, a->csr.rows,
                     type_size(a->csr.type));
}

static axeb_status lay(passage *p, const matrix *a, const arrangement *g, const int32_t *columns,
                       const int32_t *core_order, arena *host) {
    const csr *shape = &a->csr;
    int32_t *order = NULL, *places = NULL;
    if (g->order)
        TRY(COPY_INTO(a->queue, host, order, g->order, shape->rows));
    if (core_order)
        TRY(COPY_INTO(a->queue, host, places, core_order, shape->rows));
    transfer in, out;
    TRY(take_transfer(host, shape, &in));
    TRY(take_transfer(host, shape, &out));

    scales by = arrangement_scales(g);
    for (int32_t k = 0; k < shape->rows; k++) {
        int32_t row = row_at(g->matching, row_at(order, row_at(places, k)));
        int32_t column = row_at(order, row_at(columns, row_at(places, k)));
        in.sources[k] = row, out.sources[column] = k;
        set_real_part(shape->type, in.factors, k, by.rows ? by.rows[row] : 1);
        set_real_part(shape->type, out.factors, column, by.columns ? by.columns[column] : 1);
    }
    TRY(send(p, a, in, &p->in));
    return send(p, a, out, &p->out);
}

axeb_status passage_lay(passage *p, const matrix *a, const arrangement *g, const int32_t *columns,
                        const int32_t *core_order) {
    if (!p->inside)
        TRY(arena_take(&p->memory, &p->inside, a->csr.rows, type_size(a->csr.type)));
    arena host = {.heap = a->queue->host};
    axeb_status status = lay(p, a, g, columns, core_order, &host);
    arena_clear(&host);
    return status;
}
