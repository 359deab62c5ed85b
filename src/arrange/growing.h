/* What is needed to make factors row by row, when their size is not known beforehand. */
#ifndef AXEB_GROWING_H
#define AXEB_GROWING_H

#include <string.h>

#include "arena.h"
#include "sparse_rows.h"

/* ---- The columns of the row in hand, which leave in ascending order ---- */

enum { SET_TIERS = 6 }; /* each 64 times smaller, down to one word */

/* A bit of tier 0 is a column, and one of a higher tier says that a word of the one below has any.
 */
typedef struct column_set {
    uint64_t *tiers[SET_TIERS];
    int top;       /* the tier that has one word; at least 1 */
    int32_t first; /* no earlier word of tier 1 has any */
} column_set;

enum { NO_COLUMN = INT32_MAX };

static inline axeb_status set_init(column_set *s, arena *scratch, int32_t columns) {
    int64_t all = columns / 63 + 2 * SET_TIERS;
    *s = (column_set){0};
    TRY(TAKE(scratch, s->tiers[0], all));
    memset(s->tiers[0], 0, (size_t)all * sizeof *s->tiers[0]);
    for (int32_t last = columns / 64; last > 0 || s->top == 0; last /= 64, s->top++)
        s->tiers[s->top + 1] = s->tiers[s->top] + last + 1;
    return AXEB_OK;
}

static inline uint64_t bit_of(int32_t k) {
    return UINT64_C(1) << (k & 63);
}

static inline void set_add(column_set *s, int32_t column) {
    int32_t word = column >> 6, group = word >> 6;
    if (!s->tiers[1][group]) {
        s->first = group < s->first ? group : s->first;
        for (int32_t tier = 2, k = group; tier <= s->top; tier++, k >>= 6)
            s->tiers[tier][k >> 6] |= bit_of(k);
    }
    s->tiers[0][word] |= bit_of(column);
    s->tiers[1][group] |= bit_of(word);
}

/* Removes the least column. NO_COLUMN if there is none. */
static inline int32_t set_take(column_set *s) {
    if (!s->tiers[1][s->first]) {
        if (!s->tiers[s->top][0])
            return NO_COLUMN;
        s->first = 0;
        for (int tier = s->top; tier >= 2; tier--)
            s->first = s->first * 64 + __builtin_ctzll(s->tiers[tier][s->first]);
    }
    uint64_t *group = &s->tiers[1][s->first];
    int32_t word = s->first * 64 + __builtin_ctzll(*group);
    uint64_t *bits = &s->tiers[0][word];
    int32_t column = word * 64 + __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    *group &= *group - (*bits == 0);
    bool is_empty = !*group;
    for (int32_t tier = 2, k = s->first; is_empty && tier <= s->top; tier++, k >>= 6)
        is_empty = !(s->tiers[tier][k >> 6] &= ~bit_of(k));
    return column;
}

/* ---- The rows so far ---- */

typedef struct growing {
    arena *memory;
    csr lu; /* `rows` and `nnz` count what is there, and a value has `value_size` bytes */
    size_t value_size;
    int64_t room, most; /* entries */
} growing;

static inline axeb_status growing_init(growing *g, arena *memory, const csr *a, size_t value_size,
                                       int64_t most) {
    *g = (growing){memory, {a->type, .cols = a->cols}, value_size, smaller(most, 4 * a->nnz), most};
    TRY(TAKE(memory, g->lu.offsets, (int64_t)a->rows + 1));
    TRY(TAKE(memory, g->lu.lower, a->rows));
    TRY(TAKE(memory, g->lu.columns, g->room));
    g->lu.offsets[0] = 0;
    return arena_take(memory, &g->lu.values, g->room, value_size);
}

/* Adds a row, for the caller to fill from the old `nnz` on. It must not pass `most`. */
static inline axeb_status growing_add_row(growing *g, int32_t length, int32_t lower) {
    enum { ROWS_BETWEEN_NEWS = 32 };
    csr *lu = &g->lu;
    if (lu->rows % ROWS_BETWEEN_NEWS == 0)
        TRY(watch_tell(g->memory->heap->watch, AXEB_FACTORING, (double)lu->rows / lu->cols));
    if (lu->nnz + length > g->room) {
        g->room = smaller(g->most, 2 * g->room + length);
        TRY(arena_resize(g->memory, &lu->columns, g->room, sizeof *lu->columns));
        TRY(arena_resize(g->memory, &lu->values, g->room, g->value_size));
    }
    lu->lower[lu->rows++] = lower;
    lu->offsets[lu->rows] = lu->nnz += length;
    return AXEB_OK;
}

/* The entries right of the diagonal. The pivot comes just before them. */
static inline span beyond_pivot(const csr *lu, int32_t row) {
    return (span){lu->offsets[row] + lu->lower[row] + 1, lu->offsets[row + 1]};
}

#endif
