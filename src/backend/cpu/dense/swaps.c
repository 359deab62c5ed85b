/* Row interchanges. */
#include "swaps.h"

#include "entries.h"
#include "lanes.h"
#include "packs.h"

enum { SWAPPED_ABREAST = 4 };

#define KERNELS "dense/swaps.inc"
#include "each_type.h"

void make_swaps(view a, swaps s, bool backward) {
    if (s.with)
        FOR_TYPE(a.type, make_swaps)(a, s, backward);
}

static void swap_in_columns(const void *job, span columns, tally *found) {
    (void)found;
    const dense_job *j = job;
    make_swaps(view_columns(j->b, columns), j->swaps, j->backward);
}

axeb_status cpu_swap_rows(queue *q, view a, swaps s, bool backward) {
    if (s.with && span_length(s.steps) > 0)
        submit(q, (dense_job){swap_in_columns, a.cols, 1, 4 * a.cols * span_length(s.steps), .b = a,
                              .swaps = s, .backward = backward});
    return AXEB_OK;
}
