/* The kernels of swaps.c. */

/* The rows are scattered, so each swap asks for entries `ahead` further on: those in its own row,
 * or all in order if nearly every cache line is wanted. The second level of the cache can wait for
 * more of those at once than the first. */
ALWAYS_INLINE void TYPED(swap_abreast)(view a, int width, swaps s, bool backward, int64_t ahead) {
    const int64_t steps = span_length(s.steps), direction = backward ? -1 : 1;
    const bool in_order = a.rows * (int64_t)sizeof(NUMBER) <= steps * 2 * CACHE_LINE;
    const int64_t pace = in_order && ahead && steps ? a.rows / steps : 0;
    NUMBER *x = a.values;
    for (int64_t n = 0, k = backward ? s.steps.end - 1 : s.steps.begin; n < steps;
         n++, k += direction) {
        NUMBER *here = x + (k - s.origin), *there = x + (s.with[k] - s.origin);
        const NUMBER *next = (pace ? x + n * pace : there) + ahead;
        for (int64_t c = 0, j = 0; c < width; c++, j += a.stride) {
            __builtin_prefetch(next + j, 0, INTO_SECOND_LEVEL);
            NUMBER kept = here[j];
            here[j] = there[j];
            there[j] = kept;
        }
    }
}

/* Each column is copied aside and gathered back, while the next is on its way. */
static void TYPED(reorder)(view a, const uint16_t *order) {
    enum { LINE = CACHE_LINE / sizeof(NUMBER) };
    NUMBER aside[ASIDE_BYTES / sizeof(NUMBER)];
    for (int64_t j = 0; j < a.cols; j++) {
        NUMBER *column = (NUMBER *)a.values + j * a.stride;
        const NUMBER *next = j + 1 < a.cols ? column + a.stride : column;
        memcpy(aside, column, (size_t)a.rows * sizeof *column);
        for (int64_t top = 0; top < a.rows; top += LINE) {
            __builtin_prefetch(next + top, 0, INTO_SECOND_LEVEL);
            for (int64_t i = top; i < smaller(top + LINE, a.rows); i++)
                column[i] = aside[order[i]];
        }
    }
}

static void TYPED(make_swaps)(view a, swaps s, bool backward) {
    span some = {0, SWAPPED_ABREAST};
    for (; some.end <= a.cols; some = span_shifted(some, SWAPPED_ABREAST)) {
        int64_t ahead = some.end + SWAPPED_ABREAST <= a.cols ? SWAPPED_ABREAST * a.stride : 0;
        TYPED(swap_abreast)(view_columns(a, some), SWAPPED_ABREAST, s, backward, ahead);
    }
    for (int64_t j = some.begin; j < a.cols; j++)
        TYPED(swap_abreast)(view_column(a, j), 1, s, backward, 0);
}
