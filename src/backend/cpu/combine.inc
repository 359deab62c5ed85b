/* y = x + a u + b w and its sums, in one pass. `terms` counts those after x; with none, x is summed
 * and y left alone. It and `then` are constants once these functions are inlined. */

static void TYPED(copy)(NUMBER *to, const NUMBER *from, span items) {
    if (to != from && span_length(items) > 0)
        memcpy(to + items.begin, from + items.begin, (size_t)span_length(items) * sizeof *to);
}

/* Each lane has its own sums, which fixes the order of the additions and lets them overlap. */
ALWAYS_INLINE void TYPED(combine_lanes)(const combine_job *c, int terms, sequel then, int64_t first,
                                        int64_t lanes, WIDE *dots, double *square) {
    const NUMBER *x = c->x, *u = c->u, *w = c->w, *partner = c->partner, *d = c->d;
    NUMBER *y = c->y, *z = c->z;
    WIDE a = (WIDE)complex_from(c->a), b = (WIDE)complex_from(c->b);
#pragma omp simd
    for (int64_t lane = 0; lane < lanes; lane++) {
        int64_t k = first + lane;
        if (terms > 0)
            y[k] = (NUMBER)(terms == 1 ? x[k] + a * u[k] : x[k] + a * u[k] + b * w[k]);
        if (then != NOTHING_MORE) {
            NUMBER result = terms > 0 ? y[k] : x[k];
            WIDE value = result;
            if (then == SCALED_AND_SUMMED)
                z[k] = d[k] * result;
            dots[lane] += (WIDE)conj(then == SUMMED ? partner[k] : z[k]) * value;
            square[lane] += creal((WIDE)conj(value) * value);
        }
    }
}

ALWAYS_INLINE void TYPED(combine_span)(combine_job c, int terms, sequel then, span items,
                                       sums *total) {
    WIDE dots[LANES] = {0};
    double square[LANES] = {0};
    int64_t k = items.begin;
    for (; k + LANES <= items.end; k += LANES)
        TYPED(combine_lanes)(&c, terms, then, k, LANES, dots, square);
    TYPED(combine_lanes)(&c, terms, then, k, items.end - k, dots, square);
    for (int lane = 0; lane < LANES; lane++) {
        total->dot.re += creal(dots[lane]), total->dot.im += cimag(dots[lane]);
        total->square += square[lane];
    }
}

ALWAYS_INLINE void TYPED(combine_terms)(combine_job c, int terms, span items, sums *total) {
    if (c.d)
        TYPED(combine_span)(c, terms, SCALED_AND_SUMMED, items, total);
    else if (c.summed)
        TYPED(combine_span)(c, terms, SUMMED, items, total);
    else
        TYPED(combine_span)(c, terms, NOTHING_MORE, items, total);
}

static void TYPED(combine_twice)(combine_job c, span items) {
    const NUMBER *x = c.x, *u = c.u, *from = c.from;
    NUMBER *y = c.y, *to = c.to;
    WIDE a = (WIDE)complex_from(c.a), b = (WIDE)complex_from(c.b);
#pragma omp simd
    for (int64_t k = items.begin; k < items.end; k++) {
        NUMBER old = u[k];
        to[k] = (NUMBER)(from[k] + b * old);
        y[k] = (NUMBER)(x[k] + a * old);
    }
}

static void TYPED(combine)(const void *job, span items, tally *found) {
    combine_job c = *(const combine_job *)job;
    if (c.to) {
        TYPED(combine_twice)(c, items);
        return;
    }
    c.partner = c.partner ? c.partner : c.y;
    if (scalar_size(c.a) == 0)
        c.a = c.b, c.u = c.w, c.b = (scalar){0, 0};
    if (scalar_size(c.b) != 0) {
        TYPED(combine_terms)(c, 2, items, &found->sums);
    } else if (scalar_size(c.a) != 0) {
        TYPED(combine_terms)(c, 1, items, &found->sums);
    } else {
        TYPED(copy)(c.y, c.x, items);
        TYPED(combine_terms)(c, 0, items, &found->sums);
    }
}
