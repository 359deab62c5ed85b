#include "hubs.h"

#include <stdlib.h>
#include <string.h>

static int compare_tiles(const void *a, const void *b) {
    return ((const hub *)a)->tile - ((const hub *)b)->tile;
}

static int compare_places(const void *a, const void *b) {
    return ((const hub *)a)->place - ((const hub *)b)->place;
}

axeb_status hubs_find(queue *q, const csr *a, const triangle *t, arena *host, arena *kept,
                      hubs *h) {
    h->count = t->hub_count;
    if (h->count == 0)
        return AXEB_OK;
    hub *list = NULL;
    size_t bytes = (size_t)h->count * sizeof *list;
    TRY(TAKE(kept, list, h->count));
    TRY(TAKE(host, h->by_tile, h->count));
    TRY(TAKE(host, h->by_level, h->count));
    TRY(launch_list_hubs(q, a, t, list));
    TRY(gpu_copy(q, h->by_tile, list, bytes));
    memcpy(h->by_level, h->by_tile, bytes);
    qsort(h->by_tile, (size_t)h->count, sizeof *list, compare_tiles);
    qsort(h->by_level, (size_t)h->count, sizeof *list, compare_places);

    int64_t entries = 0;
    for (int64_t k = 0; k < h->count; k++)
        entries += span_length(h->by_tile[k].distant);
    TRY(arena_take(kept, &h->entries, entries, far_entry_size(type_size(a->type))));
    return arena_take(kept, &h->input, a->rows, type_size(a->type));
}

static size_t packed_bytes_of(const hub *h, axeb_type type) {
    return (size_t)span_length(h->distant) * far_entry_size(type_size(type));
}

axeb_status hubs_load(queue *q, const csr *a, const void *values, const triangle *t,
                      const hubs *h) {
    char *entries = h->entries;
    for (int64_t k = 0; k < h->count; k++) {
        TRY(launch_pack_hub(q, a, values, t, &h->by_tile[k], entries));
        entries += packed_bytes_of(&h->by_tile[k], a->type);
    }
    return AXEB_OK;
}

axeb_status sweep_around_hubs(queue *q, axeb_type type, const triangle *t, const hubs *h, sweep s) {
    const char *entries = h->entries;
    if (h->count > 0) {
        TRY(gpu_gather(q, type, t->schedule.rows, NULL, 1, s.input, h->input));
        s.input = h->input;
    }
    for (int64_t k = 0; k < h->count; k++) {
        const hub *next = &h->by_tile[k];
        TRY(launch_sweep(q, type, t, &s, next->tile));
        TRY(launch_subtract_hub(q, type, next, entries, &s, h->input));
        s.first_tile = next->tile, entries += packed_bytes_of(next, type);
    }
    return launch_sweep(q, type, t, &s, t->schedule.tiles);
}

/* Each hub goes down the long columns of all the others, so many are sooner done side by side. */
axeb_status eliminate_around_hubs(queue *q, const elimination *e, const hubs *h, arena *scratch) {
    enum { MOST_IN_TURN = 32 };
    sorted_entries by_column = {0};
    int64_t done = 0, in_turn = h->count <= MOST_IN_TURN ? h->count : 0;
    if (in_turn > 0)
        TRY(sort_entries(q, e->a, NULL, true, scratch, &by_column));
    for (int64_t k = 0; k < in_turn; k++) {
        const hub *next = &h->by_level[k];
        TRY(launch_eliminate(q, e, (span){done, next->place}));
        TRY(launch_eliminate_hub(q, e, next, by_column));
        done = next->place + 1;
    }
    return launch_eliminate(q, e, (span){done, e->a->rows});
}
