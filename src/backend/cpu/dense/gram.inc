/* Gram matrices. BLAS would add hundreds of terms in a row, and copy each entry twice. Here each
 * element of a vector register adds a few dozen, and those sums are added with compensation. */

/* Returns how many vectors each column fills. Zeros end the last. */
static int64_t TYPED(gather_runs)(view a, TYPED(run) * runs) {
    const int64_t vectors = divide_up(a.rows, TYPED(REALS));
    for (int64_t j = 0; j < a.cols; j++) {
        const REAL *from = (const REAL *)TYPED(column)(a, j);
        for (int part = 0; part < PARTS; part++) {
            REAL *to = (REAL *)runs[PARTS * j + part];
            runs[PARTS * j + part][vectors - 1] = (TYPED(reals)){0};
#pragma omp simd
            for (int64_t i = 0; i < a.rows; i++)
                to[i] = from[PARTS * i + part];
        }
    }
    return vectors;
}

/* The products of a few columns from `left` with a few from `right`, as far as they are wanted. */
ALWAYS_INLINE void TYPED(add_tile)(TYPED(run) * runs, int64_t vectors, int64_t left, span right,
                                   compensated *entries) {
    TYPED(reals) tile[TILE_WIDTH][TILE_HEIGHT] = {0};
    for (int64_t v = 0; v < vectors; v++)
        for (int j = 0; j < TILE_WIDTH; j++)
            for (int i = 0; i < TILE_HEIGHT; i++)
                tile[j][i] += runs[left + i][v] * runs[right.begin + j][v];
#pragma GCC unroll TILE_WIDTH
    for (int j = 0; j < TILE_WIDTH; j++)
#pragma GCC unroll TILE_HEIGHT
        for (int i = 0; i < TILE_HEIGHT; i++)
            if (j < span_length(right) && left + i <= right.begin + j)
                compensated_add(&entries[in_triangle(left + i, right.begin + j)],
                                TYPED(total)(tile[j][i]));
}

static void TYPED(add_gram)(view a, compensated *entries) {
    enum { ROWS = RUN * TYPED(REALS) };
    _Alignas(CACHE_LINE) TYPED(run) runs[WIDEST_GRAM + TILE_WIDTH];
    const int64_t cols = PARTS * a.cols;
    if (a.cols == 1) {
        compensated_add(entries, creal(TYPED(dot)(a.values, a.values, a.rows)));
        return;
    }
    memset(runs + cols, 0, TILE_WIDTH * sizeof *runs);
    for (int64_t k = 0; k * ROWS < a.rows; k++) {
        int64_t vectors = TYPED(gather_runs)(view_rows(a, nth_span(k, ROWS, a.rows)), runs);
        for (int64_t j = 0; j * TILE_WIDTH < cols; j++) {
            span right = nth_span(j, TILE_WIDTH, cols);
            for (int64_t left = 0; left < right.end; left += TILE_HEIGHT)
                TYPED(add_tile)(runs, vectors, left, right, entries);
        }
    }
}

static void TYPED(store_gram)(const compensated *entries, view g) {
    for (int64_t j = 0; j < g.cols; j++)
        for (int64_t i = 0; i <= j; i++) {
            const compensated *by_re = &entries[in_triangle(PARTS * i, PARTS * j)];
            scalar x = {by_re[0].sum, 0};
            if (PARTS == 2) {
                const compensated *by_im = &entries[in_triangle(2 * i, 2 * j + 1)];
                x.re += by_im[1].sum, x.im = i < j ? by_im[0].sum - by_re[1].sum : 0;
            }
            TYPED(column)(g, j)[i] = (NUMBER)complex_from(x);
        }
}
