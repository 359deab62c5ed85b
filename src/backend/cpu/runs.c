#include "runs.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_RUN = UINT8_MAX / LANES * LANES, SAMPLES = 61, SAMPLE_ROWS = 512 };

/* LANES rows of a triangle are summed at once, so only their links may lead to each other. */
static bool reaches_past_the_lanes(const tiling *t, int32_t row, span entries) {
    if (t->part == WHOLE || span_length(entries) == 0)
        return true;
    return abs(t->a->columns[nth_entry(t->part, entries, span_length(entries) - 1)] - row) >= LANES;
}

/* Of consecutive rows that are equally long. */
static bool have_equal_values(const csr *a, span model, int rows) {
    size_t size = type_size(a->type), bytes = (size_t)span_length(model) * size;
    const char *values = (const char *)a->values + (size_t)model.begin * size;
    return memcmp(values, values + bytes, (size_t)(rows - 1) * bytes) == 0;
}

run find_run(const tiling *t, span places) {
    const csr a = *t->a;
    int32_t first = row_at(t, places.begin), way = way_of(t->part);
    span model = without_link(&a, t->part, first);
    int rows = 0, most = (int)smaller(span_length(places), LONGEST_RUN), first_link = LONGEST_RUN;
    if (!reaches_past_the_lanes(t, first, model))
        return (run){0};
    for (; rows < most; rows++) {
        int32_t row = row_at(t, places.begin + rows);
        if (row - first != way * rows ||
            !is_shifted(&a, without_link(&a, t->part, row), model, row - first))
            break;
        if (first_link > rows && has_link(&a, t->part, row))
            first_link = rows;
    }
    rows -= rows % LANES;
    if (t->part != WHOLE)
        return (run){rows, first_link < rows ? LINKED : ADJACENT};
    return (run){rows, rows > 0 && have_equal_values(&a, model, rows) ? UNIFORM : ADJACENT};
}

/* A single row takes about twice as long as one in a sorted slice, and one in a run half. */
bool is_mostly_runs(const csr *a, part which) {
    tiling t = tiling_plain(a, which, LARGEST_BLOCK);
    int64_t in_runs = 0, single = 0;
    for (int k = 0, samples = (int)smaller(SAMPLES, divide_up(a->rows, SAMPLE_ROWS)); k < samples;
         k++) {
        span places = team_span(a->rows, k, samples);
        for (places.end = smaller(places.end, places.begin + SAMPLE_ROWS);
             places.begin < places.end;) {
            int rows = find_run(&t, places).rows, taken = rows > 0 ? rows : 1;
            int64_t work = 1 + span_length(entries_of(a, which, row_at(&t, places.begin)));
            *(rows > 0 ? &in_runs : &single) += taken * work;
            places.begin += taken;
        }
    }
    return in_runs > 2 * single;
}
