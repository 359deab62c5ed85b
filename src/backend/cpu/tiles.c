/* Splitting a triangle's blocks into tiles that threads can run side by side.
 *
 * A row's level is the length of the longest chain of rows that it depends on. A block's tiles are
 * bands of levels, so its first tiles need only the first ones of the blocks before it, and the
 * blocks follow each other as in a pipeline. For tiles that are solved in turn a link adds no
 * level, so that they hold whole lines of a grid. */
#include "tiles.h"

enum {
    SERIAL_BLOCK = 1 << 14, /* rows; larger blocks only pay by keeping threads apart */
    SMALLEST_BLOCK = 1 << 12,
    SMALLEST_TILE = 256, /* it takes as long to hand over a tile as to solve a hundred rows */
    MOST_TILES = LARGEST_BLOCK / SMALLEST_TILE,
    BLOCKS_PER_THREAD = 2,
    TILES_PER_THREAD = 16, /* in a block; each thread follows another by a few */
    BANDS = 4096,          /* of levels, in the sort of a block */
    GAIN_IN_TURN = 2 /* a thread that solves runs does the work of so many that solve slices */
};

/* With less overlap than this, a second thread costs more than it gains. */
static const double least_parallelism = 1.4;

typedef struct analysis {
    const tiling *t;
    int32_t *levels;  /* by row */
    uint8_t *tile_of; /* by row, counted within the block */
} analysis;

static int32_t pieces(int32_t rows, int32_t size) {
    return (int32_t)(((int64_t)rows + size - 1) / size);
}

tiling tiling_plain(const csr *a, part which, int32_t block_rows) {
    return (tiling){.a = a,
                    .part = which,
                    .block_rows = block_rows,
                    .tile_rows = block_rows,
                    .blocks = pieces(a->rows, block_rows),
                    .tiles = pieces(a->rows, block_rows),
                    .threads = 1};
}

static void warm(const void *array, span elements, size_t size) {
    for (size_t k = (size_t)elements.begin * size; k < (size_t)elements.end * size; k += CACHE_LINE)
        (void)((const volatile char *)array)[k];
}

void warm_block(const tiling *t, int64_t tile, const void *values) {
    if (tile % tiles_per_block(t) != 0 || (t->in_turn && !t->order))
        return;
    const csr *a = t->a;
    span rows = rows_around(t, tile), entries = {a->offsets[rows.begin], a->offsets[rows.end]};
    if (values)
        warm(values, entries, type_size(a->type));
    warm(a->columns, entries, sizeof *a->columns);
    warm(a->offsets, rows, sizeof *a->offsets);
    if (t->part != WHOLE)
        warm(a->lower, rows, sizeof *a->lower);
}

static void find_levels(const tiling *t, int32_t *levels) {
    const csr a = *t->a;
    for (int32_t turn = 0; turn < a.rows; turn++) {
        int32_t row = turn_of(t, turn), deepest = -1;
        span entries = entries_of(&a, t->part, row);
        if (t->in_turn && has_link(&a, t->part, row))
            deepest = levels[row - way_of(t->part)] - 1, entries = without_link(&a, t->part, row);
        for (int64_t p = entries.begin; p < entries.end; p++)
            deepest = levels[a.columns[p]] > deepest ? levels[a.columns[p]] : deepest;
        levels[row] = deepest + 1;
    }
}

/* Ranks the rows by band of levels and then by turn, which puts each after those that it depends on
 * however wide the bands are. The rank gives the tile, where rows stay in turn. */
static void split_block(const analysis *s, span turns) {
    const tiling t = *s->t;
    int32_t least = INT32_MAX, greatest = 0;
    for (int64_t turn = turns.begin; turn < turns.end; turn++) {
        int32_t level = s->levels[turn_of(&t, turn)];
        least = level < least ? level : least;
        greatest = level > greatest ? level : greatest;
    }
    int32_t band = (greatest - least) / BANDS + 1;

    uint16_t ranks[BANDS] = {0}, filled[MOST_TILES] = {0};
    for (int64_t turn = turns.begin; turn < turns.end; turn++)
        ranks[(s->levels[turn_of(&t, turn)] - least) / band]++;
    counts_to_starts(ranks, BANDS);
    for (int64_t turn = turns.begin; turn < turns.end; turn++) {
        int32_t row = turn_of(&t, turn);
        int64_t tile = ranks[(s->levels[row] - least) / band]++ / t.tile_rows;
        s->tile_of[row] = (uint8_t)tile;
        t.order[turns.begin + tile * t.tile_rows + filled[tile]++] = row;
    }
}

static void split_blocks(const void *job, span blocks, tally *found) {
    (void)found;
    const analysis *s = job;
    for (int64_t block = blocks.begin; block < blocks.end; block++)
        split_block(s, nth_span(block, s->t->block_rows, s->t->a->rows));
}

