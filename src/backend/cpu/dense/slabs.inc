/* Slabs are copies of as many rows as a tile of registers has, one column after another. Complex
 * numbers need no products of their own there: each column x is followed by i x, and those two meet
 * the two parts of an entry of the other factor. */

enum { TYPED(SLAB_ROWS) = TILE_HEIGHT * TYPED(STEP) };

typedef TYPED(reals) TYPED(slice)[TILE_HEIGHT]; /* one column of a slab, or of a tile */

ALWAYS_INLINE void TYPED(put)(TYPED(slice) * column, int vector, TYPED(reals) x) {
    column[0][vector] = x;
    if (PARTS == 2)
        column[1][vector] = TYPED(times_i)(x);
}

/* Entry k of each line, in one vector. A complex float moves as one double. */
ALWAYS_INLINE TYPED(reals) TYPED(collect)(NUMBER *const *lines, int64_t k) {
    TYPED(reals) x = {0};
    pack doubles = {0};
    if (SINGLE && PARTS == 2) {
        for (int n = 0; n < PACK; n++) {
            double both;
            memcpy(&both, &lines[n][k], sizeof both);
            doubles[n] = both;
        }
        return (TYPED(reals))doubles;
    }
    for (int n = 0; n < TYPED(REALS); n++)
        x[n] = ((const REAL *)&lines[n / PARTS][k])[n % PARTS];
    return x;
}

/* As many slabs as `a` fills. It is read down its columns. */
static void TYPED(gather_slabs)(TYPED(slice) * to, view a) {
    enum { COLUMNS_AHEAD = 4 };
    for (int64_t k = 0; k < a.cols; k++) {
        TYPED(slice) *from = (void *)TYPED(column)(a, k);
        TYPED(slice) *soon = (void *)TYPED(column)(a, smaller(k + COLUMNS_AHEAD, a.cols - 1));
        for (int64_t s = 0; s < a.rows / TYPED(SLAB_ROWS); s++) {
            TYPED(slice) *x = to + (s * a.cols + k) * PARTS;
            __builtin_prefetch(soon[s]);
            __builtin_prefetch(soon[s] + TILE_HEIGHT - 1);
            for (int i = 0; i < TILE_HEIGHT; i++)
                TYPED(put)(x, i, from[s][i]);
        }
    }
}

/* One slab. The last of the rows is repeated if they are too few. */
static void TYPED(gather_slab)(TYPED(slice) * to, walk a, int64_t rows, int64_t cols) {
    TYPED(reals) twists = {0};
    for (int n = 0; n < TYPED(REALS); n++)
        twists[n] = n % PARTS && a.conjugates ? -1 : 1;
    for (int i = 0; i < TILE_HEIGHT; i++) {
        NUMBER *row[TYPED(STEP)];
        for (int n = 0; n < TYPED(STEP); n++)
            row[n] = (NUMBER *)a.first + smaller(i * TYPED(STEP) + n, rows - 1) * a.down;
        for (int64_t k = 0; k < cols; k++) {
            TYPED(reals) x = TYPED(collect)(row, k * a.across);
            if (PARTS == 2)
                x *= twists;
            TYPED(put)(to + PARTS * k, i, x);
        }
    }
}

static void TYPED(scatter_slab)(walk to, TYPED(slice) * slab, int64_t rows, int64_t cols) {
    int64_t i = 0;
    for (; i + TYPED(STEP) <= rows; i += TYPED(STEP))
        for (int64_t k = 0; k < cols; k++)
            for (int n = 0; n < TYPED(STEP); n++)
                ((NUMBER *)to.first)[(i + n) * to.down + k * to.across] =
                    ((const NUMBER *)slab[PARTS * k])[i + n];
    for (; i < rows; i++)
        for (int64_t k = 0; k < cols; k++)
            ((NUMBER *)to.first)[i * to.down + k * to.across] =
                ((const NUMBER *)slab[PARTS * k])[i];
}

/* Column j of the tile becomes the sum of slab[k] b[j][k], over so many real terms. */
ALWAYS_INLINE void TYPED(sum_tile)(TYPED(slice) *restrict tile, TYPED(slice) * slab,
                                   const REAL *const b[TILE_WIDTH], int64_t terms, hints soon) {
#if defined(SUM_TILE_IN_AVX2) && SINGLE
    SUM_TILE_IN_AVX2("s", "4", tile, slab, b, terms, soon);
#elif defined(SUM_TILE_IN_AVX2)
    SUM_TILE_IN_AVX2("d", "8", tile, slab, b, terms, soon);
#else
    (void)soon; /* these sums stay short */
    TYPED(slice) own[TILE_WIDTH] = {0};
    for (int64_t k = 0; k < terms; k++)
        for (int j = 0; j < TILE_WIDTH; j++)
            for (int i = 0; i < TILE_HEIGHT; i++)
                own[j][i] += slab[k][i] * b[j][k];
    memcpy(tile, own, sizeof own);
#endif
}
