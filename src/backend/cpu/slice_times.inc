/* One slice times x. Each function moves the reader past the columns and values that it uses, and
 * takes y from the first row of the slice's block. `narrow` and `how` are constants once these are
 * inlined. */

ALWAYS_INLINE WIDE TYPED(next_term)(reader *r, bool narrow, const NUMBER *x) {
    WIDE value = TYPED(value_at)(r->values, narrow, 0);
    r->values += value_size(PARTS, narrow);
    return value * x[*r->columns++];
}

/* Two sums overlap their additions. The last term is added last: in a triangle it is the one that
 * may have to wait for the row before. */
SPECIALISED void TYPED(lone_times)(reader *r, bool narrow, outcome how, const NUMBER *x,
                                   NUMBER *y) {
    const int32_t *end = r->columns + r->slice->steps;
    NUMBER *target = y + r->slice->rows[0];
    WIDE even = 0, odd = 0;
    while (end - r->columns > 2) {
        even += TYPED(next_term)(r, narrow, x);
        odd += TYPED(next_term)(r, narrow, x);
    }
    WIDE result = how == SUBTRACT ? *target - (even + odd) : even + odd;
    while (r->columns < end) {
        WIDE term = TYPED(next_term)(r, narrow, x);
        result = how == SUBTRACT ? result - term : result + term;
    }
    *target = (NUMBER)result;
}

ALWAYS_INLINE void TYPED(pass_step)(reader *r, bool narrow) {
    size_t bytes = LANES * value_size(PARTS, narrow);
    for (size_t line = 0; line < bytes; line += CACHE_LINE)
        prefetch_beyond(r->values + line);
    r->values += bytes;
}

/* Adds the next step's values times x[at[lane]] to the lanes. */
ALWAYS_INLINE void TYPED(add_step)(reader *r, bool narrow, pack *lanes, const NUMBER *x,
                                   const int64_t *at) {
#pragma GCC unroll 8
    for (int64_t k = 0; k < PACKS; k++)
        lanes[k] = TYPED(add_product)(lanes[k], load_pack(r->values, narrow, k),
                                      TYPED(gather)(x, &at[k * PER_PACK]));
    TYPED(pass_step)(r, narrow);
}

/* Lanes may repeat a row, so all are read before any is written. */
ALWAYS_INLINE void TYPED(deliver)(pack *lanes, outcome how, NUMBER *y, const int64_t *at) {
#pragma GCC unroll 8
    for (int64_t k = 0; k < PACKS; k++)
        if (how == SUBTRACT)
            lanes[k] = TYPED(gather)(y, &at[k * PER_PACK]) - lanes[k];
#pragma GCC unroll 8
    for (int64_t k = 0; k < PACKS; k++)
        TYPED(scatter)(y, &at[k * PER_PACK], lanes[k]);
}

SPECIALISED void TYPED(ragged_times)(reader *r, bool narrow, outcome how, bool compact,
                                     const NUMBER *x, NUMBER *y) {
    pack lanes[PACKS] = {0};
    int64_t at[LANES];
    if (compact)
        x = __builtin_assume_aligned(x + *r->columns++, sizeof(REAL));
    for (int32_t k = r->slice->steps; k > 0; k--) {
        const uint32_t *words = (const uint32_t *)r->columns;
        prefetch_beyond(words);
        for (int lane = 0; lane < LANES; lane++)
            at[lane] = compact ? (uint16_t)(words[lane / 2] >> lane % 2 * 16) : words[lane];
        r->columns += compact ? LANES / 2 : LANES;
        TYPED(add_step)(r, narrow, lanes, x, at);
    }
    for (int lane = 0; lane < LANES; lane++)
        at[lane] = r->slice->rows[lane];
    TYPED(deliver)(lanes, how, y, at);
}

SPECIALISED void TYPED(parallel_times)(reader *r, bool narrow, outcome how, const NUMBER *x,
                                       NUMBER *y) {
    const slice *s = r->slice;
    int64_t shifts[LANES];
    for (int lane = 0; lane < LANES; lane++)
        shifts[lane] = (int64_t)s->rows[lane] - s->rows[0];

    pack lanes[PACKS] = {0};
    prefetch_beyond(r->columns);
    for (const int32_t *end = r->columns + s->steps; r->columns < end; r->columns++) {
        /* The hint keeps GCC from adding the column to each shift, instead of once to x. */
        const NUMBER *from = __builtin_assume_aligned(x + *r->columns, sizeof(REAL));
        TYPED(add_step)(r, narrow, lanes, from, shifts);
    }
    TYPED(deliver)(lanes, how, __builtin_assume_aligned(y + s->rows[0], sizeof(REAL)), shifts);
}

ALWAYS_INLINE void TYPED(slice_times)(reader *r, bool narrow, outcome how, const NUMBER *x,
                                      NUMBER *y) {
    prefetch_beyond(r->slice);
    if (r->slice->shape == COMPACT)
        TYPED(ragged_times)(r, narrow, how, true, x, y);
    else if (r->slice->shape == RAGGED)
        TYPED(ragged_times)(r, narrow, how, false, x, y);
    else if (r->slice->shape == PARALLEL)
        TYPED(parallel_times)(r, narrow, how, x, y);
    else
        TYPED(lone_times)(r, narrow, how, x, y);
}
