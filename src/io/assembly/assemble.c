/* For a real entry, the list takes 16 bytes, scattering it 26, the sparse form 12 and merging into
 * it 24. The fractions here keep each step under 30 bytes for each distinct entry so far, as all
 * the rest of the file may repeat those. */
#include "assemble.h"

#include "rows.h"
#include "sizes.h"

enum { SHORT_LIST = 1 << 15 }; /* too short for its duplicates to matter */

static bool has_mirrors(const axeb_data *d) {
    return d->format.symmetry != AXEB_GENERAL;
}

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
    return !has_mirrors(d) && list_count(list) > 0 && !(list_order_flaws(d, list) & ROWS_DESCEND);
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

static axeb_status fold(axeb_data *d, assembly *a) {
    entry_list *list = &a->list;
    arena_drop(&d->arena, a->census.lowest);
    a->folded = list_count(list);
    if (list_last(list)->capacity - list_last(list)->count > a->folded / 32)
        TRY(list_join(d, list, list->last, 0));
    bool is_tidy = list_is_in_order(d, list); /* then so is each row, with any mirror images */
    TRY(may_be_adopted(d, list) ? adopt_list(d, list) : scatter_list(d, list, has_mirrors(d)));
    *list = (entry_list){0};
    if (is_tidy)
        return AXEB_OK;
    int64_t listed = d->offsets[d->rows];
    TRY(tidy_rows(d));
    a->has_sums = d->offsets[d->rows] < listed;
    return AXEB_OK;
}

/* ---- After an early fold, the list is a batch that is summed whenever it fills ---- */

/* A fold or a merge takes time and memory for every row, which its entries must pay for. */
static int64_t least_to_fold(const axeb_data *d) {
    return larger(SHORT_LIST, d->rows / 8);
}

static axeb_status merge_annex(axeb_data *d, annex *x) {
    entry_list fresh;
    TRY(annex_close(d, x, &fresh));
    if (list_count(&fresh) > 0)
        return merge_list(d, &fresh);
    piece_drop(d, fresh.pieces);
    return AXEB_OK;
}

/* The annex is a fixed fraction of the matrix, so the time of all the merges is linear. */
static axeb_status open_annex(axeb_data *d, annex *x, int fraction) {
    return annex_open(d, x, larger(d->offsets[d->rows] / fraction, least_to_fold(d)));
}

static axeb_status sum_entries(axeb_data *d, assembly *a) {
    annex *x = &a->annex;
    for (span next = {0}; next.end < list_count(&a->list);) {
        if (annex_is_full(x)) {
            TRY(merge_annex(d, x));
            TRY(open_annex(d, x, 2));
        }
        next = (span){next.end, next.end + x->step};
        annex_add(d, x, list_slice(d, &a->list, 0, next));
    }
    return AXEB_OK;
}

static void turn_into_mirror_images(const axeb_data *d, list_piece *batch) {
    const list_piece stored = *batch;
    batch->count = 0;
    for (int64_t k = 0; k < stored.count; k++) {
        scalar value = value_mirrored(d->format.symmetry, value_at(d->width, stored.values, k));
        if (stored.rows[k] != stored.cols[k])
            piece_add(d, batch, (entry){stored.cols[k], stored.rows[k], value});
    }
}

static axeb_status sum_batch(axeb_data *d, assembly *a) {
    list_piece *batch = list_last(&a->list);
    a->folded += batch->count, a->has_sums = true;
    TRY(sum_entries(d, a));
    if (has_mirrors(d)) {
        turn_into_mirror_images(d, batch);
        TRY(sum_entries(d, a));
    }
    batch->count = 0;
    return AXEB_OK;
}

axeb_status assemble(axeb_data *d, assembly *a) {
    if (d->format.layout == AXEB_ARRAY)
        return unpack_array(d, a->list.pieces);
    if (a->folded == 0)
        return fold(d, a);
    TRY(sum_batch(d, a));
    piece_drop(d, list_last(&a->list));
    return merge_annex(d, &a->annex);
}

/* ---- Making room ---- */

/* Cuts `more` entries down to those that are still expected, if any are. */
static int64_t at_most_due(const assembly *a, int64_t more) {
    int64_t due = a->expected - a->folded - list_count(&a->list);
    return due > 0 ? smaller(more, due) : more;
}

static axeb_status make_room_in_batch(axeb_data *d, assembly *a, int64_t wanted) {
    const list_piece *batch = list_last(&a->list);
    wanted = at_most_due(a, wanted);
    if (batch->capacity - batch->count < wanted)
        TRY(sum_batch(d, a));
    if (batch->capacity < wanted)
        TRY(list_join(d, &a->list, 0, larger(wanted + wanted / 8, SHORT_LIST)));
    return AXEB_OK;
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

/* However many of the entries are duplicates. */
static double least_bytes(const axeb_data *d) {
    return d->format.layout == AXEB_ARRAY ? (double)(d->rows * d->cols) * (double)data_value_size(d)
                                          : (double)d->rows * sizeof *d->offsets;
}

static axeb_status grow(axeb_data *d, assembly *a, int64_t wanted) {
    entry_list *list = &a->list;
    int64_t count = list_count(list), likely = smaller(a->likely, a->expected);
    int64_t more = count / 4;
    int first = 0;
    if (count * (int64_t)data_value_size(d) >= BYTES_OF_PROOF)
        TRY(require_memory(d->arena.heap, least_bytes(d)));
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
    int64_t count = list_count(&a->list);
    if (a->folded == 0 && d->format.layout == AXEB_COORDINATE && count >= SHORT_LIST) {
        TRY(census_update(d, &a->census, &a->list));
        if (count >= least_to_fold(d) && a->census.distinct < a->census.counted / 20 * 19) {
            TRY(fold(d, a));
            TRY(open_annex(d, &a->annex, 8)); /* small, as there may be no new position */
        }
    }
    if (a->folded > 0)
        return make_room_in_batch(d, a, wanted);
    return last->count == last->capacity ? grow(d, a, wanted) : AXEB_OK;
}