static void find_needs(const analysis *s, int64_t tile, lines_seen *seen) {
    const tiling t = *s->t;
    const csr a = *t.a;
    span places = tile_places(&t, tile), own = rows_around(&t, tile);
    int32_t block = (int32_t)tile / tiles_per_block(&t);
    tile_needs needs = {0};
    for (int64_t place = places.begin; place < places.end; place++) {
        span entries = entries_of(&a, t.part, t.order[place]);
        /* Only the entries furthest from the diagonal can lie outside the block. */
        for (int64_t k = 0; k < span_length(entries); k++) {
            int32_t other = a.columns[nth_entry(t.part, entries, k)];
            if (other >= own.begin && other < own.end)
                break;
            int32_t distance = block - turn_of(&t, other) / t.block_rows;
            if (distance < REACH && needs.tiles[distance] <= s->tile_of[other])
                needs.tiles[distance] = (uint8_t)(s->tile_of[other] + 1);
            halo_add(&needs.halo, seen, other, type_size(a.type));
        }
    }
    t.needs[tile] = needs;
}

static void find_all_needs(const void *job, span blocks, tally *found) {
    (void)found;
    const tiling *t = ((const analysis *)job)->t;
    lines_seen seen;
    for (int64_t block = blocks.begin; block < blocks.end; block++) {
        span tiles = nth_span(block, tiles_per_block(t), t->tiles);
        forget_lines(&seen);
        warm_block(t, tiles.begin, NULL);
        for (int64_t tile = tiles.begin; tile < tiles.end; tile++)
            find_needs(job, tile, &seen);
    }
}

/* The tiles over the longest chain of them: how many run at a time, given threads enough. */
static double parallelism(const tiling *t, int32_t *chain) {
    int32_t per_block = tiles_per_block(t), longest = 1;
    for (int32_t tile = 0; tile < t->tiles; tile++) {
        int32_t block = tile / per_block, before = tile % per_block ? chain[tile - 1] : 0;
        for (int32_t d = 1; d <= REACH && d <= block; d++) {
            int32_t needed = d == REACH ? per_block : t->needs[tile].tiles[d];
            if (needed > 0 && chain[(block - d) * per_block + needed - 1] > before)
                before = chain[(block - d) * per_block + needed - 1];
        }
        chain[tile] = before + 1;
        longest = chain[tile] > longest ? chain[tile] : longest;
    }
    return (double)t->tiles / longest;
}

/* Large blocks read less of what other threads wrote, and large tiles are handed over less often.
 * So both are as large as lets every thread have work. */
static tiling tiling_for(int threads, const csr *a, part which) {
    int32_t block_rows = LARGEST_BLOCK;
    while (block_rows > SMALLEST_BLOCK && a->rows / block_rows < BLOCKS_PER_THREAD * threads)
        block_rows /= 2;
    tiling t = tiling_plain(a, which, block_rows);
    while (t.tile_rows > SMALLEST_TILE && tiles_per_block(&t) < TILES_PER_THREAD * threads)
        t.tile_rows /= 2;
    t.tiles = pieces(a->rows, t.tile_rows);
    return t;
}

static axeb_status split(queue *q, arena *owner, arena *scratch, tiling *t) {
    analysis s = {.t = t};
    TRY(TAKE(owner, t->order, t->a->rows));
    TRY(TAKE(owner, t->needs, t->tiles));
    TRY(TAKE(owner, t->states, t->blocks));
    TRY(TAKE(scratch, s.levels, t->a->rows));
    TRY(TAKE(scratch, s.tile_of, t->a->rows));

    find_levels(t, s.levels);
    team_share(q, t->blocks, t->a->nnz, split_blocks, &s);
    team_share(q, t->blocks, t->a->nnz, find_all_needs, &s);

    /* It is a mean, so twice as many threads find work at times. */
    double mean = parallelism(t, s.levels);
    t->threads = mean < least_parallelism ? 1 : (int)(2 * mean);
    return AXEB_OK;
}

static void drop_tiling(arena *owner, const tiling *t) {
    arena_drop(owner, t->order);
    arena_drop(owner, t->needs);
    arena_drop(owner, t->states);
}

/* Replaces *t by a tiling that keeps more than `least` threads busy, if there is one. */
static axeb_status try_sharing(queue *q, arena *owner, bool in_turn, int least, tiling *t) {
    int threads = team_size(q, t->a->nnz);
    if (threads <= least || t->a->rows < SERIAL_BLOCK)
        return AXEB_OK;

    tiling shared = tiling_for(threads, t->a, t->part);
    shared.in_turn = in_turn;
    arena scratch = {.heap = q->host};
    axeb_status status = split(q, owner, &scratch, &shared);
    arena_clear(&scratch);

    drop_tiling(owner, shared.threads > least ? t : &shared);
    if (shared.threads > least)
        *t = shared;
    return status;
}

axeb_status tiling_analyse(queue *q, arena *owner, const csr *a, part which, bool in_turn,
                           tiling *t) {
    *t = tiling_plain(a, which, SERIAL_BLOCK);
    t->in_turn = in_turn;
    TRY(try_sharing(q, owner, in_turn, 1, t));
    return in_turn ? try_sharing(q, owner, false, GAIN_IN_TURN * t->threads, t) : AXEB_OK;
}
