/* Division and multiplication by an upper triangle on the right, a tile at a time. */

/* A complex product needs registers for i x too. */
enum { TYPED(HEIGHT) = TILE_HEIGHT + 1 - PARTS };

typedef TYPED(reals) TYPED(tile_column)[TYPED(HEIGHT)];

/* sum += x times */
ALWAYS_INLINE void TYPED(gain)(TYPED(tile_column) sum, const TYPED(tile_column) x, NUMBER times) {
    for (int i = 0; i < TYPED(HEIGHT); i++)
        sum[i] = TYPED(plus_times)(sum[i], x[i], times);
}

/* Those columns of the tile that starts at vector v of each run. With `reciprocals` of u's diagonal
 * it divides, after the columns to its left. Without them it multiplies, before those. */
ALWAYS_INLINE void TYPED(tile_by_upper)(TYPED(run) * runs, int64_t v, span columns, view u,
                                        const NUMBER *reciprocals) {
    TYPED(tile_column) tile[TILE_WIDTH] = {0};
    const NUMBER *of_u[TILE_WIDTH];
    for (int j = 0; j < TILE_WIDTH; j++)
        of_u[j] = TYPED(column)(u, smaller(columns.begin + j, columns.end - 1));
    for (int64_t k = 0; k < columns.begin; k++)
        for (int j = 0; j < TILE_WIDTH; j++)
            TYPED(gain)(tile[j], runs[k] + v, of_u[j][k]);
#pragma GCC unroll TILE_WIDTH
    for (int j = 0; j < TILE_WIDTH; j++) {
        const int64_t k = columns.begin + j;
        if (k == columns.end)
            return;
        TYPED(tile_column) x, result = {0};
        for (int i = 0; i < TYPED(HEIGHT); i++)
            if (reciprocals)
                x[i] = runs[k][v + i] - tile[j][i];
            else
                x[i] = runs[k][v + i], result[i] = tile[j][i];
        TYPED(gain)(result, x, reciprocals ? reciprocals[k] : of_u[j][k]);
        for (int i = 0; i < TYPED(HEIGHT); i++)
            runs[k][v + i] = result[i];
        for (int later = j + 1; later < TILE_WIDTH; later++)
            TYPED(gain)(tile[later], reciprocals ? result : x, of_u[later][k]);
    }
}

ALWAYS_INLINE void TYPED(by_upper)(view a, view u, const NUMBER *reciprocals) {
    enum { ROWS = RUN * TYPED(REALS) / PARTS, TILE_ROWS = TYPED(HEIGHT) * TYPED(REALS) / PARTS };
    _Alignas(CACHE_LINE) TYPED(run) runs[WIDEST_GRAM / PARTS];
    const int64_t tiles_across = divide_up(a.cols, TILE_WIDTH);
    if (a.cols == 1) {
        TYPED(scale)(a.values, a.rows, reciprocals ? *reciprocals : *TYPED(column)(u, 0));
        return;
    }
    for (int64_t k = 0; k * ROWS < a.rows; k++) {
        const view block = view_rows(a, nth_span(k, ROWS, a.rows));
        const int64_t tiles_down = divide_up(block.rows, TILE_ROWS);
        for (int64_t j = 0; j < a.cols; j++) {
            memset(runs[j] + (tiles_down - 1) * TYPED(HEIGHT), 0, sizeof(TYPED(tile_column)));
            memcpy(runs[j], TYPED(column)(block, j), (size_t)block.rows * sizeof(NUMBER));
        }
        for (int64_t j = 0; j < tiles_across; j++) {
            span columns = nth_span(reciprocals ? j : tiles_across - 1 - j, TILE_WIDTH, a.cols);
            for (int64_t i = 0; i < tiles_down; i++)
                TYPED(tile_by_upper)(runs, i * TYPED(HEIGHT), columns, u, reciprocals);
        }
        for (int64_t j = 0; j < a.cols; j++)
            memcpy(TYPED(column)(block, j), runs[j], (size_t)block.rows * sizeof(NUMBER));
    }
}

static void TYPED(divide_by_upper)(view a, view u) {
    NUMBER reciprocals[WIDEST_GRAM];
    for (int64_t j = 0; j < u.cols; j++)
        reciprocals[j] = 1 / TYPED(column)(u, j)[j];
    TYPED(by_upper)(a, u, reciprocals);
}

static void TYPED(multiply_by_upper)(view a, view u) {
    TYPED(by_upper)(a, u, NULL);
}
