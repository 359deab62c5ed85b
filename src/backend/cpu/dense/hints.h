/* What a loop of sums asks the cache for meanwhile, since asking for much at once would stall it.
 */
#ifndef AXEB_CPU_HINTS_H
#define AXEB_CPU_HINTS_H

#include "leaves.h"

/* With every few terms: what lies the next of these offsets, in bytes, into two columns. */
typedef struct hints {
    const char *first, *second;
    const int64_t *offsets;
} hints;

/* Those columns of two matrices, or their last ones. */
static inline hints hints_for(view a, int64_t j, view b, int64_t k, const int64_t *offsets) {
    return (hints){view_column(a, smaller(j, a.cols - 1)).values,
                   view_column(b, smaller(k, b.cols - 1)).values, offsets};
}

/* The offsets of what swaps and a solve want of each column. Zeros follow, for one more tile. */
typedef struct wish_list {
    int64_t count;
    int64_t offsets[2 * MOST_TERMS];
} wish_list;

static inline void list_wishes(wish_list *w, axeb_type type, int64_t order, swaps s) {
    const int64_t size = (int64_t)type_size(type);
    int64_t count = 0;
    for (int64_t offset = 0; offset < order * size; offset += CACHE_LINE)
        w->offsets[count++] = offset;
    for (int64_t k = s.steps.begin; s.with && k < s.steps.end; k++)
        w->offsets[count++] = (s.with[k] - s.origin) * size;
    w->count = count;
    for (int64_t k = 0; k < 2 * order / TERMS_FOR_A_HINT; k++)
        w->offsets[count++] = 0;
}

#endif
