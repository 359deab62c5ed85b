/* The kernels of inner.h. */
#include "packs.inc"

#include "combine.inc"
#include "slice_times.inc"

#include "run_times.inc"

/* ---- Products ---- */

ALWAYS_INLINE void TYPED(multiply_tile)(const product_job *m, bool narrow, int64_t tile) {
    const NUMBER *x = m->x, *own = x + m->a->tiling.a->first_own;
    NUMBER *y = m->y;
    const NUMBER *partner = m->partner ? m->partner : y;
    const NUMBER *rests = m->narrowing.rests ? m->narrowing.rests : y;
    int64_t first = rows_around(&m->a->tiling, tile).begin;
    reader r = read_tile(m->a, tile, value_size(PARTS, narrow));
    for (int64_t done = first; r.slice < r.end; done += r.slice++->count)
        if (r.slice->shape == UNIFORM) {
            TYPED(run_times)(&r, narrow, true, x, y + first, partner + first);
        } else if (r.slice->shape == ADJACENT) {
            TYPED(run_times)(&r, narrow, false, x, y + first, partner + first);
        } else {
            prefetch_beyond(own + done), prefetch_beyond(y + done);
            prefetch_beyond(partner + done), prefetch_beyond(rests + done);
            TYPED(slice_times)(&r, narrow, ASSIGN, x, y + first);
        }
}

static void TYPED(undo_narrowing)(const product_job *m, span rows) {
    const NUMBER *own = (const NUMBER *)m->x + m->a->tiling.a->first_own;
    const NUMBER *rests = m->narrowing.rests;
    const REAL unit = (REAL)m->narrowing.unit;
    NUMBER *y = m->y;
#pragma omp simd
    for (int64_t row = rows.begin; row < rows.end; row++)
        y[row] = rests ? unit * y[row] + rests[row] * own[row] : unit * y[row];
}

/* Tiles are the windows in which rows were sorted, so each sums a range of y that it just wrote. */
static void TYPED(multiply)(const void *job, span tiles, tally *found) {
    const product_job m = *(const product_job *)job;
    combine_job summing = {.x = m.y, .partner = m.partner ? m.partner : m.y};
    for (int64_t k = tiles.begin; k < tiles.end; k++) {
        int64_t tile = m.tiles ? m.tiles[k] : k;
        span rows = rows_around(&m.a->tiling, tile);
        if (m.halos)
            halo_fetch(&m.halos[tile], m.x, sizeof(NUMBER));
        if (SINGLE || m.a->narrow)
            TYPED(multiply_tile)(&m, true, tile);
        else
            TYPED(multiply_tile)(&m, false, tile);
        if (m.narrowing.unit != 0)
            TYPED(undo_narrowing)(&m, rows);
        TYPED(combine_span)(summing, 0, SUMMED, rows, &found->sums);
    }
}

/* Here, its fused multiplications are instructions and not calls. */
static void TYPED(residual)(const void *job, span rows, tally *found) {
    (void)found;
    const residual_job j = *(const residual_job *)job;
    NUMBER *r = j.r;
    for (int64_t row = rows.begin; row < rows.end; row++)
        r[row] = (NUMBER)complex_from(row_residual(TYPE_TAG, &j.a, row, j.b, j.x));
}

/* ---- Triangles ---- */

/* x = D b. Slices visit a block's rows in an order that no prefetcher follows, and this one pass
 * brings them all into the cache, which memcpy() need not do. */
static void TYPED(start_block)(const sweep_job *s, span rows) {
    const NUMBER *d = s->d, *b = s->b;
    NUMBER *x = s->x;
    if (d) {
#pragma omp simd
        for (int64_t row = rows.begin; row < rows.end; row++)
            x[row] = d[row] * b[row];
    } else if (x != b) {
#pragma omp simd
        for (int64_t row = rows.begin; row < rows.end; row++)
            x[row] = b[row];
    }
}

ALWAYS_INLINE void TYPED(solve_in_turn)(reader r, bool narrow, const sweep_job *s, int64_t first) {
    const NUMBER *d = s->d, *b = s->b;
    NUMBER *x = s->x;
    for (; r.slice < r.end; r.slice++)
        if (r.slice->shape == LONE) {
            int64_t row = first + r.slice->rows[0];
            x[row] = d ? d[row] * b[row] : b[row];
            TYPED(lone_times)(&r, narrow, SUBTRACT, x, x + first);
        } else if (s->t->tiling.part == LOWER_PART) {
            TYPED(solve_run)(&r, narrow, way_of(LOWER_PART), s, first);
        } else {
            TYPED(solve_run)(&r, narrow, way_of(UPPER_PART), s, first);
        }
}

ALWAYS_INLINE void TYPED(solve_tile)(const sweep_job *s, bool narrow, int64_t tile) {
    int64_t first = rows_around(&s->t->tiling, tile).begin;
    reader r = read_tile(s->t, tile, value_size(PARTS, narrow));
    NUMBER *x = s->x;
    if (s->t->tiling.in_turn)
        TYPED(solve_in_turn)(r, narrow, s, first);
    else
        for (; r.slice < r.end; r.slice++)
            TYPED(slice_times)(&r, narrow, SUBTRACT, x, x + first);
}

static void TYPED(substitute)(const void *job, int32_t tile, int thread) {
    (void)thread;
    const sweep_job *s = job;
    const tiling *t = &s->t->tiling;
    if (tile % tiles_per_block(t) == 0 && !t->in_turn)
        TYPED(start_block)(s, rows_around(t, tile));
    if (t->needs)
        halo_fetch(&t->needs[tile].halo, s->x, sizeof(NUMBER));
    if (SINGLE || s->t->narrow)
        TYPED(solve_tile)(s, true, tile);
    else
        TYPED(solve_tile)(s, false, tile);
}

static const inner_loops TYPED(loops) = {TYPED(combine), TYPED(multiply), TYPED(residual),
                                         TYPED(substitute)};
