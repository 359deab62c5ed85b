/* Products with a few columns. They read A once and where it lies, while BLAS would copy it first.
 * Long sums are cut into runs, since refinement's residuals are made here. */

/* THIN_DEPTH columns of A. The last one is repeated if there are fewer. */
typedef struct TYPED(group) {
    const TYPED(reals) * columns[THIN_DEPTH];
    int64_t first, count, vectors;
} TYPED(group);

/* y += sign A x for that group, and an x of `width` columns. */
ALWAYS_INLINE void TYPED(gain_columns)(view y, REAL sign, TYPED(group) a, view x, int width) {
    NUMBER times[2][THIN_DEPTH];
    for (int c = 0; c < width; c++)
        for (int k = 0; k < THIN_DEPTH; k++)
            times[c][k] = k < a.count ? sign * TYPED(column)(x, c)[a.first + k] : 0;
    for (int64_t v = 0; v < a.vectors; v++) {
        TYPED(reals) entries[THIN_DEPTH];
        for (int k = 0; k < THIN_DEPTH; k++)
            entries[k] = a.columns[k][v];
        for (int c = 0; c < width; c++) {
            TYPED(reals) by_re = entries[0] * (REAL)creal(times[c][0]);
            TYPED(reals) by_im = entries[0] * (REAL)cimag(times[c][0]);
            for (int k = 1; k < THIN_DEPTH; k++) {
                by_re += entries[k] * (REAL)creal(times[c][k]);
                by_im += entries[k] * (REAL)cimag(times[c][k]);
            }
            if (PARTS == 2)
                by_re += TYPED(times_i)(by_im);
            ((TYPED(reals) *)TYPED(column)(y, c))[v] += by_re;
        }
    }
}

/* The same for A^H x, or with a `twist` of -1 for A^T x. */
ALWAYS_INLINE void TYPED(gain_dots)(view y, REAL sign, TYPED(group) a, REAL twist, view x,
                                    int width) {
    TYPED(reals) re[2][THIN_DEPTH] = {0}, im[2][THIN_DEPTH] = {0}, twists = {0};
    for (int k = 0; k < TYPED(REALS); k++)
        twists[k] = k % PARTS ? twist : 1;
    for (int64_t v = 0; v < a.vectors; v++)
        for (int c = 0; c < width; c++) {
            const TYPED(reals) factor = ((const TYPED(reals) *)TYPED(column)(x, c))[v];
            for (int k = 0; k < THIN_DEPTH; k++) {
                re[c][k] += a.columns[k][v] * factor;
                im[c][k] -= a.columns[k][v] * TYPED(times_i)(factor);
            }
        }
#pragma GCC unroll 2
    for (int c = 0; c < width; c++)
#pragma GCC unroll THIN_DEPTH
        for (int k = 0; k < THIN_DEPTH; k++) {
            scalar sum = {TYPED(total)(re[c][k] * twists), TYPED(total)(im[c][k] * twists)};
            if (k < a.count)
                TYPED(column)(y, c)[a.first + k] += sign * (NUMBER)complex_from(sum);
        }
}

/* For the rows of A that fill no vector. */
static void TYPED(gain_singly)(view y, REAL sign, multiplicand a, view x) {
    const walk entries = walk_of(a);
    for (int64_t c = 0; c < y.cols; c++)
        for (int64_t i = 0; i < y.rows; i++) {
            WIDE sum = 0;
            for (int64_t k = 0; k < x.rows; k++)
                sum += TYPED(met)(entries, i, k) * TYPED(column)(x, c)[k];
            TYPED(column)(y, c)[i] += sign * (NUMBER)sum;
        }
}

