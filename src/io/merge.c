/* Adding later entries to a tidy sparse form. Those at positions that it has are summed where it
 * lies, and the rest are then merged with it into new arrays. */
#include "rows.h"

enum { NO_COLUMN = INT32_MAX }; /* ends a row early */

/* A thread's rows. */
typedef struct strip {
    span rows;
    int64_t later_start;
    int64_t gained, gained_before; /* new positions in these rows, and in all above them */
} strip;

typedef struct merging {
    axeb_data *data; /* has the later entries */
    sparse_rows earlier;
    entries merged;
    strip strips[MOST_PARTS];
} merging;

/* Leaves in the later row one entry for each new position, and returns their number. */
static int64_t absorb_row(const merging *m, int64_t i) {
    axeb_data *d = m->data;
    const entries earlier = m->earlier.all, later = entries_at(d, 0);
    int64_t at = m->earlier.offsets[i], stop = m->earlier.offsets[i + 1];
    int64_t start = d->offsets[i], end = d->offsets[i + 1], kept = start;
    for (int64_t k = start; k < end; k++) {
        while (at < stop && earlier.columns[at] < later.columns[k])
            at++;
        if (at < stop && earlier.columns[at] == later.columns[k])
            add_value(d->width, later, k, earlier, at);
        else
            move_entry(d->width, later, k, later, kept++);
    }
    kept = sum_duplicates(d, (span){start, kept}, start);
    if (kept < end)
        later.columns[kept] = NO_COLUMN;
    return kept - start;
}

static void absorb_strip(void *job, int part) {
    merging *m = job;
    strip s = m->strips[part];
    s.later_start = m->data->offsets[s.rows.begin];
    for (int64_t i = s.rows.begin; i < s.rows.end; i++)
        s.gained += absorb_row(m, i);
    m->strips[part] = s;
}

static void copy_earlier(const merging *m, span run, int64_t shift) {
    int width = m->data->width;
    copy_entries(width, entries_from(width, m->earlier.all, run.begin), span_length(run),
                 entries_from(width, m->merged, run.begin + shift));
}

/* An earlier entry moves up by the number of new ones before it, so they are copied in runs. The
 * later offsets become the merged ones. */
static void merge_strip(void *job, int part) {
    const merging *m = job;
    const axeb_data *d = m->data;
    const strip s = m->strips[part];
    const int64_t *starts = m->earlier.offsets;
    int64_t copied = starts[s.rows.begin], shift = s.gained_before, k = s.later_start;
    for (int64_t i = s.rows.begin; i < s.rows.end; i++) {
        int64_t at = starts[i], end = d->offsets[i + 1];
        for (; k < end && d->columns[k] != NO_COLUMN; k++) {
            while (at < starts[i + 1] && m->earlier.all.columns[at] < d->columns[k])
                at++;
            copy_earlier(m, (span){copied, at}, shift);
            move_entry(d->width, entries_at(d, 0), k, m->merged, at + shift++);
            copied = at;
        }
        d->offsets[i + 1] = starts[i + 1] + shift;
        k = end;
    }
    copy_earlier(m, (span){copied, starts[s.rows.end]}, shift);
}

static void replace_form(axeb_data *d, sparse_rows kept, int64_t *spent_offsets) {
    entries_drop(d, entries_at(d, 0));
    arena_drop(&d->arena, spent_offsets);
    d->offsets = kept.offsets, d->columns = kept.all.columns, d->values = kept.all.values;
}

axeb_status merge_rows(axeb_data *d, sparse_rows earlier) {
    bool has_duplicates = false;
    TRY(sort_rows(d, &has_duplicates));
    merging m = {.data = d, .earlier = earlier};
    int parts = crew_size(d->cpu, earlier.offsets[d->rows]);
    for (int k = 0; k < parts; k++)
        m.strips[k].rows = share_of_runs(earlier.offsets, d->rows, parts, k);
    crew_run(d->cpu, parts, absorb_strip, &m);
    int64_t gained = 0;
    for (int k = 0; k < parts; k++)
        m.strips[k].gained_before = gained, gained += m.strips[k].gained;
    if (gained == 0) {
        replace_form(d, earlier, d->offsets);
        return AXEB_OK;
    }
    int64_t nnz = earlier.offsets[d->rows] + gained;
    TRY(data_check_sparse_room(d, nnz, 1));
    TRY(TAKE(&d->arena, m.merged.columns, nnz));
    TRY(TAKE(&d->arena, m.merged.values, nnz * d->width));
    crew_run(d->cpu, parts, merge_strip, &m);
    entries_drop(d, earlier.all);
    replace_form(d, (sparse_rows){d->offsets, m.merged}, earlier.offsets);
    return AXEB_OK;
}
