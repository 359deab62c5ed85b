/* Substitution with a small triangle. */

/* The transpose of op(T), with its lines in the order of the solve, which makes it upper. */
static view TYPED(gather_triangle)(const triangular_system *s, NUMBER *room) {
    const int64_t rows = s->t.rows, direction = runs_downward(s) ? 1 : -1;
    const int64_t down = direction * (s->op == AXEB_PLAIN ? 1 : s->t.stride),
                  across = direction * (s->op == AXEB_PLAIN ? s->t.stride : 1);
    const NUMBER *t = direction == 1 ? s->t.values : TYPED(column)(s->t, rows - 1) + rows - 1;
    const bool conjugates = s->op == AXEB_CONJUGATE_TRANSPOSE;
    for (int64_t j = 0; j < rows; j++)
        for (int64_t i = j; i < rows; i++) {
            NUMBER x = t[i * down + j * across];
            room[j + i * rows] = conjugates ? TYPED(conjugate)(x) : x;
        }
    return view_packed(TYPE_TAG, rows, rows, room);
}

/* The row that is solved first, in column j. The next one lies `direction` further. */
static NUMBER *TYPED(first_unknown)(const triangular_system *s, int64_t j, int64_t *direction) {
    *direction = runs_downward(s) ? 1 : -1;
    return TYPED(column)(s->b, j) + (*direction == 1 ? 0 : s->b.rows - 1);
}

/* It divides by the diagonal, whose reciprocals may overflow. */
static void TYPED(substitute_column)(const triangular_system *s, view u, int64_t j) {
    int64_t direction = 0;
    NUMBER *b = TYPED(first_unknown)(s, j, &direction);
    for (int64_t i = 0; i < u.rows; i++) {
        const NUMBER *row = TYPED(column)(u, i);
        NUMBER x = b[i * direction];
        for (int64_t k = 0; k < i; k++)
            x -= row[k] * b[k * direction];
        b[i * direction] = is_unit(s->triangle) ? x : TYPED(divide)(x, row[i]);
    }
}

enum { TYPED(ABREAST) = TYPED(HEIGHT) * TYPED(REALS) / PARTS };

/* X^T = B^T u^-1, with each of those columns in one lane of a tile. */
static void TYPED(substitute_abreast)(const triangular_system *s, view u, span columns,
                                      const NUMBER *reciprocals) {
    _Alignas(CACHE_LINE) TYPED(run) runs[WIDE_LEAF_ROWS];
    int64_t direction = 0;
    NUMBER *b = TYPED(first_unknown)(s, columns.begin, &direction);
    const int64_t stride = s->b.stride, width = span_length(columns);
    for (int64_t i = 0; i < u.rows; i++) {
        NUMBER *lanes = (NUMBER *)runs[i];
        if (width < TYPED(ABREAST))
            TYPED(clear)(lanes, TYPED(ABREAST));
        for (int64_t c = 0; c < width; c++)
            lanes[c] = b[i * direction + c * stride];
    }
    for (int64_t k = 0; k * TILE_WIDTH < u.rows; k++)
        TYPED(tile_by_upper)(runs, 0, nth_span(k, TILE_WIDTH, u.rows), u, reciprocals);
    for (int64_t c = 0; c < width; c++)
        for (int64_t i = 0; i < u.rows; i++)
            b[i * direction + c * stride] = ((const NUMBER *)runs[i])[c];
}

/* Returns whether all of them keep their digits. */
static bool TYPED(invert_diagonal)(view u, bool is_unit, NUMBER *reciprocals) {
    for (int64_t i = 0; i < u.rows; i++) {
        NUMBER x = is_unit ? 1 : TYPED(column)(u, i)[i];
        if (TYPED(taming_scale)(x) != 1)
            return false;
        reciprocals[i] = is_unit ? 1 : 1 / x;
    }
    return true;
}

static void TYPED(substitute)(const triangular_system *s) {
    NUMBER room[WIDE_LEAF_ROWS * WIDE_LEAF_ROWS], reciprocals[WIDE_LEAF_ROWS];
    const view u = TYPED(gather_triangle)(s, room);
    const int64_t cols = s->b.cols;
    if (cols > 2 && TYPED(invert_diagonal)(u, is_unit(s->triangle), reciprocals))
        for (int64_t k = 0; k * TYPED(ABREAST) < cols; k++)
            TYPED(substitute_abreast)(s, u, nth_span(k, TYPED(ABREAST), cols), reciprocals);
    else
        for (int64_t j = 0; j < cols; j++)
            TYPED(substitute_column)(s, u, j);
}
