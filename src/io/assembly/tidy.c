/* Sorting the rows of the sparse form, and summing their duplicates. */
#include "rows.h"

enum { SHORT_ROW = 96, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

/* An entry's place is the number of those that precede it. Counting them takes vector operations
 * and no branch that depends on the data. The padding makes whole vectors. */
static void sort_by_rank(int width, entries row, int count, entries spare) {
    enum { GROUP = 8 };
    int32_t columns[SHORT_ROW];
    uint8_t taken[SHORT_ROW] = {0};
    memcpy(columns, row.columns, (size_t)count * sizeof *columns);
    for (int k = count; k % GROUP != 0; k++)
        columns[k] = INT32_MAX;
    copy_entries(width, row, count, spare);
    for (int first = 0; first < count; first += GROUP) {
        int32_t lower[GROUP] = {0};
        for (int other = 0; other < count; other++)
            for (int k = 0; k < GROUP; k++)
                lower[k] += columns[other] < columns[first + k];
        for (int k = 0; k < GROUP && first + k < count; k++)
            move_entry(width, spare, first + k, row, lower[k] + taken[lower[k]]++);
    }
}

static void sort_by_digits(const axeb_data *d, entries row, int64_t count, entries spare) {
    entries from = row, to = spare;
    for (int shift = 0; (d->cols - 1) >> shift > 0; shift += DIGIT_BITS) {
        int64_t places[DIGITS + 1] = {0};
        for (int64_t k = 0; k < count; k++)
            places[(from.columns[k] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (int64_t k = 0; k < count; k++)
            move_entry(d->width, from, k, to, places[(from.columns[k] >> shift) % DIGITS]++);
        entries sorted = to;
        to = from, from = sorted;
    }
    if (from.columns != row.columns)
        copy_entries(d->width, from, count, row);
}

static bool is_tidy(const axeb_data *d, int64_t i) {
    int faults = 0;
    for (int64_t k = d->offsets[i] + 1; k < d->offsets[i + 1]; k++)
        faults |= d->columns[k] <= d->columns[k - 1];
    return !faults;
}

typedef struct tidying {
    axeb_data *data;
    int parts;
    spares spare; /* for each part's longest untidy row */
    bool has_duplicates[MOST_PARTS];
} tidying;

static void measure_part(void *job, int part) {
    tidying *t = job;
    const axeb_data *d = t->data;
    span rows = share_of_runs(d->offsets, d->rows, t->parts, part);
    int64_t longest = 0;
    for (int64_t i = rows.begin; i < rows.end; i++)
        if (d->offsets[i + 1] - d->offsets[i] > longest && !is_tidy(d, i))
            longest = d->offsets[i + 1] - d->offsets[i];
    t->spare.needs[part] = longest;
}

static void sort_part(void *job, int part) {
    tidying *t = job;
    axeb_data *d = t->data;
    span rows = share_of_runs(d->offsets, d->rows, t->parts, part);
    bool has_duplicates = false;
    for (int64_t i = rows.begin; i < rows.end && t->spare.needs[part] > 0; i++) {
        if (is_tidy(d, i))
            continue;
        entries row = entries_at(d, d->offsets[i]);
        int64_t count = d->offsets[i + 1] - d->offsets[i];
        if (count <= SHORT_ROW)
            sort_by_rank(d->width, row, (int)count, t->spare.of[part]);
        else
            sort_by_digits(d, row, count, t->spare.of[part]);
        has_duplicates = has_duplicates || !is_tidy(d, i);
    }
    t->has_duplicates[part] = has_duplicates;
}

/* Moves the sorted entries [start, end) down to `to`, summing duplicates. Returns the new end. */
static int64_t merge_entries(axeb_data *d, int64_t start, int64_t end, int64_t to) {
    for (int64_t k = start; k < end; to++) {
        int32_t column = d->columns[k];
        scalar sum = value_at(d->width, d->values, k);
        for (k++; k < end && d->columns[k] == column; k++) {
            scalar term = value_at(d->width, d->values, k);
            sum = (scalar){sum.re + term.re, sum.im + term.im};
        }
        d->columns[to] = column;
        value_set(d->width, d->values, to, sum);
    }
    return to;
}

static void merge_rows(axeb_data *d) {
    for (int64_t i = 0, start = 0; i < d->rows; i++) {
        int64_t end = d->offsets[i + 1];
        d->offsets[i + 1] = merge_entries(d, start, end, d->offsets[i]);
        start = end;
    }
}

axeb_status tidy_rows(axeb_data *d) {
    tidying t = {.data = d, .parts = crew_size(d->cpu, d->offsets[d->rows])};
    crew_run(d->cpu, t.parts, measure_part, &t);
    TRY(spares_take(d, &t.spare, t.parts));
    crew_run(d->cpu, t.parts, sort_part, &t);
    spares_drop(d, &t.spare);
    if (memchr(t.has_duplicates, true, (size_t)t.parts))
        merge_rows(d);
    return AXEB_OK;
}
