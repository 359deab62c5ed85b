#include "entry_list.h"

#include <stddef.h>
#include <string.h>

#include "crew.h"

/* ---- Joining, one array at a time, so that less memory is needed at once ---- */

typedef struct joining {
    const entry_list *list;
    int first, parts;
    size_t member, size; /* the array's offset in a piece, and the bytes of an item */
    char *joined;
} joining;

static char *array_of(const joining *j, int n) {
    char *array = NULL;
    memcpy(&array, (const char *)&j->list->pieces[n] + j->member, sizeof array);
    return array;
}

static void copy_part(void *job, int part) {
    const joining *j = job;
    char *to = j->joined;
    for (int n = j->first; n <= j->list->last; n++) {
        int64_t bytes = j->list->pieces[n].count * (int64_t)j->size;
        span own = crew_share(bytes, j->parts, part);
        if (bytes > 0)
            memcpy(to + own.begin, array_of(j, n) + own.begin, (size_t)span_length(own));
        to += bytes;
    }
}

static axeb_status join_array(axeb_data *d, joining j, list_piece *whole) {
    TRY(arena_take(&d->arena, &j.joined, whole->capacity, j.size));
    memcpy((char *)whole + j.member, &j.joined, sizeof j.joined);
    crew_run(d->cpu, j.parts, copy_part, &j);
    for (int n = j.first; n <= j.list->last; n++)
        arena_drop(&d->arena, array_of(&j, n));
    return AXEB_OK;
}

axeb_status list_join(axeb_data *d, entry_list *list, int first, int64_t extra) {
    int64_t count = list_count(list) - list_count_before(list, first);
    list_piece whole = {.count = count, .capacity = count + extra};
    joining j = {list, first, crew_size(d->cpu, count), .size = sizeof *whole.rows};
    if (d->format.layout == AXEB_COORDINATE) {
        j.member = offsetof(list_piece, rows);
        TRY(join_array(d, j, &whole));
        j.member = offsetof(list_piece, cols);
        TRY(join_array(d, j, &whole));
    }
    j.member = offsetof(list_piece, values), j.size = data_value_size(d);
    TRY(join_array(d, j, &whole));
    list->pieces[list->last = first] = whole;
    return AXEB_OK;
}

/* ---- Order ---- */

typedef struct inspection {
    const axeb_data *data;
    const entry_list *list;
    int parts;
    int flaws[MOST_PARTS];
} inspection;

/* Of each entry after the first. Without branches, the compiler can use vectors. */
static int flaws_among(const int32_t *rows, const int32_t *cols, int64_t count) {
    int rows_descend = 0, not_by_rows = 0, not_by_columns = 0;
    for (int64_t k = 1; k < count; k++) {
        rows_descend |= rows[k] < rows[k - 1];
        not_by_rows |= rows[k] - (cols[k] <= cols[k - 1]) < rows[k - 1];
        not_by_columns |= cols[k] - (rows[k] <= rows[k - 1]) < cols[k - 1];
    }
    return rows_descend * ROWS_DESCEND | not_by_rows * NOT_BY_ROWS |
           not_by_columns * NOT_BY_COLUMNS;
}

static void inspect_part(void *job, int part) {
    inspection *i = job;
    const entry_list *list = i->list;
    span own = span_shifted(crew_share(list_count(list) - list->inspected, i->parts, part),
                            list->inspected);
    own.begin--;
    /* On either side of the seam between two pieces. Every entry follows the first pair. */
    int32_t rows[2] = {-1}, cols[2] = {-1};
    for (int n = 0; n <= list->last; n++) {
        list_piece p = list_slice(i->data, list, n, own);
        if (p.count == 0)
            continue;
        rows[1] = p.rows[0], cols[1] = p.cols[0];
        i->flaws[part] |= flaws_among(rows, cols, 2) | flaws_among(p.rows, p.cols, p.count);
        rows[0] = p.rows[p.count - 1], cols[0] = p.cols[p.count - 1];
    }
}

int list_order_flaws(const axeb_data *d, entry_list *list) {
    if (list->flaws == ALL_FLAWS)
        return ALL_FLAWS;
    inspection i = {d, list, .parts = crew_size(d->cpu, list_count(list) - list->inspected)};
    crew_run(d->cpu, i.parts, inspect_part, &i);
    for (int part = 0; part < i.parts; part++)
        list->flaws |= i.flaws[part];
    list->inspected = list_count(list);
    return list->flaws;
}
