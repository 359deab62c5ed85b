/* What the steps that put entries into the sparse form's rows have in common. */
#ifndef AXEB_IO_ROWS_H
#define AXEB_IO_ROWS_H

#include <string.h>

#include "assemble.h"
#include "crew.h"

typedef struct entries {
    int32_t *columns;
    double *values;
} entries;

static inline void move_entry(int width, entries from, int64_t k, entries to, int64_t place) {
    to.columns[place] = from.columns[k];
    value_set(width, to.values, place, value_at(width, from.values, k));
}

static inline entries entries_from(int width, entries all, int64_t start) {
    return (entries){all.columns + start, all.values + start * width};
}

static inline entries entries_at(const axeb_data *d, int64_t start) {
    return entries_from(d->width, (entries){d->columns, d->values}, start);
}

static inline void copy_entries(int width, entries from, int64_t count, entries to) {
    memcpy(to.columns, from.columns, (size_t)count * sizeof *to.columns);
    memcpy(to.values, from.values, (size_t)(count * width) * sizeof *to.values);
}

static inline void entries_drop(axeb_data *d, entries all) {
    arena_drop(&d->arena, all.columns);
    arena_drop(&d->arena, all.values);
}

/* Room for each thread to sort in. */
typedef struct spares {
    int64_t needs[MOST_PARTS];
    entries of[MOST_PARTS];
} spares;

axeb_status spares_take(axeb_data *d, spares *s, int parts);
void spares_drop(axeb_data *d, const spares *s);

/* One part of `count` runs that begin at `starts`, cut so that each has about as many entries.
 * Empty runs at the end are in the last. */
span share_of_runs(const int64_t *starts, int64_t count, int parts, int part);

/* Makes the sparse form of a list in any order, which it frees. Each row keeps the list's order. */
axeb_status scatter_list(axeb_data *d, const entry_list *list, bool mirrors);

/* Adds to a tidy sparse form a list of distinct positions that it lacks, and frees the list. */
axeb_status merge_list(axeb_data *d, const entry_list *list);

#endif
