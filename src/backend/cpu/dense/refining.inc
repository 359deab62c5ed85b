/* The kernel of refining.c. */

/* Both are scaled alike, so that their products stay in range. */
static WIDE TYPED(multiple_along)(const NUMBER *direction, const NUMBER *target, int64_t rows,
                                  const double *weights, double scale) {
    double square = 0, re = 0, im = 0;
#pragma omp simd reduction(+ : square, re, im)
    for (int64_t i = 0; i < rows; i++) {
        WIDE d = direction[i] * weights[i] * scale, t = target[i] * weights[i] * scale;
        square += creal(d) * creal(d), re += creal(d) * creal(t);
        if (PARTS == 2) {
            square += cimag(d) * cimag(d), re += cimag(d) * cimag(t);
            im += creal(d) * cimag(t) - cimag(d) * creal(t);
        }
    }
    return square == 0 ? 0 : (WIDE)complex_from((scalar){re / square, im / square});
}

static void TYPED(subtract_multiple)(view y, WIDE multiple, view x) {
    for (int64_t i = 0; i < y.rows; i++)
        ((NUMBER *)y.values)[i] -= (NUMBER)multiple * ((const NUMBER *)x.values)[i];
}

static void TYPED(project_columns)(const void *job, span columns, tally *found) {
    (void)found;
    const projection *p = job;
    for (int64_t j = columns.begin; j < columns.end; j++) {
        view r = view_column(p->target.r, j), along = view_column(p->direction.r, j);
        line_measure line;
        p->leaf->measure(along, false, p->weights, &line);
        WIDE multiple = TYPED(multiple_along)(along.values, r.values, r.rows, p->weights,
                                              scale_for(line.largest));
        TYPED(subtract_multiple)(r, multiple, along);
        view x = view_column(p->target.x, j);
        if (!view_is_empty(p->target.x))
            TYPED(subtract_multiple)(x, multiple, view_column(p->direction.x, j));
    }
}
