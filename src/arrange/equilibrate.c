/* Ruiz's iteration: divide each row and each column by the root of its largest entry. */
#include "sizes.h"

/* Each pass halves the logarithm of the worst imbalance. */
enum { MOST_PASSES = 16, NEAR_ONE = OCTAVE / 2 };

static const int64_t empty = INT64_MIN;

/* Returns whether the line was far from balanced. */
static bool divide_by_root(int64_t *scale, int64_t largest) {
    if (largest == empty)
        return false;
    *scale -= divide_down(largest, 2);
    return largest < -NEAR_ONE || largest > NEAR_ONE;
}

static bool balance_once(const sized *s, int64_t *in_column) {
    const csr *a = s->a;
    bool was_far = false;
    for (int32_t j = 0; j < a->rows; j++)
        in_column[j] = empty;
    for (int32_t i = 0; i < a->rows; i++) {
        int64_t in_row = empty;
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            if (s->sizes[p] == NO_SIZE)
                continue;
            int32_t j = a->columns[p];
            int64_t size = s->sizes[p] + s->rows[i] + s->columns[j];
            in_row = larger(in_row, size), in_column[j] = larger(in_column[j], size);
        }
        was_far |= divide_by_root(&s->rows[i], in_row);
    }
    for (int32_t j = 0; j < a->rows; j++)
        was_far |= divide_by_root(&s->columns[j], in_column[j]);
    return was_far;
}

axeb_status balance_sizes(arena *scratch, const sized *s) {
    int64_t *in_column = NULL;
    TRY(TAKE(scratch, in_column, s->a->rows));
    for (int32_t k = 0; k < s->a->rows; k++)
        s->rows[k] = s->columns[k] = 0;

    /* How far off the first pass finds the lines tells only of the matrix's unit. */
    balance_once(s, in_column);
    for (int pass = 1; pass < MOST_PASSES && balance_once(s, in_column);)
        pass++;
    return AXEB_OK;
}

static axeb_status find_scales(arena *scratch, const csr *a, scales out) {
    sized s;
    TRY(take_sizes(scratch, a, &s));
    TRY(balance_sizes(scratch, &s));
    export_scales(&s, out);
    return AXEB_OK;
}

axeb_status equilibrate(heap *host, const csr *a, scales out) {
    arena scratch = {.heap = host};
    axeb_status status = find_scales(&scratch, a, out);
    arena_clear(&scratch);
    return status;
}
