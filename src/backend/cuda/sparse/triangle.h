/* A triangle packed for the solve in sweep.cu.
 *
 * Each group of its schedule is cut into slices of one warp's work, which are stored in the order
 * they run. A row has 1 to 32 lanes, which share its entries. An entry is near if its result is so
 * recent that it is still in the block's ring in shared memory, and far if it comes through L2.
 */
#ifndef AXEB_TRIANGLE_H
#define AXEB_TRIANGLE_H

#include "schedule.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NEAR_ENTRIES = 4,   /* of each lane */
    FAR_ENTRIES = 5,    /* of each lane at most, unless its row has the whole warp */
    NO_SOURCE = -1,     /* of a far entry that is padding */
    RING_BYTES = 32768, /* of results, which follow a zero that padding reads */
    TEAMS = 16,         /* of a block: it has that many barriers */
    LOOKAHEAD = 2048,   /* unused elements at the end of an array, for prefetches to land on */
    WIDEST_STAGE = 8    /* in teams; two stages meet at a barrier */
};

/* A stage is a run of slices of one group that are solved at once. A barrier lies between it and
 * the next: the low four bits are its number, and the high four count the teams that meet there,
 * less one. */
typedef uint8_t baton;

typedef struct __attribute__((aligned(16))) slice {
    int32_t first_slot;
    uint32_t near; /* the first lane's entries */
    uint32_t far;  /* entry k of lane l is at far + k * lanes + l, up to the next slice's `far` */
    uint32_t lanes : 8;            /* zero if the slice only fills up a team */
    uint32_t shift : 8;            /* a row has 2^shift lanes */
    uint32_t takes : 8, hands : 8; /* batons */
} slice;

/* Places in the ring, in bytes. */
typedef struct __attribute__((aligned(8))) near_sources {
    uint16_t of[NEAR_ENTRIES];
} near_sources;

typedef struct triangle {
    schedule schedule;
    bool upper, unit;
    int32_t team_shift; /* a team is 2^team_shift warps */
    int64_t slice_count, near_count, far_count, hub_count;
    slice *slices;        /* and empty ones for a round more, which the last round loads */
    uint32_t *tile_slice; /* the first slice of each tile as they run, and then slice_count */
    uint16_t *reach;      /* for each slot, how many slots back its near entries go */
    near_sources *near_sources;

    bool narrow;
    void *near_values, *far_entries; /* see packed.cuh; values are divided by their row's pivot */
    void *inverses;                  /* of the pivots, by slot; NULL for a unit triangle */
} triangle;

/* The arrays of one solve, each of one element a slot. */
typedef struct sweep {
    const void *input;
    const int32_t *input_at; /* where each slot's input is; NULL for the slot itself */
    void *results;           /* pending at the start */
    void *output;            /* a second home for the results, or NULL */
    const int32_t *output_at;
    void *rearm; /* is left pending for a later sweep, or NULL; may be the input */
    const int32_t *gate;
    int32_t first_tile; /* counted as they run */
} sweep;

/* ILU(0) in place. */
typedef struct elimination {
    const csr *a;
    const struct schedule *schedule;
    adjustment how;
    void *values;
    /* Starts pending. It has an element for each entry, and one more for each row if the pivots
     * are adjusted. */
    void *published;
} elimination;

PORTABLE size_t far_entry_size(size_t value_size) {
    return 2 * value_size;
}

/* Cuts the slices, given schedule, upper and unit. */
axeb_status triangle_plan(queue *q, const csr *a, arena *kept, triangle *t);

/* Fills the slices from values on a's pattern. Reports value faults. */
axeb_status triangle_load(queue *q, const csr *a, const void *values, bool narrow, arena *kept,
                          triangle *t);

/* ---- Launchers ---- */

/* What a row asks of its slice: 2^shift lanes, with this many far entries each. */
typedef struct demand {
    uint32_t far : 28, shift : 3, is_hub : 1;
} demand;

/* What a group takes up, or all the groups before it. */
typedef struct extent {
    int64_t groups, teams[2], near, far, hubs; /* teams of one warp, and of two */
} extent;

/* Sets t->reach too. */
axeb_status launch_find_demands(queue *q, const csr *a, const triangle *t, demand *by_slot);

/* Both have an extent for each of most_groups groups, as they run, and one more. */
axeb_status launch_measure_groups(queue *q, const triangle *t, const demand *demands,
                                  extent *sizes);
axeb_status sum_extents(queue *q, int64_t count, extent *sizes_to_starts);
axeb_status launch_cut_slices(queue *q, const triangle *t, const demand *demands,
                              const extent *starts);

axeb_status launch_pack(queue *q, const csr *a, const void *values, const triangle *t);
axeb_status launch_sweep(queue *q, axeb_type type, const triangle *t, const sweep *s,
                         int32_t end_tile);

/* Of the rows at those places in the order of levels. */
axeb_status launch_eliminate(queue *q, const elimination *e, span places);

#ifdef __cplusplus
}
#endif

#endif
