#include "dense_factors.h"

#include "lu.h"
#include "vectors.h"

/* Entries on their way to the device, with their places among some columns. */
typedef struct parcel {
    int64_t room;
    int32_t *host_places, *places;
    void *values;
} parcel;

/* As many rows from `first` on as the parcel holds, and as 32-bit places reach. */
static span rows_for(const parcel *p, const csr *b, int64_t stride, int64_t first) {
    span rows = {first, first + 1};
    while (rows.end < b->rows && b->offsets[rows.end + 1] - b->offsets[first] <= p->room &&
           (span_length(rows) + 1) * stride <= INT32_MAX)
        rows.end++;
    return rows;
}

static axeb_status send_rows(const dense_factors *f, const parcel *p, const csr *b, span rows) {
    queue *q = f->work.queue;
    int64_t first = b->offsets[rows.begin], count = b->offsets[rows.end] - first;
    size_t size = type_size(b->type);
    for (int64_t i = rows.begin; i < rows.end; i++)
        for (int64_t k = b->offsets[i]; k < b->offsets[i + 1]; k++)
            p->host_places[k - first] = (int32_t)((i - rows.begin) * f->lu.stride + b->columns[k]);
    TRY(q->backend->copy(q, p->places, p->host_places, (size_t)count * sizeof *p->places));
    TRY(q->backend->copy(q, p->values, (const char *)b->values + (size_t)first * size,
                         (size_t)count * size));
    return q->backend->scatter_add(q, b->type, count, p->places, p->values,
                                   view_columns(f->lu, rows).values);
}

/* Rows become columns. Only their entries travel, not the zeros between them. */
static axeb_status spread_out(dense_factors *f, const csr *b) {
    enum { PARCEL_ENTRIES = 1 << 16 };
    workspace *w = &f->work;
    parcel p = {.room = smaller(b->nnz, larger(b->rows, PARCEL_ENTRIES))};
    TRY(TAKE(&w->host, p.host_places, p.room));
    TRY(TAKE(&w->device, p.places, p.room));
    TRY(arena_take(&w->device, &p.values, p.room, type_size(b->type)));
    TRY(zero_packed(w->queue, f->lu));
    for (span rows = {0, 0}; rows.end < b->rows;) {
        rows = rows_for(&p, b, f->lu.stride, rows.end);
        TRY(send_rows(f, &p, b, rows));
    }
    return AXEB_OK;
}

axeb_status dense_factors_create(dense_factors *f, queue *q, const csr *b, int32_t *stuck) {
    *f = (dense_factors){.work = workspace_on(q)};
    TRY(q->backend->dense->prepare(q));
    TRY(workspace_take_padded(&f->work, view_packed(b->type, b->rows, b->rows, NULL), &f->lu));
    TRY(workspace_take_packed(&f->work, view_packed(b->type, b->rows, 1, NULL), &f->x));
    TRY(guard_init(&f->guard, &f->work, b->rows, true));
    TRY(spread_out(f, b));
    TRY(lu_factor(q, f->lu, f->guard.pivots.with, (lu_settings){.watch = q->host->watch}));
    axeb_status status = guard_factors(&f->guard, f->lu);
    *stuck = f->guard.ruling.info - 1;
    return status;
}

axeb_status dense_factors_solve(const dense_factors *f, bool transposed, void *x) {
    queue *q = f->work.queue;
    size_t bytes = (size_t)view_bytes(f->x);
    TRY(q->backend->copy(q, f->x.values, x, bytes));
    TRY(lu_solve(q, transposed ? AXEB_TRANSPOSE : AXEB_PLAIN, f->lu, f->guard.pivots.with, f->x));
    return q->backend->copy(q, x, f->x.values, bytes);
}
