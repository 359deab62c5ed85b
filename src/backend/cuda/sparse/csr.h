/* The steps that check, sort and renumber CSR matrices. */
#ifndef AXEB_CSR_H
#define AXEB_CSR_H

#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FOUND_BAD_OFFSET,
    FOUND_BAD_COLUMN,
    FOUND_UNSORTED,
    FOUND_GAP,
    FOUND_LONG_ROW,
    PATTERN_FAULTS
};

/* Converts the caller's indices. Reports bad offsets and columns. */
axeb_status launch_convert_pattern(queue *q, const axeb_csr *source, numbering columns,
                                   const csr *a);

/* Sets a->lower, unless a bad offset was found. Reports unsorted rows, gaps and long rows. */
axeb_status launch_survey_rows(queue *q, const csr *a);

/* keys[p] = row * cols + column, and entries[p] = p. The key is that of the entry's place once rows
 * and columns have gone to their `position`, if there is one, and the matrix has been transposed.
 */
axeb_status launch_key_entries(queue *q, const csr *a, const int32_t *position, bool transposes,
                               uint64_t *keys, int64_t *entries);

typedef struct sorted_entries {
    uint64_t *keys;
    int64_t *entries;
} sorted_entries;

/* By those keys, in arrays from `scratch`. */
axeb_status sort_entries(queue *q, const csr *a, const int32_t *position, bool transposes,
                         arena *scratch, sorted_entries *sorted);

/* Flags the first of each run of equal keys, and position `count`. */
axeb_status launch_flag_runs(queue *q, int64_t count, const uint64_t *keys, bool *flags);

/* Rewrites a's pattern with one entry for each run. a->nnz is the number of runs. */
axeb_status launch_merge_pattern(queue *q, const csr *a, const uint64_t *keys, const int64_t *runs);

/* position[order[k]] = k, and lengths[k] = the length of row order[k], with a zero after them. */
axeb_status launch_measure_rows(queue *q, const csr *a, const int32_t *order, int32_t *position,
                                int64_t *lengths);

/* Fills the columns and values of `to`, which has its offsets. Entries keep their order. */
axeb_status launch_renumber(queue *q, const csr *a, const int32_t *order, const int32_t *position,
                            const csr *to);

/* A product takes its rows in runs of so many, each with a warp. */
int32_t rows_in_a_run(queue *q, const csr *a);

/* Flags the runs of a's rows, in that order, that meet no ghost and have no long row, and in a
 * second array the others. */
axeb_status launch_flag_interior(queue *q, const csr *a, const int32_t *order, bool *interior,
                                 bool *rim);

typedef struct runs {
    const int64_t *which; /* NULL for 0, 1, ... */
    int64_t count;
} runs;

axeb_status launch_product_step(queue *q, const csr *a, runs part, const void *x, void *y,
                                const step *s);

#ifdef __cplusplus
}
#endif

#endif
