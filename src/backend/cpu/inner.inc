/* The kernels of inner.h. */
#include "packs.inc"

#include "combine.inc"
#include "slice_times.inc"

/* Tiles are the windows in which rows were sorted, so each sums a range of y that it just wrote. */
static void TYPED(multiply)(const void *job, span tiles, tally *found) {
    const product_job m = *(const product_job *)job;
    const NUMBER *x = m.x, *partner = m.partner ? m.partner : m.y;
    NUMBER *y = m.y;
    const NUMBER *own = x + m.a->tiling.a->first_own;
    for (int64_t k = tiles.begin; k < tiles.end; k++) {
        int64_t tile = m.tiles ? m.tiles[k] : k;
        span rows = rows_around(&m.a->tiling, tile);
        reader r = read_tile(m.a, tile, value_size(PARTS, SINGLE));
        for (int64_t done = rows.begin; r.slice < r.end; r.slice++) {
            prefetch_beyond(own + done), prefetch_beyond(y + done), prefetch_beyond(partner + done);
            done += r.slice->count;
            TYPED(slice_times)(&r, SINGLE, ASSIGN, x, y + rows.begin);
        }
        TYPED(combine_span)
        ((combine_job){.x = y, .partner = partner}, 0, SUMMED, rows, &found->sums);
    }
}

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

/* What other threads wrote may be hundreds of nanoseconds away. The slices would wait for a few of
 * those cache lines at a time, and this asks for all at once. */
static void TYPED(fetch_halo)(const tile_needs *needs, const NUMBER *x) {
    for (int k = 0; k < needs->halo_rows; k++)
        (void)*(const volatile char *)&x[needs->halo[k]];
}

ALWAYS_INLINE void TYPED(solve_tile)(const packing *t, bool narrow, int64_t tile, NUMBER *x) {
    NUMBER *block = x + rows_around(&t->tiling, tile).begin;
    reader r = read_tile(t, tile, value_size(PARTS, narrow));
    for (; r.slice < r.end; r.slice++)
        TYPED(slice_times)(&r, narrow, SUBTRACT, x, block);
}

static void TYPED(substitute)(const void *job, int32_t tile, int thread) {
    (void)thread;
    const sweep_job *s = job;
    if (tile % tiles_per_block(&s->t->tiling) == 0)
        TYPED(start_block)(s, rows_around(&s->t->tiling, tile));
    if (s->t->tiling.needs)
        TYPED(fetch_halo)(&s->t->tiling.needs[tile], s->x);
    if (SINGLE || s->t->narrow)
        TYPED(solve_tile)(s->t, true, tile, s->x);
    else
        TYPED(solve_tile)(s->t, false, tile, s->x);
}

static const inner_loops TYPED(loops) = {TYPED(combine), TYPED(multiply), TYPED(substitute)};
