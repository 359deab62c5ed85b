/* A counting sort in two levels, as one would miss the cache twice for each entry. The entries are
 * first dealt into bands of rows, and each band is then sorted within the cache. Columns and values
 * are dealt in turn, so that less memory is needed at once. */
#include "rows.h"

enum { MOST_SHIFT = 16, CACHE_LINE = 64, CURSORS_APART = 8, AHEAD = 16 };

typedef struct scattering {
    axeb_data *data;
    const entry_list *list;
    bool mirrors;
    int parts;
    int shift; /* row i is in band i >> shift */
    int64_t bands;
    int64_t *starts;  /* of the bands, and the end of the last */
    int64_t *cursors; /* where each part of the list puts its next entry of each band */
    uint16_t *places; /* each entry's row within its band */
    spares spare;
} scattering;

static int64_t *cursors_of(const scattering *s, int part) {
    return s->cursors + part * (s->bands + CURSORS_APART);
}

/* What piece n has of a part of the list. */
static inline list_piece own_entries(const scattering *s, int part, int n) {
    return list_slice(s->data, s->list, n, crew_share(list_count(s->list), s->parts, part));
}

static bool has_mirror(const scattering *s, const list_piece *p, int64_t k) {
    return s->mirrors && p->rows[k] != p->cols[k];
}

static void count_bands(void *job, int part) {
    const scattering s = *(scattering *)job;
    int64_t *counts = cursors_of(&s, part);
    memset(counts, 0, (size_t)s.bands * sizeof *counts);
    for (int n = 0; n <= s.list->last; n++) {
        const list_piece p = own_entries(&s, part, n);
        for (int64_t k = 0; k < p.count; k++) {
            counts[p.rows[k] >> s.shift]++;
            if (has_mirror(&s, &p, k))
                counts[p.cols[k] >> s.shift]++;
        }
    }
}

static void turn_counts_into_cursors(const scattering *s) {
    int64_t next = 0;
    for (int64_t band = 0; band < s->bands; band++) {
        s->starts[band] = next;
        for (int part = 0; part < s->parts; part++) {
            int64_t *cursor = cursors_of(s, part) + band, count = *cursor;
            *cursor = next, next += count;
        }
    }
    s->starts[s->bands] = next;
}

/* There are more bands than the processor can follow by itself. */
static void fetch_next_line(const void *at) {
    __builtin_prefetch((const char *)at + CACHE_LINE, 1);
}

static void deal_position(const scattering *s, int64_t *cursors, int32_t row, int32_t col) {
    int64_t to = cursors[row >> s->shift]++;
    s->places[to] = (uint16_t)(row & ((1 << s->shift) - 1));
    s->data->columns[to] = col;
    fetch_next_line(s->places + to), fetch_next_line(s->data->columns + to);
}

static void deal_positions(void *job, int part) {
    const scattering s = *(scattering *)job;
    int64_t *cursors = cursors_of(&s, part);
    for (int n = 0; n <= s.list->last; n++) {
        const list_piece p = own_entries(&s, part, n);
        for (int64_t k = 0; k < p.count; k++) {
            deal_position(&s, cursors, p.rows[k], p.cols[k]);
            if (has_mirror(&s, &p, k))
                deal_position(&s, cursors, p.cols[k], p.rows[k]);
        }
    }
}

static void deal_value(const scattering *s, int64_t *cursors, int32_t row, scalar value) {
    double *to = s->data->values + cursors[row >> s->shift]++ * s->data->width;
    value_set(s->data->width, to, 0, value);
    fetch_next_line(to);
}

static void deal_values(void *job, int part) {
    const scattering s = *(scattering *)job;
    const axeb_data *d = s.data;
    int64_t *cursors = cursors_of(&s, part);
    for (int n = 0; n <= s.list->last; n++) {
        const list_piece p = own_entries(&s, part, n);
        for (int64_t k = 0; k < p.count; k++) {
            scalar value = value_at(d->width, p.values, k);
            deal_value(&s, cursors, p.rows[k], value);
            if (has_mirror(&s, &p, k))
                deal_value(&s, cursors, p.cols[k], value_mirrored(d->format.symmetry, value));
        }
    }
}

/* Each part's cursor has stopped where the next part's began. */
static void rewind_cursors(const scattering *s) {
    size_t bytes = (size_t)s->bands * sizeof *s->cursors;
    for (int part = s->parts - 1; part >= 0; part--)
        memcpy(cursors_of(s, part), part > 0 ? cursors_of(s, part - 1) : s->starts, bytes);
}

/* ends[i] is first the length of the band's row i, then its start, and then moves along the row to
 * finish at its end. */
