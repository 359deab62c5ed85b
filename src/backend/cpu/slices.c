/* Grouping a tile's rows into slices. A first pass plans them and so finds the sizes of the arrays,
 * which a second one fills. */
#include "slices.h"

#include <string.h>

#include "runs.h"

enum {
    LENGTH_KEYS = 256, /* longer rows count as equally long */
    LEAST_LANES = 3    /* a slice that would use fewer on average is slower than its rows alone */
};

/* A row of a tile, in the order of the slices. */
typedef struct member {
    uint16_t row;  /* counted from the block's first */
    uint8_t count; /* of the rows in the slice that this one leads; 0 if it is in none */
    uint8_t shape;
} member;

/* One thread's workspace. Rows count from the block's first. */
typedef struct desk {
    int32_t *lengths; /* by row */
    uint16_t *depths; /* by row; zero outside the tile at hand */
    uint16_t *loose;  /* the rows that are to be sorted, in turn */
    uint16_t *by_length;
    uint16_t *starts; /* by depth */
} desk;

enum { DESK_WORDS = 3 }; /* for each row */

typedef struct plan {
    const packing *packing;
    member *members; /* by place */
    int32_t *desks;
    int64_t room; /* rows on a desk: more than a block has, and whole cache lines */
    int threads;
} plan;

/* ---- Planning ---- */

/* A row's depth is one more than that of the deepest row of its tile that it depends on, so rows of
 * equal depth are independent. Returns the greatest. */
static int measure_rows(const tiling *t, span block, int count, const desk *d) {
    const csr a = *t->a;
    uint32_t outside = (uint32_t)span_length(block);
    int greatest = 0;
    for (int k = 0; k < count; k++) {
        span entries = entries_of(&a, t->part, block.begin + d->loose[k]);
        int depth = 0;
        for (int64_t p = entries.begin; p < entries.end && t->part != WHOLE; p++) {
            uint32_t other = (uint32_t)(a.columns[p] - block.begin);
            int known = d->depths[other < outside ? other : outside];
            depth = known > depth ? known : depth;
        }
        d->depths[d->loose[k]] = (uint16_t)++depth;
        d->lengths[d->loose[k]] = (int32_t)span_length(entries);
        greatest = depth > greatest ? depth : greatest;
    }
    return greatest;
}

static int length_key(int32_t length) {
    return length < LENGTH_KEYS ? LENGTH_KEYS - 1 - length : 0;
}

/* By depth, and then with the longest first. */
static void sort_rows(const tiling *t, span block, int count, const desk *d, member *members) {
    int depths = measure_rows(t, block, count, d) + 1;
    uint16_t starts[LENGTH_KEYS] = {0};
    memset(d->starts, 0, (size_t)depths * sizeof *d->starts);
    for (int k = 0; k < count; k++) {
        starts[length_key(d->lengths[d->loose[k]])]++;
        d->starts[d->depths[d->loose[k]]]++;
    }
    counts_to_starts(starts, LENGTH_KEYS);
    counts_to_starts(d->starts, depths);
    for (int k = 0; k < count; k++)
        d->by_length[starts[length_key(d->lengths[d->loose[k]])]++] = d->loose[k];
    for (int k = 0; k < count; k++)
        members[d->starts[d->depths[d->by_length[k]]]++] = (member){.row = d->by_length[k]};
}

static bool are_parallel(const tiling *t, int64_t first, const member *members, int count) {
    span model = entries_of(t->a, t->part, first + members[0].row);
    bool are = true;
    for (int lane = 1; are && lane < count; lane++)
        are = is_shifted(t->a, entries_of(t->a, t->part, first + members[lane].row), model,
                         members[lane].row - members[0].row);
    return are;
}

/* From the least column of some rows to the greatest, with their diagonal's. */
static span columns_of(const tiling *t, int64_t first, const member *members, int count) {
    span all = {INT32_MAX, 0};
    for (int lane = 0; lane < count; lane++) {
        int64_t row = first + members[lane].row, diagonal = t->a->first_own + row;
        span entries = entries_of(t->a, t->part, row);
        all = (span){smaller(all.begin, diagonal), larger(all.end, diagonal)};
        if (span_length(entries) > 0)
            all = (span){smaller(all.begin, t->a->columns[entries.begin]),
                         larger(all.end, t->a->columns[entries.end - 1])};
    }
    return all;
}

