/* The arithmetic of threshold.c. */

static inline double TYPED(size_of)(NUMBER x) {
    return fabs(creal(x)) + (PARTS == 2 ? fabs(cimag(x)) : 0);
}

/* Returns the size of its largest entry. */
static double TYPED(take_up_row)(thresher *t, int32_t row) {
    const NUMBER *values = t->a->values;
    NUMBER *dense = t->dense;
    double largest = 0;
    for (int64_t p = t->a->offsets[row]; p < t->a->offsets[row + 1]; p++) {
        double size = TYPED(size_of)(dense[t->a->columns[p]] = values[p]);
        largest = size > largest ? size : largest;
        set_add(&t->set, t->place[t->a->columns[p]]);
        t->waiting[t->a->columns[p]]--;
    }
    set_add(&t->set, row);
    t->is_empty = largest == 0;
    return t->is_empty ? 1 : fmax(largest, DBL_MIN);
}

/* Leaves the multipliers that matter, the pivot, and all that is right of it. A place that holds
 * zero may not be in the set yet, which saves a second array to say so. */
static void TYPED(eliminate)(thresher *t, int32_t row, double unit) {
    const csr lu = t->rows.lu;
    const NUMBER *values = lu.values;
    const int32_t *place = t->place;
    NUMBER *dense = t->dense;
    column_set set = t->set;
    int32_t count = 0, k = 0;
    while ((k = set_take(&set)) < row) {
        int32_t column = t->order[k];
        double weight = TYPED(size_of)(dense[column]) * unit * t->gains[k];
        if (weight <= t->rule.tolerance) {
            dense[column] = 0, t->has_dropped |= weight > 0;
            continue;
        }
        span above = beyond_pivot(&lu, k);
        NUMBER multiplier = dense[column] /= values[above.begin - 1];
        t->entries[count++] = (candidate){column, as_weight(weight)};
        for (int64_t p = above.begin; p < above.end; p++) {
            int32_t j = lu.columns[p];
            if (dense[j] == 0)
                set_add(&set, place[j]);
            dense[j] -= multiplier * values[p];
        }
    }
    for (t->lower = count; k != NO_COLUMN; k = set_take(&set))
        t->entries[count++] =
            (candidate){t->order[k], as_weight(TYPED(size_of)(dense[t->order[k]]) * unit)};
    t->set = set, t->count = count;
}

static void TYPED(choose_pivot)(thresher *t, int32_t row, double size) {
    candidate *pivot = &t->entries[t->lower];
    int32_t rival = t->lower;
    for (int32_t k = t->lower + 1; k < t->count; k++)
        rival = t->entries[k].weight > t->entries[rival].weight ? k : rival;
    if (pivot->weight < least_pivot(t, t->entries[rival].weight))
        swap_columns(t, row, rival);

    NUMBER *value = (NUMBER *)t->dense + pivot->column;
    double epsilon = type_epsilon(TYPE_TAG);
    if (needs_mending(t, pivot->weight, epsilon))
        *value = (REAL)(sqrt(epsilon) * size);
    t->has_failed = *value == 0 || !is_finite(*value);
    t->gains[row] = fmax(1, size / TYPED(size_of)(*value));
    pivot->weight = INFINITY;
}

static axeb_status TYPED(keep_row)(thresher *t, int32_t row) {
    NUMBER *dense = t->dense;
    int32_t count = t->lower + 1;
    for (int32_t k = count; k < t->count; k++) {
        candidate e = {t->entries[k].column, as_weight(t->entries[k].weight * t->gains[row])};
        if (e.weight > t->rule.tolerance)
            t->entries[count++] = e;
        else
            dense[e.column] = 0, t->has_dropped |= e.weight > 0;
    }
    t->count = count;
    int32_t length = (int32_t)smaller(count, allowance(t, row));
    if (length < count)
        keep_heaviest(t, length);

    csr *lu = &t->rows.lu;
    int64_t p = lu->nnz;
    TRY(growing_add_row(&t->rows, length, 0));
    for (int32_t k = 0; k < count; k++) {
        int32_t column = t->entries[k].column;
        if (t->entries[k].weight >= 0) {
            lu->lower[row] += k < t->lower;
            lu->columns[p] = column, ((NUMBER *)lu->values)[p++] = dense[column];
        }
        dense[column] = 0;
    }
    return AXEB_OK;
}

static axeb_status TYPED(keep_unit_row)(thresher *t, int32_t row) {
    csr *lu = &t->rows.lu;
    TRY(growing_add_row(&t->rows, 1, 0));
    lu->columns[lu->nnz - 1] = t->order[row], ((NUMBER *)lu->values)[lu->nnz - 1] = 1;
    return AXEB_OK;
}

/* Gives the columns the numbers of their places, and sorts each row again. */
static void TYPED(renumber)(thresher *t) {
    const csr *lu = &t->rows.lu;
    NUMBER *values = lu->values, *dense = t->dense;
    for (int32_t row = 0; row < lu->rows; row++) {
        span right = beyond_pivot(lu, row);
        for (int64_t p = lu->offsets[row]; p < right.end; p++)
            lu->columns[p] = t->place[lu->columns[p]];
        for (int64_t p = right.begin; p < right.end; p++)
            set_add(&t->set, lu->columns[p]), dense[lu->columns[p]] = values[p];
        for (int32_t k; (k = set_take(&t->set)) != NO_COLUMN; right.begin++)
            lu->columns[right.begin] = k, values[right.begin] = dense[k];
    }
}

static axeb_status TYPED(factor_rows)(thresher *t) {
    int32_t row = 0;
    for (; row < t->a->rows && !t->has_failed; row++) {
        double size = TYPED(take_up_row)(t, row);
        TYPED(eliminate)(t, row, 1 / size);
        TYPED(choose_pivot)(t, row, size);
        TRY(TYPED(keep_row)(t, row));
    }
    for (; row < t->a->rows; row++)
        TRY(TYPED(keep_unit_row)(t, row));
    if (t->has_swapped)
        TYPED(renumber)(t);
    return AXEB_OK;
}