static void sort_band(const scattering *s, int64_t band, entries spare) {
    const axeb_data *d = s->data;
    span rows = nth_span(band, (int64_t)1 << s->shift, d->rows);
    int64_t start = s->starts[band], count = s->starts[band + 1] - start;
    int64_t *ends = d->offsets + rows.begin + 1;
    const uint16_t *places = s->places + start;
    memset(ends, 0, (size_t)span_length(rows) * sizeof *ends);
    for (int64_t k = 0; k < count; k++)
        ends[places[k]]++;
    for (int64_t i = 0, next = start; i < span_length(rows); i++) {
        int64_t length = ends[i];
        ends[i] = next, next += length;
    }
    const int width = d->width;
    const entries all = entries_at(d, 0);
    copy_entries(width, entries_at(d, start), count, spare);
    for (int64_t k = 0; k < count; k++) {
        int64_t soon = ends[places[smaller(k + AHEAD, count - 1)]];
        __builtin_prefetch(all.columns + soon, 1), __builtin_prefetch(all.values + soon * width, 1);
        move_entry(width, spare, k, all, ends[places[k]]++);
    }
}

static void sort_bands(void *job, int part) {
    const scattering *s = job;
    span own = share_of_runs(s->starts, s->bands, s->parts, part);
    for (int64_t band = own.begin; band < own.end; band++)
        sort_band(s, band, s->spare.of[part]);
}

/* Dealing slows down beyond a few dozen bands, and sorting once a band outgrows the cache. */
static int64_t entries_for_a_band(int64_t count, int parts) {
    enum { FEW_BANDS = 32, BANDS_PER_PART = 4, LEAST = 1 << 15, MOST = 1 << 19 };
    return smaller(larger(count / larger(FEW_BANDS, (int64_t)BANDS_PER_PART * parts), LEAST), MOST);
}

static axeb_status plan_bands(scattering *s) {
    axeb_data *d = s->data;
    int64_t count = list_count(s->list) * (s->mirrors ? 2 : 1);
    int64_t in_band = entries_for_a_band(count, s->parts);
    while (s->shift < MOST_SHIFT && count <= (in_band * d->rows) >> (s->shift + 1))
        s->shift++;
    s->bands = divide_up(d->rows, (int64_t)1 << s->shift);
    TRY(TAKE(&d->arena, s->starts, s->bands + 1));
    TRY(TAKE(&d->arena, s->cursors, s->parts * (s->bands + CURSORS_APART)));
    crew_run(d->cpu, s->parts, count_bands, s);
    turn_counts_into_cursors(s);
    for (int part = 0; part < s->parts; part++) {
        span own = share_of_runs(s->starts, s->bands, s->parts, part);
        for (int64_t band = own.begin; band < own.end; band++)
            s->spare.needs[part] =
                larger(s->spare.needs[part], s->starts[band + 1] - s->starts[band]);
    }
    return AXEB_OK;
}

static axeb_status deal_into_bands(scattering *s) {
    axeb_data *d = s->data;
    int64_t nnz = s->starts[s->bands];
    TRY(data_check_sparse_room(d, nnz, 1));
    TRY(TAKE(&d->arena, s->places, nnz));
    TRY(TAKE(&d->arena, d->columns, nnz));
    crew_run(d->cpu, s->parts, deal_positions, s);
    for (int n = 0; n <= s->list->last && !s->mirrors; n++)
        arena_drop(&d->arena, s->list->pieces[n].cols);
    TRY(arena_take(&d->arena, &d->values, nnz, data_value_size(d)));
    rewind_cursors(s);
    crew_run(d->cpu, s->parts, deal_values, s);
    for (const list_piece *p = s->list->pieces; p <= s->list->pieces + s->list->last; p++) {
        arena_drop(&d->arena, p->rows);
        arena_drop(&d->arena, s->mirrors ? p->cols : NULL);
        arena_drop(&d->arena, p->values);
    }
    arena_drop(&d->arena, s->cursors);
    return AXEB_OK;
}

axeb_status scatter_list(axeb_data *d, const entry_list *list, bool mirrors) {
    scattering s = {d, list, mirrors, .parts = crew_size(d->cpu, list_count(list))};
    TRY(plan_bands(&s));
    TRY(deal_into_bands(&s));
    TRY(spares_take(d, &s.spare, s.parts));
    TRY(TAKE(&d->arena, d->offsets, d->rows + 1));
    d->offsets[0] = 0;
    crew_run(d->cpu, s.parts, sort_bands, &s);
    spares_drop(d, &s.spare);
    arena_drop(&d->arena, s.places);
    arena_drop(&d->arena, s.starts);
    return AXEB_OK;
}
