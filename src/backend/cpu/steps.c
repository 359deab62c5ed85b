/* The steps of a Krylov iteration. Each sums its result in the pass that writes it. */
#include "cpu.h"
#include "inner.h"

/* Rows are sorted by length within windows of this many, whose part of y stays in the nearest
 * cache until it is summed. */
enum { WINDOW = 512, CACHED_ROWS = 1 << 15 };

struct product {
    arena owner;
    csr renumbered; /* if there is an order; its arrays last only until it is packed */
    packing packing;
    narrowing narrowing;
    halo *halos;    /* by tile; NULL if x fits the cache, or runs read it in order */
    int32_t *tiles; /* those of the interior and then the rim; NULL without ghosts */
    int32_t interior;
};

axeb_status cpu_combine(queue *q, const combination *c, const step *s) {
    if (gate_is_shut(s->gate))
        return AXEB_OK;
    combine_job job = {.y = c->y ? c->y : c->iterates[s->state->next],
                       .x = c->y ? c->x : c->iterates[s->state->current],
                       .u = c->u,
                       .w = c->w,
                       .partner = s->partner,
                       .a = s->state->coefficients[c->a],
                       .b = s->state->coefficients[c->b],
                       .summed = s->event != NO_EVENT,
                       .d = c->d,
                       .z = c->z};
    if (scalar_size(s->state->coefficients[c->owed]) != 0) {
        job.b = s->state->coefficients[c->owed];
        job.to = c->iterates[s->state->current], job.from = c->iterates[s->state->previous];
    }
    tally found =
        team_share(q, c->length, ELEMENT_WORK * c->length, loops_for(q, c->type).combine, &job);
    recurrence_advance(s->state, s->event, found.sums);
    return AXEB_OK;
}

static bool meets_ghost(const tiling *t, int64_t tile) {
    span rows = rows_around(t, tile);
    while (rows.begin < rows.end && !row_meets_ghost(t->a, rows.begin))
        rows.begin++;
    return rows.begin < rows.end;
}

static axeb_status find_rim(product *p) {
    const tiling *t = &p->packing.tiling;
    TRY(TAKE(&p->owner, p->tiles, t->tiles));
    for (int32_t tile = 0, rim = t->tiles; tile < t->tiles; tile++)
        p->tiles[meets_ghost(t, tile) ? --rim : p->interior++] = tile;
    return AXEB_OK;
}

static void list_halo(const csr *a, span rows, lines_seen *seen, halo *h) {
    span own = span_shifted(rows, a->first_own);
    size_t size = type_size(a->type);
    h->count = 0;
    forget_lines(seen);
    for (int64_t p = a->offsets[rows.begin], end = a->offsets[rows.end]; p < end; p++)
        if (!span_has(own, a->columns[p]))
            halo_add(h, seen, a->columns[p], size);
}

static void list_halos(const void *job, span tiles, tally *found) {
    (void)found;
    const product *p = job;
    const tiling *t = &p->packing.tiling;
    lines_seen seen;
    for (int64_t tile = tiles.begin; tile < tiles.end; tile++)
        list_halo(t->a, rows_around(t, tile), &seen, &p->halos[tile]);
}

static axeb_status find_halos(queue *q, const csr *a, product *p) {
    int32_t tiles = p->packing.tiling.tiles;
    if (a->rows <= CACHED_ROWS || p->packing.starts[tiles].column < a->nnz / 4)
        return AXEB_OK;
    TRY(TAKE(&p->owner, p->halos, tiles));
    team_share(q, tiles, a->nnz, list_halos, p);
    return AXEB_OK;
}

/* Uniform runs may have left too few values for their size to matter. */
static axeb_status load_values(queue *q, const csr *a, product *p) {
    if (!type_is_single(a->type) && p->packing.starts[p->packing.tiling.tiles].value > a->nnz / 4)
        TRY(find_narrowing(q, &p->owner, a, &p->narrowing));
    bool narrow = p->narrowing.unit != 0;
    source from = {a->values, .factor = narrow ? 1 / p->narrowing.unit : 1};
    value_faults none; /* a matrix's values are finite */
    return packing_load(q, &p->owner, &p->packing, from, narrow, &none);
}

static axeb_status fill(queue *q, const csr *a, product *p) {
    p->packing.tiling = tiling_plain(a, WHOLE, WINDOW);
    if (a->cols > a->rows)
        TRY(find_rim(p));
    else
        p->interior = p->packing.tiling.tiles;
    TRY(packing_arrange(q, &p->owner, &p->packing));
    TRY(find_halos(q, a, p));
    return load_values(q, a, p);
}

static axeb_status fill_in_order(queue *q, const csr *a, const int32_t *order, product *p) {
    csr *b = &p->renumbered;
    *b = (csr){a->type, a->rows, a->cols, .nnz = a->nnz};
    TRY(TAKE(&p->owner, b->offsets, (int64_t)a->rows + 1));
    TRY(TAKE(&p->owner, b->columns, a->nnz));
    TRY(arena_take(&p->owner, &b->values, a->nnz, type_size(a->type)));
    TRY(cpu_rearrange(q, a, order, AXEB_PLAIN, b));
    TRY(fill(q, b, p));
    arena_drop(&p->owner, b->values), arena_drop(&p->owner, b->columns);
    arena_drop(&p->owner, b->offsets);
    return AXEB_OK;
}

axeb_status cpu_product_create(queue *q, const csr *a, const int32_t *order, product **out) {
    product *p = NULL;
    TRY(NEW_OWNER(q->host, p));
    axeb_status status = order ? fill_in_order(q, a, order, p) : fill(q, a, p);
    if (status == AXEB_OK)
        *out = p;
    else
        cpu_product_destroy(p);
    return status;
}

axeb_status cpu_product_step(queue *q, const product *p, const void *x, void *y, const step *s) {
    if (gate_is_shut(s->gate))
        return AXEB_OK;
    const tiling *t = &p->packing.tiling;
    span tiles = region_of(s->rows, p->interior, t->tiles);
    product_job job = {
        &p->packing, p->narrowing, p->halos, p->tiles ? p->tiles + tiles.begin : NULL,
        x,           s->partner,   y};
    int64_t count = span_length(tiles), work = t->a->nnz;
    if (count < t->tiles)
        work = work / t->tiles * count;
    tally found = team_share(q, count, work, loops_for(q, t->a->type).multiply, &job);
    recurrence_advance(s->state, s->event, found.sums);
    return AXEB_OK;
}

void cpu_product_destroy(product *p) {
    if (p)
        arena_clear(&p->owner);
}
