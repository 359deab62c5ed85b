/* Products that are summed in a tile of registers. A block of op(A) is copied to slabs that the
 * cache keeps. B is read where it lies, while BLAS would copy that too. */

static void TYPED(gather_block)(TYPED(slice) * to, multiplicand a, int64_t depth) {
    const int64_t rows = rows_of(a), whole = a.op == AXEB_PLAIN ? rows / TYPED(SLAB_ROWS) : 0;
    if (whole > 0)
        TYPED(gather_slabs)(to, a.a);
    for (int64_t s = whole; s * TYPED(SLAB_ROWS) < rows; s++) {
        const span own = nth_span(s, TYPED(SLAB_ROWS), rows);
        const walk part = walk_of(in_rows(a, own));
        TYPED(gather_slab)(to + s * depth * PARTS, part, span_length(own), depth);
    }
}

/* Gives the first few rows of `width` columns their sums, which are the lanes of a vector each. */
ALWAYS_INLINE void TYPED(store_few)(NUMBER *c, int64_t stride, int64_t rows, int width,
                                    assignment how, const TYPED(reals) * vectors) {
    const REAL sign = is_negated(how) ? -1 : 1;
#pragma GCC unroll 8
    for (int i = 0; i < TYPED(REALS); i++) {
        if (i == PARTS * rows)
            return;
        for (int j = 0; j < width && keeps_target(how); j++)
            ((REAL *)(c + j * stride))[i] += sign * vectors[j][i];
        for (int j = 0; j < width && !keeps_target(how); j++)
            ((REAL *)(c + j * stride))[i] = sign * vectors[j][i];
    }
}

ALWAYS_INLINE void TYPED(store_tile)(view c, assignment how, TYPED(slice) * tile) {
    const REAL sign = is_negated(how) ? -1 : 1;
    if (c.rows == TYPED(SLAB_ROWS) && c.cols == TILE_WIDTH) {
        for (int j = 0; j < TILE_WIDTH; j++)
            for (int i = 0; i < TILE_HEIGHT; i++) {
                TYPED(reals) *to = (TYPED(reals) *)TYPED(column)(c, j) + i;
                *to = keeps_target(how) ? *to + sign * tile[j][i] : sign * tile[j][i];
            }
        return;
    }
    const int64_t vectors = c.rows / TYPED(STEP);
    for (int64_t j = 0; j < c.cols; j++) {
        TYPED(reals) *to = (TYPED(reals) *)TYPED(column)(c, j);
        for (int i = 0; i < TILE_HEIGHT && i < vectors; i++)
            to[i] = keeps_target(how) ? to[i] + sign * tile[j][i] : sign * tile[j][i];
        if (vectors < TILE_HEIGHT)
            TYPED(store_few)
        ((NUMBER *)(to + vectors), 0, c.rows % TYPED(STEP), 1, how, &tile[j][vectors]);
    }
}

/* So many columns from `left` on, of a c with no more rows than one vector has. */
ALWAYS_INLINE void TYPED(multiply_low_tile)(view c, assignment how, TYPED(slice) * slab, view b,
                                            int64_t left, int width) {
    TYPED(reals) tile[TILE_WIDTH];
    for (int j = 0; j < width; j++)
        tile[j] = slab[0][0] * *(const REAL *)TYPED(column)(b, left + j);
    for (int64_t k = 1; k < PARTS * b.rows; k++)
        for (int j = 0; j < width; j++)
            tile[j] += slab[k][0] * ((const REAL *)TYPED(column)(b, left + j))[k];
    TYPED(store_few)(TYPED(column)(c, left), c.stride, c.rows, width, how, tile);
}

static void TYPED(multiply_few_rows)(view c, assignment how, TYPED(slice) * slab, view b) {
    int64_t left = 0;
    for (; left + TILE_WIDTH <= c.cols; left += TILE_WIDTH)
        TYPED(multiply_low_tile)(c, how, slab, b, left, TILE_WIDTH);
    for (; left < c.cols; left++)
        TYPED(multiply_low_tile)(c, how, slab, b, left, 1);
}

/* A few columns of B stay in the first level of the cache and meet each slab in turn. The first
 * tiles each ask for one of the next columns of B and of c. */
static void TYPED(multiply_block)(view c, assignment how, TYPED(slice) * slabs, view b) {
    const int64_t terms = PARTS * b.rows;
    if (c.rows <= TYPED(STEP)) {
        TYPED(multiply_few_rows)(c, how, slabs, b);
        return;
    }
    int64_t offsets[MOST_TERMS / TERMS_FOR_A_HINT];
    for (int64_t k = 0; k < terms / TERMS_FOR_A_HINT; k++)
        offsets[k] = k * TERMS_FOR_A_HINT * (int64_t)sizeof(REAL);
    c.type = b.type = TYPE_TAG; /* as the compiler now knows */
    for (int64_t left = 0; left < c.cols; left += TILE_WIDTH) {
        const REAL *of_b[TILE_WIDTH];
        for (int j = 0; j < TILE_WIDTH; j++)
            of_b[j] = (const REAL *)TYPED(column)(b, smaller(left + j, b.cols - 1));
        for (int64_t s = 0, top = 0; top < c.rows; s++, top += TYPED(SLAB_ROWS)) {
            const view part = view_part(c, top, left, smaller(TYPED(SLAB_ROWS), c.rows - top),
                                        smaller(TILE_WIDTH, c.cols - left));
            const int64_t next = left + TILE_WIDTH + smaller(s, TILE_WIDTH - 1);
            _Alignas(CACHE_LINE) TYPED(slice) tile[TILE_WIDTH];
            for (int j = 0; j < TILE_WIDTH && j < part.cols; j++) {
                __builtin_prefetch(TYPED(column)(part, j));
                __builtin_prefetch(TYPED(column)(part, j) + part.rows - 1);
            }
            TYPED(sum_tile)
            (tile, slabs + s * terms, of_b, terms, hints_for(b, next, c, next, offsets));
            TYPED(store_tile)(part, how, tile);
        }
    }
}

static void TYPED(multiply_in_tiles)(view c, assignment how, multiplicand a, view b) {
    enum { ROOM = BLOCK_BYTES / sizeof(TYPED(slice)) };
    _Alignas(CACHE_LINE) TYPED(slice) block[ROOM];
    const int64_t depth = even_part(b.rows, MOST_TERMS / PARTS);
    const int64_t slabs = even_part(divide_up(c.rows, TYPED(SLAB_ROWS)), ROOM / (PARTS * depth));
    for (int64_t k = 0; k * depth < b.rows; k++, how = adding(how)) {
        const span terms = nth_span(k, depth, b.rows);
        for (int64_t i = 0; i * slabs * TYPED(SLAB_ROWS) < c.rows; i++) {
            const span rows = nth_span(i, slabs * TYPED(SLAB_ROWS), c.rows);
            TYPED(gather_block)(block, in_rows(in_columns(a, terms), rows), span_length(terms));
            TYPED(multiply_block)(view_rows(c, rows), how, block, view_rows(b, terms));
        }
    }
}