/* Makes the first of `left` members the leader of a slice, and gives that slice's size. */
static slice form_slice(const tiling *t, int64_t first, const desk *d, member *members,
                        int64_t left) {
    int count = 0;
    int64_t entries = 0, longest = 0;
    for (; count < LANES && count < left; count++) {
        uint16_t row = members[count].row;
        if (d->depths[row] != d->depths[members[0].row])
            break;
        entries += d->lengths[row];
        longest = d->lengths[row] > longest ? d->lengths[row] : longest;
    }
    slice s = {.steps = (int32_t)longest, .shape = RAGGED};
    if (entries < LEAST_LANES * longest)
        s = (slice){.steps = d->lengths[members[0].row], .shape = LONE}, count = 1;
    else if (entries == count * longest && are_parallel(t, first, members, count))
        s.shape = PARALLEL;
    else if (span_length(columns_of(t, first, members, count)) <= UINT16_MAX)
        s.shape = COMPACT;
    members[0].count = (uint8_t)count, members[0].shape = s.shape;
    return s;
}

static void plan_loose_rows(const tiling *t, span block, int count, const desk *d, member *members,
                            bookmark *size) {
    sort_rows(t, block, count, d, members);
    for (int k = 0; k < count; k += members[k].count ? members[k].count : 1)
        if (d->lengths[members[k].row] > 0 || t->part == WHOLE) {
            slice s = form_slice(t, block.begin, d, members + k, count - k);
            move_past(size, &s);
        }
    for (int k = 0; k < count; k++)
        d->depths[members[k].row] = 0;
}

/* The slice of a member that was taken in turn. A run's lanes ascend, whichever way it goes. */
static slice slice_in_turn(const tiling *t, int64_t first, member leader) {
    int64_t row = first + leader.row;
    span entries = entries_of(t->a, t->part, row);
    slice s = {.shape = leader.shape, .count = leader.count, .rows = {leader.row}};
    s.continues = s.shape == LINKED && has_link(t->a, t->part, row);
    s.steps = (int32_t)span_length(entries) - s.continues;
    for (int lane = 0; lane < LANES && is_run(&s); lane++)
        s.rows[lane] = (uint16_t)(leader.row + lane - (t->part == UPPER_PART ? LANES - 1 : 0));
    return s;
}

/* Runs are taken first, and what they leave is then sorted, unless it too is taken in turn. */
static bookmark plan_tile(const tiling *t, int64_t tile, const desk *d, member *members) {
    span places = tile_places(t, tile), block = rows_around(t, tile);
    bookmark size = {0};
    int loose = 0;
    warm_block(t, tile, NULL);
    while (places.begin < places.end) {
        uint16_t row = (uint16_t)(row_at(t, places.begin) - block.begin);
        run r = t->in_turn || t->part == WHOLE ? find_run(t, places) : (run){0};
        if (r.rows == 0 && !t->in_turn) {
            d->loose[loose++] = row, places.begin++;
            continue;
        }
        *members =
            r.rows ? (member){row, (uint8_t)r.rows, (uint8_t)r.shape} : (member){row, 1, LONE};
        slice s = slice_in_turn(t, block.begin, *members);
        move_past(&size, &s);
        members += s.count, places.begin += s.count;
    }
    plan_loose_rows(t, block, loose, d, members, &size);
    return size;
}

/* Leaves each tile's size where the start of the next one belongs. */
static void plan_tiles(const void *job, span desks, tally *found) {
    (void)found;
    const plan *p = job;
    const tiling t = p->packing->tiling;
    int32_t *words = p->desks + desks.begin * DESK_WORDS * p->room;
    uint16_t *halves = memset(words + p->room, 0, (size_t)p->room * sizeof *halves);
    desk d = {words, halves, halves + p->room, halves + 2 * p->room, halves + 3 * p->room};
    span tiles = {t.tiles * desks.begin / p->threads, t.tiles * desks.end / p->threads};
    for (int64_t tile = tiles.begin; tile < tiles.end; tile++)
        p->packing->starts[tile + 1] =
            plan_tile(&t, tile, &d, p->members + tile_places(&t, tile).begin);
}

/* ---- Writing ---- */