/* The columns of x go in pairs. */
static void TYPED(gain_product)(view y, REAL sign, multiplicand a, view x) {
    const REAL twist = a.op == AXEB_TRANSPOSE ? -1 : 1;
    TYPED(group) g = {.vectors = a.a.rows / TYPED(STEP)};
    for (; g.first < a.a.cols && g.vectors > 0; g.first += THIN_DEPTH) {
        g.count = smaller(THIN_DEPTH, a.a.cols - g.first);
        for (int k = 0; k < THIN_DEPTH; k++)
            g.columns[k] = (const void *)TYPED(column)(a.a, g.first + smaller(k, g.count - 1));
        for (int64_t c = 0; c < x.cols; c += 2) {
            const view to = {.stride = y.stride, .values = TYPED(column)(y, c)};
            const view from = {.stride = x.stride, .values = TYPED(column)(x, c)};
            if (a.op == AXEB_PLAIN && c + 1 < x.cols)
                TYPED(gain_columns)(to, sign, g, from, 2);
            else if (a.op == AXEB_PLAIN)
                TYPED(gain_columns)(to, sign, g, from, 1);
            else if (c + 1 < x.cols)
                TYPED(gain_dots)(to, sign, g, twist, from, 2);
            else
                TYPED(gain_dots)(to, sign, g, twist, from, 1);
        }
    }
    const span rest = {g.vectors * TYPED(STEP), a.a.rows};
    if (span_length(rest) > 0 && a.op == AXEB_PLAIN)
        TYPED(gain_singly)(view_rows(y, rest), sign, in_rows(a, rest), x);
    else if (span_length(rest) > 0)
        TYPED(gain_singly)(y, sign, in_columns(a, rest), view_rows(x, rest));
}

/* A band of rows of y stays in the cache. Each run of A's columns is summed apart from it. */
static void TYPED(gain_in_bands)(view y, REAL sign, view a, view x) {
    enum { ROOM = (1 << 16) / sizeof(NUMBER), TERMS = 32 * THIN_DEPTH };
    _Alignas(CACHE_LINE) NUMBER room[ROOM];
    const int64_t height = (ROOM / y.cols / CACHE_LINE - 1) * CACHE_LINE;
    for (int64_t band = 0; band * height < y.rows; band++) {
        const span rows = nth_span(band, height, y.rows);
        const view part = {y.type, span_length(rows), y.cols, height, room};
        for (int64_t run = 0; run * TERMS < a.cols; run++) {
            const span terms = nth_span(run, TERMS, a.cols);
            for (int64_t c = 0; c < y.cols; c++)
                TYPED(clear)(TYPED(column)(part, c), part.rows);
            const view block = view_columns(view_rows(a, rows), terms);
            TYPED(gain_product)(part, sign, as_it_is(block), view_rows(x, terms));
            for (int64_t c = 0; c < y.cols; c++) {
                NUMBER *to = TYPED(column)(y, c) + rows.begin;
                TYPED(add_multiple)(to, TYPED(column)(part, c), part.rows, 1);
            }
        }
    }
}

/* A few columns of A are read to their ends, a run at a time. */
static void TYPED(gain_in_runs)(view y, REAL sign, multiplicand a, view x) {
    enum { TERMS = 128 * TYPED(STEP) };
    for (int64_t k = 0; k * THIN_DEPTH < y.rows; k++) {
        const span rows = nth_span(k, THIN_DEPTH, y.rows);
        for (int64_t run = 0; run * TERMS < x.rows; run++) {
            const span terms = nth_span(run, TERMS, x.rows);
            const multiplicand block = in_columns(in_rows(a, rows), terms);
            TYPED(gain_product)(view_rows(y, rows), sign, block, view_rows(x, terms));
        }
    }
}

static void TYPED(multiply_thin)(view y, assignment how, multiplicand a, view x) {
    const REAL sign = is_negated(how) ? -1 : 1;
    for (int64_t c = 0; c < y.cols && !keeps_target(how); c++)
        TYPED(clear)(TYPED(column)(y, c), y.rows);
    if (x.rows <= LEAF_ROWS)
        TYPED(gain_product)(y, sign, a, x);
    else if (a.op == AXEB_PLAIN)
        TYPED(gain_in_bands)(y, sign, a.a, x);
    else
        TYPED(gain_in_runs)(y, sign, a, x);
}
