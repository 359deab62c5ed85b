/* Row interchanges. */
#include "swaps.h"

#include "entries.h"
#include "lanes.h"
#include "packs.h"

enum { SWAPPED_ABREAST = 4, ASIDE_BYTES = 1 << 17 };

#define KERNELS "dense/swaps.inc"
#include "each_type.h"

static void swap_as_one_order(view a, swaps s, bool backward) {
    uint16_t order[ASIDE_BYTES / sizeof(float)];
    for (int64_t i = 0; i < a.rows; i++)
        order[i] = (uint16_t)i;
    for (int64_t n = 0; n < span_length(s.steps); n++) {
        int64_t k = backward ? s.steps.end - 1 - n : s.steps.begin + n;
        uint16_t *here = &order[k - s.origin], *there = &order[s.with[k] - s.origin], kept = *here;
        *here = *there, *there = kept;
    }
    FOR_TYPE(a.type, reorder)(a, order);
}

/* Moving an entry takes about a quarter of the time of a swap. */
void make_swaps(view a, swaps s, bool backward) {
    enum { MANY = 24 };
    if (!s.with || a.cols == 0)
        return;
    if (4 * span_length(s.steps) > a.rows && smaller(a.rows, a.cols) >= MANY &&
        a.rows * (int64_t)type_size(a.type) <= ASIDE_BYTES)
        swap_as_one_order(a, s, backward);
    else
        FOR_TYPE(a.type, make_swaps)(a, s, backward);
}

static void swap_in_columns(const void *job, span columns, tally *found) {
    (void)found;
    const dense_job *j = job;
    make_swaps(view_columns(j->b, columns), j->swaps, j->backward);
}

axeb_status cpu_swap_rows(queue *q, view a, swaps s, bool backward) {
    if (s.with && span_length(s.steps) > 0 && a.cols > 0)
        submit(q, (dense_job){swap_in_columns, a.cols, 1, 4 * a.cols * span_length(s.steps), .b = a,
                              .swaps = s, .backward = backward});
    return AXEB_OK;
}
