/* Runs, a group of LANES rows at a time. All their loads and stores are of whole packs, in the
 * order of memory. */

ALWAYS_INLINE void TYPED(prefetch_group)(const NUMBER *group, int way) {
    for (size_t line = 0; line < LANES * sizeof *group; line += CACHE_LINE)
        prefetch_along((const char *)group + line, way);
}

/* Adds the products of a group whose first row lies `shift` from the run's. */
ALWAYS_INLINE void TYPED(add_group)(reader *r, bool narrow, bool uniform, const NUMBER *x,
                                    int64_t shift, pack *lanes) {
    for (int32_t entry = 0; entry < r->slice->steps; entry++) {
        const NUMBER *from = x + (shift + r->columns[entry]);
#pragma GCC unroll 8
        for (int64_t k = 0; k < PACKS; k++)
            lanes[k] = TYPED(add_product)(lanes[k],
                                          uniform ? TYPED(repeat)(r->values, narrow, entry)
                                                  : load_pack(r->values, narrow, k),
                                          load_pack(from, SINGLE, k));
        if (!uniform)
            TYPED(pass_step)(r, narrow);
    }
}

/* y = A x. It and the partner of its sum are taken from the first row of the run's block. */
SPECIALISED void TYPED(run_times)(reader *r, bool narrow, bool uniform, const NUMBER *x, NUMBER *y,
                                  const NUMBER *partner) {
    const slice s = *r->slice;
    const NUMBER *newest = s.steps > 0 ? x + r->columns[s.steps - 1] : y + s.rows[0];
    for (int64_t shift = 0; shift < s.count; shift += LANES) {
        pack lanes[PACKS] = {0};
        NUMBER *to = y + s.rows[0] + shift;
        TYPED(prefetch_group)(newest + shift, 1), TYPED(prefetch_group)(to, 1);
        TYPED(prefetch_group)(partner + s.rows[0] + shift, 1);
        TYPED(add_group)(r, narrow, uniform, x, shift, lanes);
#pragma GCC unroll 8
        for (int64_t k = 0; k < PACKS; k++)
            TYPED(store_pack)(to, k, lanes[k]);
    }
    r->columns += s.steps;
    r->values += uniform ? (size_t)s.steps * value_size(PARTS, narrow) : 0;
}

/* Takes each row's link into account, one row after another, and returns the last result. */
ALWAYS_INLINE WIDE TYPED(follow_links)(reader *r, bool narrow, int way, const pack *lanes,
                                       WIDE before, NUMBER *to) {
    WIDE known[LANES];
    memcpy(known, lanes, sizeof known);
#pragma GCC unroll 8
    for (int turn = 0; turn < LANES; turn++) {
        int lane = way > 0 ? turn : LANES - 1 - turn;
        before = known[lane] - TYPED(value_at)(r->values, narrow, lane) * before;
        to[lane] = (NUMBER)before;
    }
    TYPED(pass_step)(r, narrow);
    return before;
}

SPECIALISED void TYPED(solve_run)(reader *r, bool narrow, int way, const sweep_job *job,
                                  int64_t first) {
    const slice s = *r->slice;
    const NUMBER *d = job->d, *b = job->b;
    NUMBER *x = job->x;
    first += s.rows[0];
    WIDE before = s.continues ? x[way > 0 ? first - 1 : first + LANES] : 0;
    for (int64_t done = 0; done < s.count; done += LANES) {
        int64_t row = first + way * done;
        pack lanes[PACKS] = {0};
        TYPED(prefetch_group)(b + row, way), TYPED(prefetch_group)((d ? d : x) + row, way);
        TYPED(add_group)(r, narrow, false, x, way * done, lanes);
#pragma GCC unroll 8
        for (int64_t k = 0; k < PACKS; k++) {
            pack given = load_pack(b + row, SINGLE, k);
            lanes[k] = d ? TYPED(add_product)(-lanes[k], load_pack(d + row, SINGLE, k), given)
                         : given - lanes[k];
            if (s.shape != LINKED)
                TYPED(store_pack)(x + row, k, lanes[k]);
        }
        if (s.shape == LINKED)
            before = TYPED(follow_links)(r, narrow, way, lanes, before, x + row);
    }
    r->columns += s.steps;
}
