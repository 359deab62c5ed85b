/* Adding new positions to a tidy sparse form. */
#include <malloc.h>

#include "rows.h"

typedef struct merging {
    const axeb_data *data; /* has the later entries */
    int64_t *earlier_offsets;
    entries earlier, merged;
    int parts;
} merging;

static void merge_part(void *job, int part) {
    const merging m = *(merging *)job;
    const axeb_data *d = m.data;
    const entries earlier = m.earlier, later = entries_at(d, 0);
    span rows = share_of_runs(m.earlier_offsets, d->rows, m.parts, part);
    int64_t j = m.earlier_offsets[rows.begin], k = d->offsets[rows.begin];
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const int64_t earlier_end = m.earlier_offsets[i + 1], later_end = d->offsets[i + 1];
        for (; k < later_end; k++) {
            for (; j < earlier_end && earlier.columns[j] < later.columns[k]; j++)
                move_entry(d->width, earlier, j, m.merged, j + k);
            move_entry(d->width, later, k, m.merged, j + k);
        }
        for (; j < earlier_end; j++)
            move_entry(d->width, earlier, j, m.merged, j + k);
    }
}

/* glibc keeps freed blocks of up to 32 MiB resident, though the next are too large for them. */
static void return_freed_pages(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

axeb_status merge_list(axeb_data *d, const entry_list *list) {
    int64_t nnz = d->offsets[d->rows] + list_count(list);
    merging m = {d, d->offsets, entries_at(d, 0), .parts = crew_size(d->cpu, nnz)};
    TRY(data_check_sparse_room(d, nnz, 1));
    TRY(scatter_list(d, list, false));
    TRY(tidy_rows(d));
    return_freed_pages();
    TRY(TAKE(&d->arena, m.merged.columns, nnz));
    TRY(TAKE(&d->arena, m.merged.values, nnz * d->width));
    crew_run(d->cpu, m.parts, merge_part, &m);
    for (int64_t i = 0; i <= d->rows; i++)
        d->offsets[i] += m.earlier_offsets[i];
    arena_drop(&d->arena, m.earlier_offsets);
    entries_drop(d, m.earlier);
    entries_drop(d, entries_at(d, 0));
    d->columns = m.merged.columns, d->values = m.merged.values;
    return_freed_pages();
    return AXEB_OK;
}
