/* Threads share the search for the entries' sums, which is most of the work. One then adds them. */
#include "annex.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "crew.h"

enum { STEPS = 8, GROUP = 256, AHEAD = 32, WINDOW = 16 };

#define NO_KEY UINT64_MAX

typedef union slot_word {
    uint64_t key;
    double part;
} slot_word;

typedef struct search {
    const axeb_data *data;
    const annex *annex;
    list_piece entries;
    int parts;
    int64_t claimed[MOST_PARTS];
} search;

static slot_word *slot_at(const search *s, int64_t slot) {
    return s->annex->words + slot * (1 + s->data->width);
}

/* Only -0.0 leaves every first term as it is. */
static void clear_part(void *job, int part) {
    const search *s = job;
    span own = crew_share(s->annex->slots, s->parts, part);
    for (int64_t slot = own.begin; slot < own.end; slot++) {
        slot_word *w = slot_at(s, slot);
        w->key = NO_KEY, w[1].part = w[s->data->width].part = -0.0;
    }
}

axeb_status annex_open(axeb_data *d, annex *x, int64_t room) {
    *x = (annex){.slots = room + room / 3, .step = room / STEPS};
    TRY(TAKE(&d->arena, x->words, x->slots * (1 + d->width)));
    TRY(TAKE(&d->arena, x->targets, x->step));
    search s = {d, x, .parts = crew_size(d->cpu, x->slots)};
    crew_run(d->cpu, s.parts, clear_part, &s);
    return AXEB_OK;
}

bool annex_is_full(const annex *x) {
    return x->filled > (STEPS - 1) * x->step;
}

/* Bit k is set if columns[k] is `col`. At least `length` are compared, of the `most` that exist. */
static inline unsigned matches(const int32_t *columns, int64_t length, int64_t most, int32_t col) {
#ifdef __SSE2__
    if (most >= WINDOW) {
        __m128i same[WINDOW / 4];
        for (int k = 0; k < WINDOW / 4; k++)
            same[k] =
                _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)columns + k), _mm_set1_epi32(col));
        return (unsigned)_mm_movemask_epi8(
            _mm_packs_epi16(_mm_packs_epi32(same[0], same[1]), _mm_packs_epi32(same[2], same[3])));
    }
#endif
    unsigned bits = 0;
    for (int64_t k = 0; k < smaller(length, most); k++)
        bits |= (unsigned)(columns[k] == col) << k;
    return bits;
}

/* Bisects down to a window, which is compared at once. Rows differ in length, so a search that went
 * on would mispredict its end. */
static inline bool find_in_row(const axeb_data *d, int32_t row, int32_t col, double **value) {
    int64_t at = d->offsets[row], length = d->offsets[row + 1] - at;
    for (; length > WINDOW; length -= length / 2)
        at += d->columns[at + length / 2] <= col ? length / 2 : 0;
    unsigned bits = matches(d->columns + at, length, d->offsets[d->rows] - at, col);
    int place = __builtin_ctz(bits | 1U << length);
    *value = d->values + (at + place) * d->width;
    return place < length;
}

static uint64_t key_of(const list_piece *p, int64_t k) {
    return (uint64_t)p->rows[k] << 32U | (uint64_t)p->cols[k];
}

static slot_word *first_slot(const search *s, uint64_t key) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t hash = key * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32U) * 0xbf58476d1ce4e5b9U;
    return slot_at(s, (int64_t)((wide)hash * (uint64_t)s->annex->slots >> 64U));
}

/* The slot that a key gets depends on the race between threads, but nothing else does. */
static double *find_or_claim(const search *s, slot_word *slot, uint64_t key, int64_t *claimed) {
    const slot_word *end = slot_at(s, s->annex->slots);
    for (;;) {
        uint64_t held = __atomic_load_n(&slot->key, __ATOMIC_RELAXED);
        if (held == NO_KEY && __atomic_compare_exchange_n(&slot->key, &held, key, false,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            held = key, ++*claimed;
        if (held == key)
            return &slot[1].part;
        slot += 1 + s->data->width;
        slot = slot == end ? s->annex->words : slot;
    }
}

/* Fetches ahead, so that cache misses overlap. Returns the number of new positions. */
static int64_t search_group(const search *s, span group) {
    const axeb_data *d = s->data;
    const list_piece p = s->entries;
    double **targets = s->annex->targets;
    int64_t absent[GROUP], count = 0, claimed = 0;
    slot_word *slots[GROUP];
    for (int64_t k = group.begin; k < group.end; k++) {
        __builtin_prefetch(d->offsets + p.rows[smaller(k + AHEAD + AHEAD, p.count - 1)]);
        const int64_t *ends = d->offsets + p.rows[smaller(k + AHEAD, p.count - 1)];
        __builtin_prefetch(d->columns + ends[0]);
        __builtin_prefetch(d->columns + larger(ends[1], ends[0] + WINDOW) - 1);
        absent[count] = k, count += !find_in_row(d, p.rows[k], p.cols[k], &targets[k]);
    }
    for (int64_t n = 0; n < count + AHEAD; n++) {
        if (n < count)
            __builtin_prefetch(slots[n] = first_slot(s, key_of(&p, absent[n])));
        if (n >= AHEAD)
            targets[absent[n - AHEAD]] =
                find_or_claim(s, slots[n - AHEAD], key_of(&p, absent[n - AHEAD]), &claimed);
    }
    return claimed;
}

static void search_part(void *job, int part) {
    search *s = job;
    span own = crew_share(s->entries.count, s->parts, part);
    int64_t claimed = 0;
    for (int64_t k = own.begin; k < own.end; k += GROUP)
        claimed += search_group(s, (span){k, smaller(k + GROUP, own.end)});
    s->claimed[part] = claimed;
}

void annex_add(axeb_data *d, annex *x, list_piece entries) {
    enum { WORK_OF_A_SEARCH = 32 };
    search s = {d, x, entries, .parts = crew_size(d->cpu, WORK_OF_A_SEARCH * entries.count)};
    crew_run(d->cpu, s.parts, search_part, &s);
    for (int part = 0; part < s.parts; part++)
        x->filled += s.claimed[part];
    for (int64_t k = 0; k < entries.count; k++) {
        __builtin_prefetch(x->targets[smaller(k + AHEAD, entries.count - 1)], 1);
        for (int part = 0; part < d->width; part++)
            x->targets[k][part] += entries.values[k * d->width + part];
    }
}

axeb_status annex_close(axeb_data *d, annex *x, entry_list *list) {
    *list = (entry_list){0};
    TRY(list_join(d, list, 0, x->filled));
    list_piece p = list->pieces[0];
    /* An empty slot is listed too, and then overwritten, which saves a branch. */
    for (const slot_word *w = x->words; p.count < x->filled; w += 1 + d->width) {
        p.rows[p.count] = (int32_t)(w->key >> 32U), p.cols[p.count] = (int32_t)w->key;
        value_set(d->width, p.values, p.count, (scalar){w[1].part, w[d->width].part});
        p.count += w->key != NO_KEY;
    }
    list->pieces[0] = p;
    arena_drop(&d->arena, x->words);
    arena_drop(&d->arena, x->targets);
    *x = (annex){0};
    return AXEB_OK;
}
