/* LU of a few columns, one at a time. */

static inline REAL TYPED(larger)(REAL so_far, REAL next) {
    return next > so_far ? next : so_far;
}

/* Several maxima at once fill the vector registers. They pass over any NaN. */
static REAL TYPED(largest_size)(const NUMBER *x, span rows) {
    enum { AT_ONCE = 16 };
    REAL maxima[AT_ONCE] = {0}, largest = 0;
    int64_t i = rows.begin;
    for (; i + AT_ONCE <= rows.end; i += AT_ONCE)
#pragma omp simd
        for (int k = 0; k < AT_ONCE; k++)
            maxima[k] = TYPED(larger)(maxima[k], TYPED(size_of)(x[i + k]));
    for (; i < rows.end; i++)
        largest = TYPED(larger)(largest, TYPED(size_of)(x[i]));
    if (span_length(rows) < AT_ONCE)
        return largest;
#pragma GCC unroll 4
    for (int half = AT_ONCE / 2; half > 0; half /= 2)
        for (int k = 0; k < half; k++)
            maxima[k] = TYPED(larger)(maxima[k], maxima[k + half]);
    return TYPED(larger)(largest, maxima[0]);
}

/* The first of the largest. Only the block that holds it is read twice. */
static int64_t TYPED(pivot_among)(const NUMBER *x, span rows) {
    enum { BLOCK = 256 };
    int64_t best = rows.begin;
    REAL largest = 0;
    for (int64_t i = rows.begin; i < rows.end; i += BLOCK) {
        REAL size = TYPED(largest_size)(x, (span){i, smaller(i + BLOCK, rows.end)});
        if (size > largest)
            largest = size, best = i;
    }
    while (largest > 0 && TYPED(size_of)(x[best]) != largest)
        best++;
    return best;
}

static void TYPED(divide_all)(NUMBER *x, span rows, NUMBER pivot) {
    if (TYPED(taming_scale)(pivot) == 1) {
        NUMBER reciprocal = 1 / pivot;
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] *= reciprocal;
    } else if (pivot != 0) {
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] = TYPED(divide)(x[i], pivot);
    }
}

/* So many vectors from row i on: each column j after k gains u[j] times column k. */
ALWAYS_INLINE void TYPED(gain_across)(view strip, int64_t k, int64_t i, int vectors,
                                      const NUMBER *u) {
    TYPED(reals) x[4];
    for (int v = 0; v < vectors; v++)
        x[v] = ((const TYPED(reals) *)(TYPED(column)(strip, k) + i))[v];
    for (int64_t j = k + 1; j < strip.cols; j++) {
        TYPED(reals) *y = (TYPED(reals) *)(TYPED(column)(strip, j) + i);
        const NUMBER times = u[j];
        for (int v = 0; v < vectors; v++)
            y[v] = TYPED(plus_times)(y[v], x[v], times);
    }
}

/* Row k's multiples are taken from the rows below it, in the columns after k. Vectors keep their
 * places from step to step, so that each load finds one earlier store. */
static void TYPED(eliminate)(view strip, int64_t k) {
    NUMBER *x = TYPED(column)(strip, k), u[WIDEST_STRIP];
    const int64_t first = k + 1 + (strip.rows - k - 1) % TYPED(STEP);
    for (int64_t j = k + 1; j < strip.cols; j++) {
        NUMBER *y = TYPED(column)(strip, j);
        u[j] = -y[k];
        for (int n = 1; n < TYPED(STEP) && k + n < first; n++)
            y[k + n] += x[k + n] * u[j];
    }
    const int64_t rows_at_once = (int64_t)4 * TYPED(STEP);
    int64_t i = first;
    for (; i + rows_at_once <= strip.rows; i += rows_at_once)
        TYPED(gain_across)(strip, k, i, 4, u);
    for (; i < strip.rows; i += TYPED(STEP))
        TYPED(gain_across)(strip, k, i, 1, u);
}

static void TYPED(factor_strip)(view strip, swaps s) {
    for (int64_t k = 0; k < strip.cols; k++) {
        NUMBER *x = TYPED(column)(strip, k);
        const int64_t pivot = s.with ? TYPED(pivot_among)(x, (span){k, strip.rows}) : k;
        if (s.with)
            s.with[s.origin + k] = (int32_t)(s.origin + pivot);
        for (int64_t j = 0; j < strip.cols; j++) {
            NUMBER *y = TYPED(column)(strip, j), kept = y[k];
            y[k] = y[pivot], y[pivot] = kept;
        }
        TYPED(divide_all)(x, (span){k + 1, strip.rows}, x[k]);
        if (k + 1 < strip.cols)
            TYPED(eliminate)(strip, k);
    }
}
