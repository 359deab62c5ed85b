/* The kernel of swaps.c. */

/* The rows are scattered, so each swap asks for its entries `ahead` further on. The second level of
 * the cache can wait for more of those at once than the first. */
ALWAYS_INLINE void TYPED(swap_abreast)(NUMBER *a, int64_t stride, int width, swaps s, bool backward,
                                       int64_t ahead) {
    const int64_t direction = backward ? -1 : 1;
    int64_t k = backward ? s.steps.end - 1 : s.steps.begin;
    for (int64_t n = span_length(s.steps); n > 0; n--, k += direction) {
        NUMBER *here = a + (k - s.origin), *there = a + (s.with[k] - s.origin);
        for (int64_t j = 0; j < width; j++) {
            __builtin_prefetch(there + j * stride + ahead, 0, INTO_SECOND_LEVEL);
            NUMBER kept = here[j * stride];
            here[j * stride] = there[j * stride];
            there[j * stride] = kept;
        }
    }
}

static void TYPED(make_swaps)(view a, swaps s, bool backward) {
    NUMBER *x = a.values;
    int64_t j = 0;
    for (; j + SWAPPED_ABREAST <= a.cols; j += SWAPPED_ABREAST) {
        int64_t ahead = j + 2 * SWAPPED_ABREAST <= a.cols ? SWAPPED_ABREAST * a.stride : 0;
        TYPED(swap_abreast)(x + j * a.stride, a.stride, SWAPPED_ABREAST, s, backward, ahead);
    }
    for (; j < a.cols; j++)
        TYPED(swap_abreast)(x + j * a.stride, a.stride, 1, s, backward, 0);
}
