#include "schedule.h"

#include "primitives.h"

static axeb_status find_levels(queue *q, const csr *a, bool upper, arena *scratch, schedule *s) {
    int64_t quanta = divide_up(a->rows, CHUNK_QUANTUM);
    int32_t chunk_rows = (int32_t)divide_up(quanta, MOST_CHUNKS) * CHUNK_QUANTUM;
    size_t bytes = offsetof(level_survey, chunks) +
                   (size_t)divide_up(a->rows, chunk_rows) * sizeof(level_range);
    level_survey *survey = NULL, found;
    TRY(TAKE(scratch, survey, 1));
    TRY(TAKE(scratch, s->level, a->rows));
    TRY(gpu_fill_ones(q, survey, bytes));
    TRY(gpu_fill_ones(q, s->level, (size_t)a->rows * sizeof *s->level));

    TRY(launch_find_levels(q, a, upper, s->level, chunk_rows, survey));
    if (!upper)
        TRY(launch_check_upper(q, a, s->level, survey));
    TRY(gpu_copy(q, &found, survey, bytes));
    s->serves_upper_too = !upper && found.misfits_upper != 0;
    choose_tiles(gpu_of(q), a, upper, &found, chunk_rows, s);
    return AXEB_OK;
}

axeb_status gpu_count_levels(queue *q, const csr *a, int32_t *host_levels) {
    arena scratch = {.heap = q->memory};
    schedule s = {.rows = a->rows};
    axeb_status status = a->rows > 0 ? find_levels(q, a, false, &scratch, &s) : AXEB_OK;
    arena_clear(&scratch);
    *host_levels = s.depth;
    return status;
}

/* By level and then, stably, by tile. Until they are filled, s->order and s->slot hold keys. */
static axeb_status sort_rows(queue *q, bool upper, arena *scratch, schedule *s) {
    uint32_t *keys = (uint32_t *)s->slot, *sorted_keys = NULL;
    TRY(TAKE(scratch, sorted_keys, s->rows));
    TRY(launch_number_rows(q, s, upper, s->order));
    TRY(sort_rows_by_key(q, s->rows, (uint32_t)s->depth, (const uint32_t *)s->level, s->order,
                         sorted_keys, s->by_level));
    if (s->tiles == 1)
        return gpu_copy(q, s->order, s->by_level, (size_t)s->rows * sizeof *s->order);
    TRY(launch_key_tiles(q, s, keys));
    return sort_rows_by_key(q, s->rows, (uint32_t)s->tiles, keys, s->by_level, sorted_keys,
                            s->order);
}

static axeb_status find_groups(queue *q, arena *scratch, schedule *s) {
    bool *flags = NULL;
    TRY(TAKE(scratch, flags, (int64_t)s->rows + 1));
    TRY(TAKE(scratch, s->group_start, s->most_groups + 2));
    s->boundaries = s->group_start + s->most_groups + 1;
    TRY(launch_flag_groups(q, s, flags));
    return list_flagged(q, (int64_t)s->rows + 1, flags, s->group_start, s->boundaries);
}

axeb_status schedule_triangle(queue *q, const csr *a, bool upper, arena *kept, arena *scratch,
                              schedule *s) {
    *s = (schedule){.rows = a->rows};
    TRY(TAKE(kept, s->order, a->rows));
    TRY(TAKE(kept, s->slot, a->rows));
    TRY(TAKE(upper ? scratch : kept, s->by_level, a->rows));
    TRY(find_levels(q, a, upper, scratch, s));
    TRY(sort_rows(q, upper, scratch, s));
    return find_groups(q, scratch, s);
}
