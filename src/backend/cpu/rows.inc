/* The kernels of rows.c. */

static void TYPED(merge_values)(const void *job, span entries, tally *found) {
    (void)found;
    const rows_job r = *(const rows_job *)job;
    const NUMBER *from = r.x;
    NUMBER *to = r.y;
    for (int64_t p = entries.begin; p < entries.end; p++) {
        NUMBER sum = from[r.merge.sources[r.merge.runs[p]]];
        for (int64_t k = r.merge.runs[p] + 1; k < r.merge.runs[p + 1]; k++)
            sum += from[r.merge.sources[k]];
        to[p] = sum;
    }
}

static void TYPED(multiply)(const void *job, span rows, tally *found) {
    (void)found;
    const rows_job r = *(const rows_job *)job;
    const NUMBER *values = r.a.values, *x = r.x;
    NUMBER *y = r.y;
    WIDE alpha = (WIDE)complex_from(r.alpha), beta = (WIDE)complex_from(r.beta);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        WIDE sum = 0;
        prefetch_beyond(values + r.a.offsets[row]), prefetch_beyond(r.a.columns + r.a.offsets[row]);
        for (int64_t p = r.a.offsets[row]; p < r.a.offsets[row + 1]; p++)
            sum += (WIDE)values[p] * x[r.a.columns[p]];
        y[row] = (NUMBER)(beta == 0 ? alpha * sum : alpha * sum + beta * y[row]);
    }
}

static void TYPED(invert)(const void *job, span rows, tally *found) {
    const rows_job r = *(const rows_job *)job;
    const NUMBER *values = r.a.values;
    NUMBER *d = r.y;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        NUMBER pivot = values[r.a.offsets[row] + r.a.lower[row]];
        d[row] = 1 / pivot;
        if (pivot == 0)
            tally_fault(found, ZERO_PIVOT, row);
        else if (!is_finite(pivot) || !is_finite(d[row]))
            tally_fault(found, OVERFLOWED, row);
    }
}
