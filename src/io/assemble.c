/* For a real entry, the list takes 16 bytes, scattering it 26 and the sparse form 12. The fractions
 * here keep each step under 30 bytes for each distinct entry so far, as all the rest of the file
 * may repeat those. */
#include "assemble.h"

#include <malloc.h>

#include "rows.h"

enum { SHORT_LIST = 1 << 15 }; /* too short for its duplicates to matter */

static axeb_status unpack_array(axeb_data *d, const list_piece *list) {
    axeb_symmetry symmetry = d->format.symmetry;
    if (symmetry == AXEB_GENERAL && list->count > 0) {
        d->dense = list->values;
        return AXEB_OK;
    }
    TRY(data_take_dense(d));
    int64_t i = first_stored_row(symmetry, 0), j = 0;
    for (int64_t k = 0; k < list->count; k++) {
        scalar value = value_at(d->width, list->values, k);
        value_set(d->width, d->dense, j + i * d->rows, value_mirrored(symmetry, value));
        value_set(d->width, d->dense, i + j * d->rows, value);
        if (++i == d->rows)
            i = first_stored_row(symmetry, ++j);
    }
    arena_drop(&d->arena, list->values);
    return AXEB_OK;
}

/* ---- A list that is sorted by rows becomes the matrix where it lies ---- */

typedef struct adoption {
    axeb_data *data;
    const list_piece *list;
    int parts;
} adoption;

static void find_row_starts(void *job, int part) {
    const adoption *a = job;
    const int32_t *rows = a->list->rows;
    int64_t *offsets = a->data->offsets, count = a->list->count;
    span s = crew_share(count, a->parts, part);
    int64_t k = s.begin, row = k == 0 ? 0 : rows[k - 1] + 1;
    for (int64_t last = s.end == 0 ? -1 : rows[s.end - 1]; row <= last; row++) {
        while (rows[k] < row)
            k++;
        offsets[row] = k;
    }
}

static bool may_be_adopted(const axeb_data *d, entry_list *list) {
    return d->format.symmetry == AXEB_GENERAL && list_count(list) > 0 &&
           !(list_order_flaws(d, list) & ROWS_DESCEND);
}

static axeb_status adopt_list(axeb_data *d, entry_list *list) {
    if (list->last > 0)
        TRY(list_join(d, list, 0, 0));
    adoption a = {d, list->pieces, crew_size(d->cpu, list_count(list))};
    TRY(data_check_sparse_room(d, a.list->count, 1));
    TRY(TAKE(&d->arena, d->offsets, d->rows + 1));
    crew_run(d->cpu, a.parts, find_row_starts, &a);
    for (int64_t row = a.list->rows[a.list->count - 1] + 1; row <= d->rows; row++)
        d->offsets[row] = a.list->count;
    d->columns = a.list->cols, d->values = a.list->values;
    arena_drop(&d->arena, a.list->rows);
    return AXEB_OK;
}

/* ---- Folding the list into the sparse form ---- */

static axeb_status list_to_rows(axeb_data *d, assembly *a) {
    TRY(may_be_adopted(d, &a->list) ? adopt_list(d, &a->list) : scatter_list(d, &a->list));
    a->folded += list_count(&a->list);
    a->list = (entry_list){0};
    return AXEB_OK;
}

static axeb_status fold_first(axeb_data *d, assembly *a) {
    arena_drop(&d->arena, a->census.lowest);
    const list_piece *last = list_last(&a->list);
    if (last->capacity - last->count > list_count(&a->list) / 32)
        TRY(list_join(d, &a->list, a->list.last, 0));
    if (list_is_in_order(d, &a->list)) /* then so is each row, with any mirror images */
        return list_to_rows(d, a);
    TRY(list_to_rows(d, a));
    int64_t listed = d->offsets[d->rows];
    TRY(tidy_rows(d));
    a->has_sums = d->offsets[d->rows] < listed;
    return AXEB_OK;
}

/* glibc keeps freed blocks of up to 32 MiB resident, though the next are too large for them. */
static void return_freed_pages(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static axeb_status fold_again(axeb_data *d, assembly *a) {
    sparse_rows earlier = {d->offsets, entries_at(d, 0)};
    a->has_sums = true;
    TRY(list_to_rows(d, a));
    return_freed_pages();
    return merge_rows(d, earlier);
}

static axeb_status fold(axeb_data *d, assembly *a) {
    return a->folded > 0 ? fold_again(d, a) : fold_first(d, a);
}

axeb_status assemble(axeb_data *d, assembly *a) {
    return d->format.layout == AXEB_ARRAY ? unpack_array(d, a->list.pieces) : fold(d, a);
}

/* ---- Making room ---- */

/* A fold takes time and memory for every row, which its entries must pay for. */
static int64_t least_to_fold(const axeb_data *d) {
    return larger(SHORT_LIST, d->rows / 8);
}

/* Cuts `more` entries down to those that are still expected, if any are. */
static int64_t at_most_due(const assembly *a, int64_t more) {
    int64_t due = a->expected - a->folded - list_count(&a->list);
    return due > 0 ? smaller(more, due) : more;
}

/* The list is a fixed fraction of the matrix, so the time of all the folds is linear. */
static axeb_status fold_and_restart(axeb_data *d, assembly *a, int64_t wanted) {
    TRY(fold(d, a));
    int64_t share = d->offsets[d->rows] / (d->format.symmetry == AXEB_GENERAL ? 4 : 8);
    return list_join(d, &a->list, 0,
                     at_most_due(a, larger(wanted, larger(share, least_to_fold(d)))));
}

/* Whether the list is to become the matrix where it lies. A sorted one must be going through the
 * rows at a pace that will take most of the expected entries. */
static bool will_stay(const axeb_data *d, assembly *a) {
    if (d->format.layout == AXEB_ARRAY)
        return true;
    if (list_count(&a->list) >= a->expected || !may_be_adopted(d, &a->list))
        return false;
    const list_piece *last = list_last(&a->list);
    double rows_done = (last->rows[last->count - 1] + 1.0) / (double)d->rows;
    return (double)a->census.distinct > 0.75 * rows_done * (double)a->expected;
}

static axeb_status grow(axeb_data *d, assembly *a, int64_t wanted) {
    entry_list *list = &a->list;
    int64_t count = list_count(list), likely = smaller(a->likely, a->expected);
    int64_t more = count / 4;
    int first = 0;
    if (count == 0)
        more = SHORT_LIST;
    else if (will_stay(d, a))
        more = larger(3 * count, likely - count);
    else if (count <= a->expected / 64) /* cheap to copy, which saves pieces */
        more = larger(more, likely / 32 - count);
    else if (list->last + 1 < MOST_PIECES)
        more = count / 2, first = list->last + 1;
    return list_join(d, list, first, at_most_due(a, larger(more, wanted)));
}

axeb_status assembly_make_room(axeb_data *d, assembly *a, int64_t wanted) {
    const list_piece *last = list_last(&a->list);
    int64_t count = list_count(&a->list), room = last->capacity - last->count;
    if (a->folded > 0)
        return room < at_most_due(a, wanted) ? fold_and_restart(d, a, wanted) : AXEB_OK;
    if (d->format.layout == AXEB_COORDINATE && count >= SHORT_LIST) {
        TRY(census_update(d, &a->census, &a->list));
        if (count >= least_to_fold(d) && a->census.distinct < a->census.counted / 20 * 19)
            return fold_and_restart(d, a, wanted);
    }
    return room == 0 ? grow(d, a, wanted) : AXEB_OK;
}
