#include "assemble.h"

#include "rows.h"

enum { FIRST_CAPACITY = 1 << 14, GROWTH = 4, BATCH = 1024 };

axeb_status entry_list_reserve(axeb_data *d, entry_list *list, int64_t count, int64_t expected) {
    if (count <= list->capacity)
        return AXEB_OK;
    int64_t capacity = count <= expected
                           ? smaller(larger(GROWTH * list->count, FIRST_CAPACITY), expected)
                           : list->count + list->count / 4;
    capacity = larger(capacity, count);
    TRY(arena_resize(&d->arena, &list->values, capacity, data_value_size(d)));
    if (d->format.layout == AXEB_COORDINATE) {
        TRY(arena_resize(&d->arena, &list->rows, capacity, sizeof *list->rows));
        TRY(arena_resize(&d->arena, &list->cols, capacity, sizeof *list->cols));
    }
    list->capacity = capacity;
    return AXEB_OK;
}

axeb_status entry_list_add(axeb_data *d, entry_list *list, entry e, int64_t expected) {
    TRY(entry_list_reserve(d, list, list->count + 1, expected));
    int64_t k = list->count++;
    value_set(d->width, list->values, k, e.value);
    if (d->format.layout == AXEB_COORDINATE)
        list->rows[k] = (int32_t)e.row, list->cols[k] = (int32_t)e.col;
    return AXEB_OK;
}

static axeb_status unpack_array(axeb_data *d, const entry_list *list) {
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

typedef struct assembly {
    axeb_data *data;
    const entry_list *list;
    int parts;
    bool is_unsorted[MOST_PARTS];
} assembly;

static void check_order(void *job, int part) {
    assembly *a = job;
    const int32_t *rows = a->list->rows;
    span s = crew_share(a->list->count - 1, a->parts, part);
    int descents = 0;
    for (int64_t start = s.begin; start < s.end && !descents; start += BATCH)
        for (int64_t k = start; k < smaller(start + BATCH, s.end); k++)
            descents |= rows[k] > rows[k + 1];
    a->is_unsorted[part] = descents;
}

static bool is_sorted_by_rows(assembly *a) {
    crew_run(a->data->cpu, a->parts, check_order, a);
    return !memchr(a->is_unsorted, true, (size_t)a->parts);
}

static void find_row_starts(void *job, int part) {
    const assembly *a = job;
    const int32_t *rows = a->list->rows;
    int64_t *offsets = a->data->offsets, count = a->list->count;
    span s = crew_share(count + 1, a->parts, part);
    int64_t next = s.begin == 0 ? 0 : rows[s.begin - 1] + 1;
    for (int64_t k = s.begin; k < s.end; k++)
        for (int64_t row = k < count ? rows[k] : a->data->rows; next <= row; next++)
            offsets[next] = k;
}

static axeb_status adopt_list(assembly *a) {
    axeb_data *d = a->data;
    TRY(data_check_sparse_room(d, a->list->count, 1));
    TRY(TAKE(&d->arena, d->offsets, d->rows + 1));
    crew_run(d->cpu, a->parts, find_row_starts, a);
    d->columns = a->list->cols, d->values = a->list->values;
    arena_drop(&d->arena, a->list->rows);
    return AXEB_OK;
}

axeb_status assemble_noting_sums(axeb_data *d, const entry_list *list, bool *has_sums) {
    *has_sums = false;
    if (d->format.layout == AXEB_ARRAY)
        return unpack_array(d, list);
    assembly a = {.data = d, .list = list, .parts = crew_size(d->cpu, list->count)};
    bool is_whole = d->format.symmetry == AXEB_GENERAL && list->count > 0;
    bool has_no_slack = list->count == list->capacity;
    TRY(is_whole && has_no_slack && is_sorted_by_rows(&a) ? adopt_list(&a) : scatter_list(d, list));
    int64_t listed = d->offsets[d->rows];
    TRY(tidy_rows(d));
    *has_sums = d->offsets[d->rows] < listed;
    return AXEB_OK;
}

axeb_status assemble(axeb_data *d, const entry_list *list) {
    bool has_sums = false;
    return assemble_noting_sums(d, list, &has_sums);
}
