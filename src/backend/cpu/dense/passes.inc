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

static void TYPED(find)(const void *job, span columns, tally *found) {
    const pass *p = job;
    if (p->what == NOT_FINITE && p->leaf->all_finite(view_columns(p->a, columns)))
        return;
    for (int64_t j = columns.begin; j < columns.end; j++)
        for (int64_t i = 0; i < p->a.rows; i++) {
            const NUMBER x = *TYPED(entry)(p->a, i, j);
            if (p->what == NOT_FINITE ? !is_finite(x) : x == 0) {
                tally_fault(found, 0, i + j * p->a.rows);
                return;
            }
        }
}
