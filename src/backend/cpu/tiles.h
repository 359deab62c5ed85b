/* How the rows of a matrix are grouped for caches and threads.
 *
 * A block is a range of consecutive rows, whose share of a vector fits a core's cache. It is split
 * into tiles. A triangle's row depends only on rows of its own tile and of earlier ones, so tiles
 * may run one after another, or on several threads as `needs` allows. */
#ifndef AXEB_CPU_TILES_H
#define AXEB_CPU_TILES_H

#include <stdatomic.h>

#include "halos.h"
#include "team.h"

/* The entries left of the diagonal, those right of it, or all. */
typedef enum part { LOWER_PART, UPPER_PART, WHOLE } part;

enum {
    LARGEST_BLOCK = 1 << 15, /* rows, so that 16 bits number and count them */
    REACH = 64 /* a block also waits for the end of all that are this far before it, or further */
};

typedef struct tile_needs {
    /* The tile may run once, for each d, the block d before its own has finished this many. */
    uint8_t tiles[REACH];
    struct halo halo; /* rows of other blocks that it is the first of its own to read */
} tile_needs;

typedef struct block_state {
    atomic_uchar finished; /* tiles */
    atomic_bool taken;
    char apart[2 * CACHE_LINE - 2]; /* so that no two blocks share a line */
} block_state;

/* Blocks and tiles are equal ranges of places in `order`, and the last of each may be short. */
typedef struct tiling {
    const csr *a;
    part part;
    bool in_turn; /* a triangle's tiles are solved as plain substitution would, and not sorted */
    int32_t block_rows, tile_rows;
    int32_t blocks, tiles;
    int threads; /* how many the tiles can keep busy; the rest is NULL unless that is several */
    int32_t *order;
    tile_needs *needs;
    block_state *states;
} tiling;

/* One tile in each block. */
tiling tiling_plain(const csr *a, part which, int32_t block_rows);

/* Tiles a triangle for the queue's threads, `in_turn` if asked and if that leaves few idle. */
axeb_status tiling_analyse(queue *q, arena *owner, const csr *a, part which, bool in_turn,
                           tiling *t);

/* `thread` is less than tiling_threads(). */
typedef void tile_kernel(const void *job, int32_t tile, int thread);

int tiling_threads(const queue *q, const tiling *t);

/* Calls `run` on every tile, after those that it depends on. */
void tiling_run(queue *q, const tiling *t, tile_kernel *run, const void *job);

/* If the tile is its block's first, reads the block's pattern into the cache, and its values unless
 * they are NULL. One pass in order is far quicker than a miss for each row. */
void warm_block(const tiling *t, int64_t tile, const void *values);

/* Plain substitution takes the lower rows downwards and the upper ones upwards. This maps a row to
 * its turn in that sequence, and back. */
static inline int32_t turn_of(const tiling *t, int64_t row) {
    return (int32_t)(t->part == UPPER_PART ? t->a->rows - 1 - row : row);
}

/* What takes a row to the next in turn. */
static inline int32_t way_of(part which) {
    return which == UPPER_PART ? -1 : 1;
}

static inline int32_t row_at(const tiling *t, int64_t place) {
    return t->order ? t->order[place] : turn_of(t, place);
}

static inline span tile_places(const tiling *t, int64_t tile) {
    return nth_span(tile, t->tile_rows, t->a->rows);
}

static inline int32_t tiles_per_block(const tiling *t) {
    return t->block_rows / t->tile_rows;
}

/* The rows of the block that holds a tile. */
static inline span rows_around(const tiling *t, int64_t tile) {
    span turns = nth_span(tile / tiles_per_block(t), t->block_rows, t->a->rows);
    return t->part == UPPER_PART ? (span){t->a->rows - turns.end, t->a->rows - turns.begin} : turns;
}

/* Where a row's entries lie in the matrix's arrays. */
static inline span entries_of(const csr *a, part which, int64_t row) {
    span all = {a->offsets[row], a->offsets[row + 1]};
    if (which == WHOLE)
        return all;
    int64_t diagonal = all.begin + a->lower[row];
    if (which == LOWER_PART)
        return (span){all.begin, diagonal};
    return (span){diagonal + (diagonal < all.end && a->columns[diagonal] == row), all.end};
}

/* Counts from the entry whose row is solved first, so a sum meets the newest result last. */
static inline int64_t nth_entry(part which, span entries, int64_t k) {
    return which == UPPER_PART ? entries.end - 1 - k : entries.begin + k;
}

/* A link is a triangle's entry for the row that comes just before in turn. */
static inline bool has_link(const csr *a, part which, int64_t row) {
    span entries = entries_of(a, which, row);
    return which != WHOLE && span_length(entries) > 0 &&
           a->columns[nth_entry(which, entries, span_length(entries) - 1)] == row - way_of(which);
}

static inline span without_link(const csr *a, part which, int64_t row) {
    span entries = entries_of(a, which, row);
    bool linked = has_link(a, which, row);
    return which == UPPER_PART ? (span){entries.begin + linked, entries.end}
                               : (span){entries.begin, entries.end - linked};
}

/* The middle step of a counting sort of a block's rows. */
static inline void counts_to_starts(uint16_t *counts, int keys) {
    for (int key = 0, start = 0; key < keys; key++) {
        int count = counts[key];
        counts[key] = (uint16_t)start;
        start += count;
    }
}

#endif
