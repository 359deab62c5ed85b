/* A back end that poses as a GPU, to check the code that calls it. It runs the CPU's kernels
 * as late as it likes, in a seeded random order that honours only the waits that were asked for.
 * New memory is full of NaN, and work on memory that the device could not reach is a fault.
 *
 * Each thread has a device of its own, so no lock here can hide a race from a sanitizer. */
#ifndef AXEB_TEST_CHECKING_H
#define AXEB_TEST_CHECKING_H

#include <stdbool.h>

#include "streams.h"

/* The lanes of dense_backend.h, whose other names would clash with those of the suite. */
enum { CHECKED_LANES = 3 };

/* How the device behaves. */
typedef struct checking_settings {
    int64_t panel_width, strip_width;
    int64_t gram_width;       /* of a QR, whose other strips are a quarter of strip_width */
    int64_t panel_bound_rows; /* the plan is panel_bound at this height or less */
    int64_t narrowing_rows;   /* narrowing pays at this height or more; never if it is 0 */
    int64_t wide_columns;     /* of doubles, for a triangle of floats */
    int64_t memory_bytes;
    int64_t refused_allocation; /* of device or pinned memory, counted from 1 */
    int64_t refused_kernel;     /* likewise */
    char card;                  /* ranks with the same number share a device */
    int busy_cards;             /* are counted after cuda:0, but cannot be opened */

    /* Waits to leave out, as if the caller had forgotten them. */
    bool ignores_follow[CHECKED_LANES][CHECKED_LANES]; /* [later][earlier] */
    bool ignores_marks;
} checking_settings;

/* What it was asked for. */
typedef struct checking_counts {
    int64_t host_waits; /* other than for a mark */
    int64_t mark_waits;
    int64_t follows[CHECKED_LANES][CHECKED_LANES];
    int64_t allocations;
    int64_t kernels;
    int64_t splittings;  /* calls of overlap_splitting() */
    int64_t wide_solves; /* with a triangle of floats, for doubles */
} checking_counts;

AXEB_API extern _Thread_local checking_settings checking;
AXEB_API extern _Thread_local checking_counts checking_counted;

/* Finishes all work, restores the default settings and zeroes the counts. */
AXEB_API void checking_restart(uint64_t seed);

/* Queues a copy between any two memories. A NULL source gives zeros. */
AXEB_API void checking_copy(stream *s, void *to, const void *from, size_t bytes);

#endif
