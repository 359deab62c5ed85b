/* Whether a view is free of infinities and NaN. */

/* Zero times x is zero only for finite x. Short sums that overlap let this keep up with memory. */
static bool TYPED(all_finite)(view a) {
    enum { VECTORS = 8, AT_ONCE = VECTORS * TYPED(REALS) };
    TYPED(reals) zeros = {0};
    REAL zero = 0;
    a = has_no_gaps(a) ? as_one_column(a) : a;
    for (int64_t j = 0, reals = PARTS * a.rows; j < a.cols; j++) {
        const REAL *x = (const REAL *)TYPED(column)(a, j);
        int64_t i = 0;
        for (; i + AT_ONCE <= reals; i += AT_ONCE) {
            TYPED(reals) some = 0 * *(const TYPED(reals) *)(x + i);
            for (int v = 1; v < VECTORS; v++)
                some += 0 * ((const TYPED(reals) *)(x + i))[v];
            zeros += some;
        }
        for (; i + TYPED(REALS) <= reals; i += TYPED(REALS))
            zeros += 0 * *(const TYPED(reals) *)(x + i);
        for (; i < reals; i++)
            zero += 0 * x[i];
    }
    return zero + TYPED(total)(zeros) == 0;
}
