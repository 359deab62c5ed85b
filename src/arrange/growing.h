/* What is needed to make factors row by row, when their size is not known beforehand. */
#ifndef AXEB_GROWING_H
#define AXEB_GROWING_H

#include <string.h>

#include "arena.h"
#include "sparse_rows.h"

/* ---- The columns of the row in hand, which leave in ascending order ---- */

typedef struct column_set {
    uint64_t *bits, *words; /* a bit of `words` says that a word of `bits` has any */
    int32_t first, last;    /* no other of `words` has any */
} column_set;

enum { NO_COLUMN = INT32_MAX };

static inline axeb_status set_init(column_set *s, arena *scratch, int32_t columns) {
    int64_t words = columns / 64 + 1, all = words + words / 64 + 1;
    *s = (column_set){.first = INT32_MAX};
    TRY(TAKE(scratch, s->bits, all));
    memset(s->bits, 0, (size_t)all * sizeof *s->bits);
    s->words = s->bits + words;
    return AXEB_OK;
}

static inline void set_add(column_set *s, int32_t column) {
    int32_t word = column >> 6, group = word >> 6;
    s->bits[word] |= UINT64_C(1) << (column & 63);
    s->words[group] |= UINT64_C(1) << (word & 63);
    s->first = group < s->first ? group : s->first;
    s->last = group > s->last ? group : s->last;
}

/* Removes the least column. NO_COLUMN if there is none. */
static inline int32_t set_take(column_set *s) {
    while (s->first <= s->last && !s->words[s->first])
        s->first++;
    if (s->first > s->last) {
        s->first = INT32_MAX, s->last = 0;
        return NO_COLUMN;
    }
    uint64_t *group = &s->words[s->first];
    int32_t word = s->first * 64 + __builtin_ctzll(*group);
    int32_t column = word * 64 + __builtin_ctzll(s->bits[word]);
    s->bits[word] &= s->bits[word] - 1;
    *group &= *group - (s->bits[word] == 0);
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
