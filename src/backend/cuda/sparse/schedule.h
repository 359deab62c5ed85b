/* The order in which a triangle's rows are solved.
 *
 * The rows are cut into tiles of consecutive rows, one for each thread block, and each tile is
 * sorted by level. A row's place in that order is its slot, and the rows of one tile and level are
 * a group. A lower triangle runs through the slots forward and an upper one backward.
 */
#ifndef AXEB_SCHEDULE_H
#define AXEB_SCHEDULE_H

#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct schedule {
    int32_t rows, depth; /* the number of levels */
    int32_t tiles, tile_rows;
    int32_t *order, *slot; /* slot to row, and row to slot */
    int32_t *by_level;     /* all rows, sorted by level */
    bool serves_upper_too; /* though made for the lower triangle */

    /* Needed only until the triangles are planned. */
    int32_t *level;       /* of each row */
    int64_t *group_start; /* the first slot of each group, and then `rows` */
    int64_t *boundaries;  /* how many elements that has */
    int64_t most_groups;
} schedule;

/* `kept` owns the arrays that last, and `scratch` the others. */
axeb_status schedule_triangle(queue *q, const csr *a, bool upper, arena *kept, arena *scratch,
                              schedule *s);

/* ---- The choice of tiles ---- */

enum { CHUNK_QUANTUM = 256, MOST_CHUNKS = 2048 };

/* The least and the greatest level in a chunk of rows. The greatest is stored as its complement, so
 * that both are minima. */
typedef struct level_range {
    uint32_t least, not_greatest;
} level_range;

typedef struct level_survey {
    uint32_t misfits_upper; /* zero if an upper entry does not lead to a later level */
    level_range chunks[MOST_CHUNKS];
} level_survey;

/* Sets depth, tiles, tile_rows and most_groups. */
void choose_tiles(const gpu *g, const csr *a, bool upper, const level_survey *survey,
                  int32_t chunk_rows, schedule *s);

/* ---- Launchers ---- */

/* `level` and the survey start as all ones. */
axeb_status launch_find_levels(queue *q, const csr *a, bool upper, int32_t *level,
                               int32_t chunk_rows, level_survey *survey);
axeb_status launch_check_upper(queue *q, const csr *a, const int32_t *level, level_survey *survey);

/* rows[k] = k. An upper triangle's levels are turned around, to fall as it runs. */
axeb_status launch_number_rows(queue *q, const schedule *s, bool upper, int32_t *rows);

/* keys[k] = the tile of row by_level[k]. */
axeb_status launch_key_tiles(queue *q, const schedule *s, uint32_t *keys);

/* Fills s->slot, and flags the first slot of each group and slot `rows`. */
axeb_status launch_flag_groups(queue *q, const schedule *s, bool *flags);

/* link[k] = the slot in `to` of the row in slot k of `from`. */
axeb_status launch_link_slots(queue *q, const schedule *from, const schedule *to, int32_t *link);

#ifdef __cplusplus
}
#endif

#endif
