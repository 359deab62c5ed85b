/* The kernels of load.c. */

static inline void TYPED(store)(void *to, bool narrow, int64_t position, NUMBER value) {
    if (narrow)
        ((NARROW *)to)[position] = (NARROW)value;
    else
        ((WIDE *)to)[position] = value;
}

/* Whether a value fits is judged before rounding, because GCC 12 can drop a conversion to single
 * precision that is followed by one back. */
static void TYPED(judge)(NUMBER value, bool narrow, int64_t row, tally *found) {
    double limit = narrow ? FLT_MAX : DBL_MAX;
    if (!(fabs(creal(value)) <= limit && fabs(cimag(value)) <= limit))
        tally_fault(found, OVERFLOWED, row);
    if (is_below_single(scalar_from(value)))
        tally_fault(found, UNDERFLOWED, row);
}

/* `first` is the row that the group's lanes count from. */
ALWAYS_INLINE void TYPED(load_group)(const load_job *job, bool narrow, const slice *s,
                                     int64_t first, int64_t position, tally *found) {
    const csr a = *job->packing.tiling.a;
    const part which = job->packing.tiling.part;
    const NUMBER *values = job->from.values, *scales = job->from.scales;
    void *to = job->packing.values;
    int64_t lanes = lanes_in(s), steps = steps_in(s);

    /* All lanes first, so that their cache misses overlap. */
    span entries[LANES];
    for (int lane = 0; lane < lanes; lane++)
        entries[lane] = entries_of(&a, which, first + s->rows[lane]);
    for (int lane = 0; lane < lanes; lane++) {
        int64_t row = first + s->rows[lane], length = span_length(entries[lane]);
        int64_t p = nth_entry(which, entries[lane], 0);
        NUMBER scale = scales ? scales[row] : (REAL)job->from.factor;
        for (int64_t k = 0; k < length; k++, p += way_of(which)) {
            NUMBER value = scale * values[p];
            double size = fabs(creal(value)) + (PARTS == 2 ? fabs(cimag(value)) : 0);
            TYPED(store)(to, narrow, position + k * lanes + lane, value);
            if (!(size >= 2 * FLT_MIN && size <= FLT_MAX))
                TYPED(judge)(value, narrow, row, found);
        }
        for (int64_t k = length; k < steps; k++)
            TYPED(store)(to, narrow, position + k * lanes + lane, 0);
    }
}

ALWAYS_INLINE void TYPED(load_tile)(const load_job *job, bool narrow, int64_t tile, tally *found) {
    const packing *p = &job->packing;
    int64_t first = rows_around(&p->tiling, tile).begin;
    for (bookmark at = p->starts[tile]; at.slice < p->starts[tile + 1].slice;) {
        const slice s = p->slices[at.slice];
        for (int64_t group = 0; group < groups_in(&s); group++)
            TYPED(load_group)
        (job, narrow, &s, first + way_of(p->tiling.part) * group * LANES,
         at.value + group * steps_in(&s) * LANES, found);
        move_past(&at, &s);
    }
}

static void TYPED(load)(const void *job, span tiles, tally *found) {
    const load_job l = *(const load_job *)job;
    for (int64_t tile = tiles.begin; tile < tiles.end; tile++) {
        warm_block(&l.packing.tiling, tile, l.from.values);
        if (SINGLE || l.packing.narrow)
            TYPED(load_tile)(&l, true, tile, found);
        else
            TYPED(load_tile)(&l, false, tile, found);
    }
}
