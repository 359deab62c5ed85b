/* The kernels of eliminate.c. */

/* dense -= factor from, on the columns of `to`. It may change other columns too: a test would cost
 * more than the update, and nothing reads them before they are set again. */
static inline void TYPED(subtract)(const int32_t *columns, const NUMBER *values, NUMBER *dense,
                                   span to, NUMBER factor, span from) {
    if (span_length(from) <= WORTH_SEARCHING * span_length(to)) {
        for (int64_t p = from.begin; p < from.end; p++)
            dense[columns[p]] -= factor * values[p];
        return;
    }
    for (int64_t p = to.begin; p < to.end; p++) {
        from.begin = seek(columns, from, columns[p]);
        if (from.begin < from.end && columns[from.begin] == columns[p])
            dense[columns[p]] -= factor * values[from.begin];
    }
}

static inline void TYPED(eliminate_row)(const csr *a, NUMBER *values, NUMBER *dense, int32_t row) {
    span all = entries_of(a, WHOLE, row), left = entries_of(a, LOWER_PART, row);
    for (int64_t p = all.begin; p < all.end; p++)
        dense[a->columns[p]] = values[p];
    for (int64_t p = left.begin; p < left.end; p++) {
        int32_t above = a->columns[p];
        int64_t pivot = a->offsets[above] + a->lower[above];
        values[p] = dense[above] / values[pivot];
        span from = {pivot + 1, a->offsets[above + 1]};
        TYPED(subtract)(a->columns, values, dense, (span){p + 1, all.end}, values[p], from);
    }
    for (int64_t p = left.end; p < all.end; p++)
        values[p] = dense[a->columns[p]];
}

static inline NUMBER TYPED(sum)(const NUMBER *values, span entries) {
    NUMBER sum = 0;
    for (int64_t p = entries.begin; p < entries.end; p++)
        sum += values[p];
    return sum;
}

static inline void TYPED(adjust_row)(const elimination *e, const csr *a, NUMBER *dense,
                                     int32_t row) {
    NUMBER *values = e->values, *row_sums = e->row_sums;
    span all = entries_of(a, WHOLE, row), left = entries_of(a, LOWER_PART, row);
    NUMBER *pivot = &values[left.end];
    *pivot *= (REAL)(1 + e->how.shift);
    NUMBER diagonal = *pivot, excess = -TYPED(sum)(values, all);

    TYPED(eliminate_row)(a, values, dense, row);
    for (int64_t p = left.begin; p < left.end; p++)
        excess += values[p] * row_sums[a->columns[p]];
    NUMBER right = TYPED(sum)(values, (span){left.end + 1, all.end});
    *pivot = (NUMBER)complex_from(adjusted_pivot(e->how, TYPE_TAG, scalar_from(diagonal),
                                                 scalar_from(*pivot),
                                                 scalar_from(excess + right + *pivot)));
    row_sums[row] = right + *pivot;
}

static void TYPED(eliminate_tile)(const void *job, int32_t tile, int thread) {
    const elimination e = *(const elimination *)job;
    const tiling t = *e.lower;
    const csr a = *t.a;
    NUMBER *dense = (NUMBER *)e.dense + (int64_t)thread * a.rows;
    span places = tile_places(&t, tile);
    warm_block(&t, tile, e.values);
    for (int64_t place = places.begin; place < places.end; place++)
        if (e.row_sums)
            TYPED(adjust_row)(&e, &a, dense, row_at(&t, place));
        else
            TYPED(eliminate_row)(&a, e.values, dense, row_at(&t, place));
}
