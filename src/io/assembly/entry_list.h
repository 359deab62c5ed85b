/* Entries in the order of the file, kept in the matrix's arena. The list is in pieces, so that it
 * can grow by small steps without being copied. */
#ifndef AXEB_ENTRY_LIST_H
#define AXEB_ENTRY_LIST_H

#include "data.h"
#include "span.h"

/* An array has only values. */
typedef struct list_piece {
    int64_t count, capacity;
    int32_t *rows, *cols;
    double *values;
} list_piece;

enum { MOST_PIECES = 12 }; /* each takes three of the arena's blocks */

/* Starts as zeros. Every piece before the last is full. */
typedef struct entry_list {
    int last;
    list_piece pieces[MOST_PIECES];
    int64_t inspected; /* entries, whose order has these flaws */
    int flaws;
} entry_list;

static inline list_piece *list_last(entry_list *list) {
    return &list->pieces[list->last];
}

static inline int64_t list_count_before(const entry_list *list, int n) {
    int64_t count = 0;
    while (n-- > 0)
        count += list->pieces[n].count;
    return count;
}

static inline int64_t list_count(const entry_list *list) {
    return list_count_before(list, list->last + 1);
}

/* A view of what piece n has of a span of the list. It may be empty. */
static inline list_piece list_slice(const axeb_data *d, const entry_list *list, int n,
                                    span wanted) {
    const list_piece *p = &list->pieces[n];
    span s = span_shifted(wanted, -list_count_before(list, n));
    int64_t first = larger(s.begin, 0), count = smaller(s.end, p->count) - first;
    if (count <= 0)
        return (list_piece){0};
    return (list_piece){count, count, p->rows + first, p->cols + first,
                        p->values + first * d->width};
}

/* Adds to a piece that has room. */
static inline void piece_add(const axeb_data *d, list_piece *p, entry e) {
    value_set(d->width, p->values, p->count, e.value);
    if (d->format.layout == AXEB_COORDINATE)
        p->rows[p->count] = (int32_t)e.row, p->cols[p->count] = (int32_t)e.col;
    p->count++;
}

static inline void piece_drop(axeb_data *d, const list_piece *p) {
    arena_drop(&d->arena, p->rows);
    arena_drop(&d->arena, p->cols);
    arena_drop(&d->arena, p->values);
}

/* Makes one piece of those from `first` on, with room for `extra` more entries. `first` may be the
 * one after the last, which starts a new piece. */
axeb_status list_join(axeb_data *d, entry_list *list, int first, int64_t extra);

/* A list that goes by rows or by columns is sorted within them too, and has no duplicates. */
enum { ROWS_DESCEND = 1, NOT_BY_ROWS = 2, NOT_BY_COLUMNS = 4, ALL_FLAWS = 7 };

/* Inspects each entry only once. */
int list_order_flaws(const axeb_data *d, entry_list *list);

static inline bool list_is_in_order(const axeb_data *d, entry_list *list) {
    return ~list_order_flaws(d, list) & (NOT_BY_ROWS | NOT_BY_COLUMNS);
}

#endif
