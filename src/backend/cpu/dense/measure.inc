/* The moduli in rows and columns. Vector loops come first, and lines near the ends of the range are
 * then measured again, an entry at a time. */

ALWAYS_INLINE double TYPED(modulus_at)(view a, int64_t i, int64_t j) {
    return modulus_of(scalar_from(TYPED(column)(a, j)[i]));
}

ALWAYS_INLINE line_measure TYPED(column_with_care)(view a, span rows, int64_t j,
                                                   const double *weights) {
    line_measure line = {0};
    for (int64_t i = rows.begin; i < rows.end; i++)
        measure_add(&line, TYPED(modulus_at)(a, i, j) * weight_at(weights, i), i);
    return line;
}

static void TYPED(rows_with_care)(view a, const double *weights, line_measure *lines) {
    memset(lines, 0, (size_t)a.rows * sizeof *lines);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            measure_add(&lines[i], TYPED(modulus_at)(a, i, j) * weight_at(weights, j), j);
}

ALWAYS_INLINE pack TYPED(moduli)(const NUMBER *x, pack weights) {
    if (PARTS == 1)
        return (pack)((pack_bits)load_pack(x, SINGLE, 0) & INT64_MAX) * weights;
    pack re = {0}, im = {0};
    for (int k = 0; k < PACK; k++)
        re[k] = ((const REAL *)&x[k])[0], im[k] = ((const REAL *)&x[k])[PARTS - 1];
    re *= weights, im *= weights;
    return root_of(re * re + im * im);
}

static line_measure TYPED(measure_column)(view a, int64_t j, const double *weights) {
    const int64_t packed = a.rows - a.rows % PACK;
    pack place = {0}, ones = place + 1;
    pack_measure m = {place, place, place, place};
    for (int64_t i = 0; i < packed; i += PACK, place += PACK) {
        pack weight = weights ? load_pack(weights + i, false, 0) : ones;
        pack_measure_add(&m, TYPED(moduli)(TYPED(column)(a, j) + i, weight), place);
    }
    line_measure line = {0}, part;
    for (int k = 0; k < PACK; k++)
        read_lane(&m, k, &part), part.place += k, measure_merge(&line, part);
    measure_merge(&line, TYPED(column_with_care)(a, (span){packed, a.rows}, j, weights));
    if (is_ordinary(&line, PARTS == 2))
        return line;
    return TYPED(column_with_care)(a, (span){0, a.rows}, j, weights);
}

/* Of the first PACK short columns, each in one lane. */
ALWAYS_INLINE void TYPED(measure_abreast)(view a, const double *weights, line_measure *lines) {
    pack place = {0};
    pack_measure m = {place, place, place, place};
    for (int64_t i = 0; i < a.rows; i++, place += 1) {
        NUMBER row[PACK];
        for (int k = 0; k < PACK; k++)
            row[k] = TYPED(column)(a, smaller(k, a.cols - 1))[i];
        pack_measure_add(&m, TYPED(moduli)(row, (pack){0} + weight_at(weights, i)), place);
    }
#pragma GCC unroll PACK
    for (int k = 0; k < PACK; k++) {
        if (k == a.cols)
            return;
        read_lane(&m, k, &lines[k]);
        if (!is_ordinary(&lines[k], PARTS == 2))
            lines[k] = TYPED(column_with_care)(a, (span){0, a.rows}, k, weights);
    }
}

static void TYPED(measure_columns)(view a, const double *weights, line_measure *lines) {
    enum { SHORT_COLUMN = 40 };
    a.type = TYPE_TAG;
    if (a.rows > SHORT_COLUMN)
        for (int64_t j = 0; j < a.cols; j++)
            lines[j] = TYPED(measure_column)(a, j, weights);
    else
        for (int64_t j = 0; j < a.cols; j += PACK)
            TYPED(measure_abreast)(view_columns(a, (span){j, a.cols}), weights, lines + j);
}

/* Adds `width` columns from j on, to a measure for each pack of rows. */
ALWAYS_INLINE void TYPED(measure_across)(pack_measure *m, view a, const double *weights, int64_t j,
                                         int width) {
    pack weight[TILE_WIDTH], place[TILE_WIDTH];
    for (int k = 0; k < width; k++)
        weight[k] = (pack){0} + weight_at(weights, j + k), place[k] = (pack){0} + (double)(j + k);
    for (int64_t i = 0; i < a.rows; i += PACK) {
        pack_measure rows = *m;
        for (int k = 0; k < width; k++)
            pack_measure_add(&rows, TYPED(moduli)(TYPED(column)(a, j + k) + i, weight[k]),
                             place[k]);
        *m++ = rows;
    }
}

/* Of whole packs of rows, up to MEASURED_TOGETHER. */
static void TYPED(measure_band)(view a, const double *weights, line_measure *lines) {
    pack_measure m[MEASURED_TOGETHER / PACK];
    memset(m, 0, (size_t)(a.rows / PACK) * sizeof *m);
    int64_t j = 0;
    for (; j + TILE_WIDTH <= a.cols; j += TILE_WIDTH)
        TYPED(measure_across)(m, a, weights, j, TILE_WIDTH);
    for (; j < a.cols; j++)
        TYPED(measure_across)(m, a, weights, j, 1);
    bool all_ordinary = true;
    for (int i = 0; i < a.rows; i++) {
        read_lane(&m[i / PACK], i % PACK, &lines[i]);
        all_ordinary &= is_ordinary(&lines[i], PARTS == 2);
    }
    if (!all_ordinary)
        TYPED(rows_with_care)(a, weights, lines);
}

static void TYPED(measure)(view a, bool by_rows, const double *weights, line_measure *lines) {
    enum { SHORT_ROW = 12 };
    if (!by_rows) {
        TYPED(measure_columns)(a, weights, lines);
        return;
    }
    const int64_t packed = a.cols > SHORT_ROW ? a.rows - a.rows % PACK : 0;
    for (int64_t k = 0; k * MEASURED_TOGETHER < packed; k++) {
        span band = nth_span(k, MEASURED_TOGETHER, packed);
        TYPED(measure_band)(view_rows(a, band), weights, lines + band.begin);
    }
    TYPED(rows_with_care)(view_rows(a, (span){packed, a.rows}), weights, lines + packed);
}