static slice sorted_slice(const tiling *t, int64_t first, const member *members) {
    slice s = {.shape = members[0].shape, .count = members[0].count};
    for (int lane = 0; lane < LANES; lane++) {
        s.rows[lane] = members[lane < s.count ? lane : s.count - 1].row;
        span entries = entries_of(t->a, t->part, first + s.rows[lane]);
        s.steps = (int32_t)larger(s.steps, span_length(entries));
    }
    return s;
}

/* Where a lane's columns go: `stride` words apart, less `base`, and moved up by `shift` bits. */
typedef struct slot {
    uint32_t *words;
    int stride, shift;
    int32_t base;
} slot;

static inline void write_lane(const tiling *t, int64_t row, int32_t steps, slot to) {
    const int32_t *columns = t->a->columns, diagonal = (int32_t)(t->a->first_own + row);
    const part which = t->part;
    span entries = entries_of(t->a, which, row);
    for (int64_t k = 0; k < steps; k++) {
        int32_t column =
            k < span_length(entries) ? columns[nth_entry(which, entries, k)] : diagonal;
        uint32_t *word = &to.words[k * to.stride];
        *word = (to.shift ? *word : 0) | (uint32_t)(column - to.base) << to.shift;
    }
}

static void write_columns(const tiling *t, int64_t first, const member *members, const slice *s,
                          int32_t *columns) {
    uint32_t *words = (uint32_t *)columns;
    if (s->shape == COMPACT) {
        int32_t base = columns[0] = (int32_t)columns_of(t, first, members, s->count).begin;
        for (int lane = 0; lane < LANES; lane++)
            write_lane(t, first + s->rows[lane], s->steps,
                       (slot){words + 1 + lane / 2, LANES / 2, lane % 2 * 16, base});
        return;
    }
    int lanes = s->shape == RAGGED ? LANES : 1;
    for (int lane = 0; lane < lanes; lane++)
        write_lane(t, first + s->rows[lane], s->steps, (slot){words + lane, .stride = lanes});
}

static void write_tiles(const void *job, span tiles, tally *found) {
    (void)found;
    const packing p = *((const plan *)job)->packing;
    const member *members = ((const plan *)job)->members;
    for (int64_t tile = tiles.begin; tile < tiles.end; tile++) {
        span places = tile_places(&p.tiling, tile);
        int64_t first = rows_around(&p.tiling, tile).begin;
        bookmark at = p.starts[tile];
        warm_block(&p.tiling, tile, NULL);
        for (const member *m = members + places.begin; m < members + places.end;
             m += m->count ? m->count : 1)
            if (m->count > 0) {
                slice *s = &p.slices[at.slice];
                *s = m->shape == LONE || m->shape >= ADJACENT ? slice_in_turn(&p.tiling, first, *m)
                                                              : sorted_slice(&p.tiling, first, m);
                write_columns(&p.tiling, first, m, s, p.columns + at.column);
                move_past(&at, s);
            }
    }
}

static axeb_status arrange(queue *q, arena *owner, arena *scratch, packing *p) {
    const tiling *t = &p->tiling;
    plan job = {.packing = p, .threads = team_size(q, t->a->nnz)};
    TRY(TAKE(scratch, job.members, t->a->rows));
    job.room = divide_up(span_length(rows_around(t, 0)) + 1, CACHE_LINE) * CACHE_LINE;
    TRY(TAKE(scratch, job.desks, job.room * DESK_WORDS * job.threads));
    TRY(TAKE(owner, p->starts, t->tiles + 1));
    team_each(q, t->a->nnz, plan_tiles, &job);

    bookmark *end = p->starts;
    *end = (bookmark){0};
    for (; end < p->starts + t->tiles; end++)
        end[1].slice += end->slice, end[1].column += end->column, end[1].value += end->value;
    TRY(TAKE(owner, p->slices, end->slice));
    TRY(TAKE(owner, p->columns, end->column));
    team_share(q, t->tiles, t->a->nnz, write_tiles, &job);
    return AXEB_OK;
}

axeb_status packing_arrange(queue *q, arena *owner, packing *p) {
    arena scratch = {.heap = q->host};
    axeb_status status = arrange(q, owner, &scratch, p);
    arena_clear(&scratch);
    return status;
}
