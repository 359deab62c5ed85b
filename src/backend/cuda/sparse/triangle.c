#include "triangle.h"

/* Teams of two warps double the rows in flight, if the registers allow it, but on narrow levels the
 * second warp is idle and only slows the barriers. */
static int32_t choose_team_shift(const csr *a, const extent *total) {
    return a->type != AXEB_COMPLEX_DOUBLE && 4 * total->teams[0] > 5 * total->groups;
}

static axeb_status plan(queue *q, const csr *a, arena *kept, arena *scratch, triangle *t) {
    int64_t groups = t->schedule.most_groups;
    demand *demands = NULL;
    extent *extents = NULL, total;
    TRY(TAKE(kept, t->reach, a->rows));
    TRY(TAKE(scratch, demands, a->rows));
    TRY(TAKE(scratch, extents, groups + 1));
    TRY(launch_find_demands(q, a, t, demands));
    TRY(launch_measure_groups(q, t, demands, extents));
    TRY(sum_extents(q, groups + 1, extents));
    TRY(gpu_copy(q, &total, extents + groups, sizeof total));

    t->team_shift = choose_team_shift(a, &total);
    t->slice_count = total.teams[t->team_shift] << t->team_shift;
    t->near_count = total.near, t->far_count = total.far, t->hub_count = total.hubs;
    if ((t->slice_count | t->near_count | t->far_count) > UINT32_MAX - LOOKAHEAD)
        return FAIL(q->message, AXEB_OUT_OF_MEMORY,
                    "a triangle has over 2^32 entries, which is too many for one GPU");
    TRY(TAKE(kept, t->slices, t->slice_count + LOOKAHEAD));
    TRY(TAKE(kept, t->tile_slice, t->schedule.tiles + 1));
    TRY(TAKE(kept, t->near_sources, t->near_count + LOOKAHEAD));
    return launch_cut_slices(q, t, demands, extents);
}

axeb_status triangle_plan(queue *q, const csr *a, arena *kept, triangle *t) {
    arena scratch = {.heap = q->memory};
    axeb_status status = plan(q, a, kept, &scratch, t);
    arena_clear(&scratch);
    return status;
}

axeb_status triangle_load(queue *q, const csr *a, const void *values, bool narrow, arena *kept,
                          triangle *t) {
    size_t size = type_size(a->type), stored = narrow ? size / 2 : size;
    if (t->narrow != narrow) {
        arena_drop(kept, t->near_values);
        t->near_values = NULL;
    }
    t->narrow = narrow;
    /* The far entries follow in the same block. */
    size_t near_size = NEAR_ENTRIES * stored;
    if (!t->near_values)
        TRY(arena_take(kept, &t->near_values,
                       (t->near_count + LOOKAHEAD) * (int64_t)near_size +
                           t->far_count * (int64_t)far_entry_size(stored),
                       1));
    t->far_entries = (char *)t->near_values + (size_t)t->near_count * near_size;
    if (!t->inverses && !t->unit)
        TRY(arena_take(kept, &t->inverses, a->rows, size));
    return launch_pack(q, a, values, t);
}
