/* Hubs: rows of a triangle that are so long that all else would wait for their one warp.
 *
 * An elimination or a solve stops before each hub, and the whole GPU takes it. In a solve, that is
 * its distant entries, which lie outside its tile; its slice has only the others.
 */
#ifndef AXEB_HUBS_H
#define AXEB_HUBS_H

#include "csr.h"
#include "triangle.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hub {
    int32_t row, slot;
    int32_t place; /* in the order of levels */
    int32_t tile;  /* counted as they run */
    span all, distant;
} hub;

typedef struct hubs {
    int64_t count;
    hub *by_tile, *by_level; /* in host memory */
    void *entries;           /* the distant ones as far entries, hub after hub, by tile */
    void *input;             /* a copy of a sweep's, which loses their terms */
} hubs;

/* Follows triangle_plan(), while the schedule is whole. */
axeb_status hubs_find(queue *q, const csr *a, const triangle *t, arena *host, arena *kept, hubs *h);

/* Reports value faults. */
axeb_status hubs_load(queue *q, const csr *a, const void *values, const triangle *t, const hubs *h);

axeb_status sweep_around_hubs(queue *q, axeb_type type, const triangle *t, const hubs *h, sweep s);

/* `h` are those of the lower triangle. */
axeb_status eliminate_around_hubs(queue *q, const elimination *e, const hubs *h, arena *scratch);

/* ---- Launchers ---- */

/* In any order. */
axeb_status launch_list_hubs(queue *q, const csr *a, const triangle *t, hub *list);

axeb_status launch_pack_hub(queue *q, const csr *a, const void *values, const triangle *t,
                            const hub *h, void *entries);
axeb_status launch_subtract_hub(queue *q, axeb_type type, const hub *h, const void *entries,
                                const sweep *s, void *input);

/* Every row above it that it needs has been eliminated. */
axeb_status launch_eliminate_hub(queue *q, const elimination *e, const hub *h,
                                 sorted_entries by_column);

#ifdef __cplusplus
}
#endif

#endif
