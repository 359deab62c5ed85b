/* Substitution with a triangle that the cache holds. */

/* It divides by the diagonal, whose reciprocals may overflow. */
static void TYPED(substitute_singly)(const triangular_system *s) {
    const walk l = as_lower(s), unknowns = unknowns_in_rows(s);
    const int64_t order = s->t.rows, next = unknowns.across;
    for (int64_t c = 0; c < s->b.cols; c++) {
        NUMBER *b = (NUMBER *)unknowns.first + c * unknowns.down;
        for (int64_t j = 0; j < order; j++) {
            if (!is_unit(s->triangle))
                b[j * next] = TYPED(divide)(b[j * next], TYPED(met)(l, j, j));
            const NUMBER x = b[j * next];
            for (int64_t i = j + 1; i < order; i++)
                b[i * next] -= TYPED(met)(l, i, j) * x;
        }
    }
}

/* ---- Many columns, each in one lane of a slab ---- */

/* The rows of as_lower() without gaps, but with reciprocals on the diagonal. Returns whether all of
 * those keep their digits. */
static bool TYPED(gather_triangle)(const triangular_system *s, NUMBER *rows) {
    const walk l = as_lower(s);
    for (int64_t i = 0; i < s->t.rows; i++) {
        const NUMBER diagonal = is_unit(s->triangle) ? 1 : TYPED(met)(l, i, i);
        if (TYPED(taming_scale)(diagonal) != 1)
            return false;
        for (int64_t j = 0; j < i; j++)
            *rows++ = TYPED(met)(l, i, j);
        *rows++ = 1 / diagonal;
    }
    return true;
}

/* Unknown i, from its row of the triangle and the sum of its terms before `first`. */
ALWAYS_INLINE void TYPED(find_unknown)(TYPED(slice) * slab, const REAL *row, int64_t first, int i,
                                       const TYPED(slice) known) {
    const int64_t own = PARTS * (first + i);
    const NUMBER reciprocal = ((const NUMBER *)row)[first + i];
    TYPED(slice) rest;
    for (int v = 0; v < TILE_HEIGHT; v++)
        rest[v] = slab[own][v] - known[v];
    for (int64_t n = 0, k = PARTS * first; n < PARTS * (int64_t)i; n++, k++)
        for (int v = 0; v < TILE_HEIGHT; v++)
            rest[v] -= slab[k][v] * row[k];
    for (int v = 0; v < TILE_HEIGHT; v++)
        TYPED(put)(slab + own, v, TYPED(plus_times)((TYPED(reals)){0}, rest[v], reciprocal));
}

/* A tile's width of them. Their sums lie so many vectors apart. */
ALWAYS_INLINE void TYPED(find_unknowns)(TYPED(slice) * slab, const NUMBER *rows, int64_t first,
                                        int64_t order, const TYPED(reals) * known, int64_t apart) {
#pragma GCC unroll TILE_WIDTH
    for (int i = 0; i < TILE_WIDTH; i++)
        if (first + i < order)
            TYPED(find_unknown)
    (slab, (const REAL *)&rows[in_triangle(0, first + i)], first, i, known + i * apart);
}

/* A tile's width of unknowns at a time. It wishes for the columns of b from `next` on. */
static void TYPED(solve_slab)(TYPED(slice) * slab, const NUMBER *rows, int64_t order,
                              const wish_list *wishes, view b, int64_t next) {
    b.type = TYPE_TAG;
    const TYPED(slice) none = {0};
    TYPED(find_unknowns)(slab, rows, 0, order, none, 0);
    for (int64_t first = TILE_WIDTH, wished = 0; first < order; first += TILE_WIDTH) {
        _Alignas(CACHE_LINE) TYPED(slice) known[TILE_WIDTH];
        const REAL *of_l[TILE_WIDTH];
        for (int i = 0; i < TILE_WIDTH; i++)
            of_l[i] = (const REAL *)&rows[in_triangle(0, smaller(first + i, order - 1))];
        const hints soon = hints_for(b, next, b, next + 1, wishes->offsets + wished);
        TYPED(sum_tile)(known, slab, of_l, PARTS * first, soon);
        if ((wished += PARTS * first / TERMS_FOR_A_HINT) >= wishes->count)
            wished = 0, next += 2;
        TYPED(find_unknowns)(slab, rows, first, order, (TYPED(reals) *)known, TILE_HEIGHT);
    }
}

/* Makes the swaps, but a row that they bring to the top goes to the slab instead. No later one
 * names it again. */
static void TYPED(gather_pivot_rows)(TYPED(slice) * slab, view b, swaps s) {
    for (int v = 0; v < TILE_HEIGHT; v++) {
        NUMBER *columns[TYPED(STEP)];
        for (int n = 0; n < TYPED(STEP); n++)
            columns[n] = TYPED(column)(b, v * TYPED(STEP) + n);
        for (int64_t k = 0; k < span_length(s.steps); k++) {
            const int64_t pivot = s.with[s.steps.begin + k] - s.origin;
            TYPED(put)(slab + PARTS * k, v, TYPED(collect)(columns, pivot));
            for (int n = 0; n < TYPED(STEP); n++)
                columns[n][pivot] = columns[n][k];
        }
    }
}

/* The swaps wait for memory and the sums do not, so the sums ask for what the next swaps want. */
static void TYPED(substitute)(const triangular_system *s, swaps w) {
    enum { MOST = TALLEST_LEAF(sizeof(NUMBER)) };
    NUMBER rows[MOST * (MOST + 1) / 2];
    _Alignas(CACHE_LINE) TYPED(slice) slab[PARTS * MOST];
    if (!TYPED(gather_triangle)(s, rows)) {
        make_swaps(s->b, w, false);
        TYPED(substitute_singly)(s);
        return;
    }
    const int64_t order = s->t.rows;
    wish_list wishes;
    list_wishes(&wishes, TYPE_TAG, order, w);
    walk x = unknowns_in_rows(s);
    NUMBER *const first = x.first;
    for (int64_t left = 0; left < s->b.cols; left += TYPED(SLAB_ROWS)) {
        const span own = {left, smaller(left + TYPED(SLAB_ROWS), s->b.cols)};
        x.first = first + left * x.down;
        if (w.with && span_length(own) == TYPED(SLAB_ROWS)) {
            TYPED(gather_pivot_rows)(slab, view_columns(s->b, own), w);
        } else {
            make_swaps(view_columns(s->b, own), w, false);
            TYPED(gather_slab)(slab, x, span_length(own), order);
        }
        TYPED(solve_slab)(slab, rows, order, &wishes, s->b, own.end);
        TYPED(scatter_slab)(x, slab, span_length(own), order);
    }
}
