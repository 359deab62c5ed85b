/* The kernels of vectors.c. */

static void TYPED(add_squares)(const void *job, span items, tally *found) {
    const REAL *x = ((const vector_job *)job)->x;
    squares sum = {0};
    for (int64_t k = PARTS * items.begin; k < PARTS * items.end; k++)
        squares_add(&sum, x[k]);
    found->squares = sum;
}

static void TYPED(find_non_finite)(const void *job, span items, tally *found) {
    const NUMBER *x = ((const vector_job *)job)->x;
    int64_t k = items.begin;
    while (k < items.end && is_finite(x[k]))
        k++;
    if (k < items.end)
        tally_fault(found, 0, k);
}

static void TYPED(gather)(const void *job, span items, tally *found) {
    (void)found;
    const vector_job v = *(const vector_job *)job;
    const NUMBER *x = v.x;
    NUMBER *y = v.y;
    for (int64_t k = items.begin; k < items.end; k++)
        y[k] = (NUMBER)(v.scale * x[v.order ? v.order[k] : k]);
}

static void TYPED(scatter_add)(const void *job, span items, tally *found) {
    (void)found;
    const vector_job v = *(const vector_job *)job;
    const NUMBER *x = v.x;
    NUMBER *y = v.y;
    for (int64_t k = items.begin; k < items.end; k++)
        y[v.order ? v.order[k] : k] += x[k];
}

static void TYPED(convert)(const void *job, span items, tally *found) {
    (void)found;
    const vector_job v = *(const vector_job *)job;
    NUMBER *y = v.y;
    for (int64_t k = items.begin; k < items.end; k++)
        y[k] = (NUMBER)complex_from(scalar_at(v.x_type, v.x, k));
}

static void TYPED(randomize)(const void *job, span items, tally *found) {
    (void)found;
    const vector_job v = *(const vector_job *)job;
    NUMBER *y = v.y;
    for (int64_t k = items.begin; k < items.end; k++)
        y[k] = (REAL)(random_unit(v.seed, (uint64_t)k) - 0.5);
}

static void TYPED(scale)(const void *job, span items, tally *found) {
    (void)found;
    const vector_job v = *(const vector_job *)job;
    const NUMBER *d = v.d, *x = v.x;
    NUMBER *y = v.y;
    for (int64_t k = items.begin; k < items.end; k++)
        y[k] = d[k] * x[v.order ? v.order[k] : k];
}
