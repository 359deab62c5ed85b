/* Positions are hashed into buckets, each of which keeps its lowest hash. A duplicate changes
 * nothing, and the lowest of n numbers that are uniform in (0, 1) is about 1 / n. */
#include "census.h"

#include <string.h>

#include "crew.h"

enum { BUCKET_BITS = 13, BUCKETS = 1 << BUCKET_BITS, IN_A_LINE = 16 };

typedef struct counting {
    const axeb_data *data;
    const entry_list *list;
    census *census;
    int64_t fresh;
    int parts;
} counting;

static void note_hash(uint32_t *lowest, uint64_t hash) {
    uint64_t mixed = (hash ^ hash >> 29U) * 0xbf58476d1ce4e5b9U;
    uint32_t *bucket = lowest + (mixed >> (64 - BUCKET_BITS)), own = (uint32_t)(hash >> 32U);
    uint32_t held = __atomic_load_n(bucket, __ATOMIC_RELAXED);
    while (own < held && !__atomic_compare_exchange_n(bucket, &held, own, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
    }
}

/* In a long list, nearly every hash is above the ceiling. */
static void count_part(void *job, int part) {
    const counting *c = job;
    const uint64_t ceiling = (uint64_t)c->census->ceiling << 32U;
    for (int k = 0; k < BUCKETS; k += IN_A_LINE) /* the text has pushed them out of the cache */
        __builtin_prefetch(c->census->lowest + k);
    span own = span_shifted(crew_share(c->fresh, c->parts, part), c->census->counted);
    for (int n = 0; n <= c->list->last; n++) {
        const list_piece p = list_slice(c->data, c->list, n, own);
#pragma GCC unroll 4
        for (int64_t k = 0; k < p.count; k++) {
            uint64_t hash = (uint64_t)p.rows[k] * 0xc13fa9a902a6328fU +
                            (uint64_t)p.cols[k] * 0x91e10da5c79e7b1dU;
            if (__builtin_expect(hash < ceiling, false))
                note_hash(c->census->lowest, hash);
        }
    }
}

/* The likeliest density of hashes, where nothing is known of those from the ceiling up. */
static void estimate(census *c) {
    int64_t sum = 1, filled = 0;
    for (int k = 0; k < BUCKETS; k++) {
        filled += c->lowest[k] < c->ceiling;
        sum += c->lowest[k] < c->ceiling ? c->lowest[k] : c->ceiling;
    }
    c->distinct = (int64_t)(0x1p32 * BUCKETS * (double)filled / (double)sum);
}

axeb_status census_update(axeb_data *d, census *c, entry_list *list) {
    if (list_is_in_order(d, list)) {
        c->distinct = list_count(list);
        return AXEB_OK;
    }
    if (!c->lowest) {
        TRY(TAKE(&d->arena, c->lowest, BUCKETS));
        memset(c->lowest, 0xff, BUCKETS * sizeof *c->lowest);
        c->ceiling = UINT32_MAX;
    }
    int64_t fresh = list_count(list) - c->counted;
    if (fresh <= c->counted / 64)
        return AXEB_OK;
    int64_t mean_lowest = ((int64_t)BUCKETS << 32) / (c->distinct + 1);
    c->ceiling = (uint32_t)smaller(c->ceiling, 2 * mean_lowest);
    counting job = {d, list, c, fresh, crew_size(d->cpu, fresh)};
    crew_run(d->cpu, job.parts, count_part, &job);
    c->counted += fresh;
    estimate(c);
    return AXEB_OK;
}
