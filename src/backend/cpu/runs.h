/* Finding runs: consecutive rows with the same pattern, shifted, as a stencil has them. */
#ifndef AXEB_CPU_RUNS_H
#define AXEB_CPU_RUNS_H

#include "slices.h"

typedef struct run {
    int rows; /* a multiple of LANES, which is 0 if there is no run */
    shape shape;
} run;

/* Whether a row has the columns of another, moved by `shift`. */
static inline bool is_shifted(const csr *a, span entries, span model, int32_t shift) {
    bool same = span_length(entries) == span_length(model);
    for (int64_t k = 0; same && k < span_length(model); k++)
        same = a->columns[entries.begin + k] - a->columns[model.begin + k] == shift;
    return same;
}

/* The longest that starts at the first of these places, and stays within them. */
run find_run(const tiling *t, span places);

/* Whether a triangle is better solved in turn, with the rows between its runs taken singly. */
bool is_mostly_runs(const csr *a, part which);

#endif
