/* The kernels of passes.c. */

static NUMBER *TYPED(entry)(view a, int64_t i, int64_t j) {
    return (NUMBER *)a.values + i + j * a.stride;
}

static void TYPED(keep_signs)(const void *job, span columns, tally *found) {
    (void)found;
    const view a = ((const pass *)job)->a;
    for (int64_t j = columns.begin; j < columns.end; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            NUMBER *x = TYPED(entry)(a, i, j);
            *x = (NUMBER)complex_from(sign_of(scalar_from(*x)));
        }
}

/* Zero times x is zero only for finite x. Many sums at once let this keep up with memory. */
static bool TYPED(all_finite)(const REAL *x, int64_t count) {
    enum { SUMS = 16 };
    REAL zeros[SUMS] = {0}, total = 0;
    int64_t k = 0;
    for (; k + SUMS <= count; k += SUMS)
#pragma omp simd
        for (int s = 0; s < SUMS; s++)
            zeros[s] += 0 * x[k + s];
    for (; k < count; k++)
        total += 0 * x[k];
    for (int s = 0; s < SUMS && count >= SUMS; s++)
        total += zeros[s];
    return total == 0;
}

static void TYPED(find)(const void *job, span columns, tally *found) {
    const pass *p = job;
    const view own = view_columns(p->a, columns);
    if (p->what == NOT_FINITE && has_no_gaps(own) &&
        TYPED(all_finite)(own.values, PARTS * own.rows * own.cols))
        return;
    for (int64_t j = columns.begin; j < columns.end; j++) {
        const NUMBER *x = TYPED(entry)(p->a, 0, j);
        if (p->what == NOT_FINITE && TYPED(all_finite)((const REAL *)x, PARTS * p->a.rows))
            continue;
        for (int64_t i = 0; i < p->a.rows; i++)
            if (p->what == NOT_FINITE ? !is_finite(x[i]) : x[i] == 0) {
                tally_fault(found, 0, i + j * p->a.rows);
                return;
            }
    }
}
