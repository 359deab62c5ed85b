#include "blas.h"

#include <limits.h>

#include "blas_library.h"
#include "types.h"

typedef struct shape {
    int rows, cols, stride;
} shape;

static shape shape_of(view a) {
    return (shape){(int)a.rows, (int)a.cols, (int)(a.cols == 1 ? a.rows : a.stride)};
}

/* A complex number starts with its real part, so each of these serves two types. */
static const void *constant(axeb_type type, int value) {
    static const float complex singles[] = {-1, 0, 1};
    static const double complex doubles[] = {-1, 0, 1};
    return type_is_single(type) ? (const void *)&singles[1 + value] : &doubles[1 + value];
}

static void call_blas(view c, assignment how, multiplicand a, multiplicand b) {
    const void *alpha = constant(c.type, is_negated(how) ? -1 : 1),
               *beta = constant(c.type, keeps_target(how));
    const char *op_a = &"NTC"[a.op], *op_b = &"NTC"[b.op];
    const shape sa = shape_of(a.a), sb = shape_of(b.a), sc = shape_of(c);
    const int adjacent = 1, depth = (int)rows_of(b);
    int threads = blas_begin_call();
    if (c.cols == 1 && b.op == AXEB_PLAIN)
        blas_routines(c.type)->gemv(op_a, &sa.rows, &sa.cols, alpha, a.a.values, &sa.stride,
                                    b.a.values, &adjacent, beta, c.values, &adjacent, 1);
    else
        blas_routines(c.type)->gemm(op_a, op_b, &sc.rows, &sc.cols, &depth, alpha, a.a.values,
                                    &sa.stride, b.a.values, &sb.stride, beta, c.values, &sc.stride,
                                    1, 1);
    blas_end_call(threads);
}

/* BLAS's integers hold every size, but not every stride. A single column needs none. */
static bool blas_takes(view a) {
    return a.cols == 1 || a.stride <= INT_MAX;
}

void blas_multiply(view c, assignment how, multiplicand a, multiplicand b) {
    if (view_is_empty(c) || rows_of(b) == 0)
        return;
    if (!blas_takes(c) || (!blas_takes(b.a) && b.op == AXEB_PLAIN)) {
        for (span j = {0, 1}; j.begin < c.cols; j = span_shifted(j, 1))
            blas_multiply(view_columns(c, j), how, a, in_columns(b, j));
    } else if (!blas_takes(a.a) && a.op != AXEB_PLAIN) {
        for (span i = {0, 1}; i.begin < c.rows; i = span_shifted(i, 1))
            blas_multiply(view_rows(c, i), how, in_rows(a, i), b);
    } else if (!blas_takes(a.a) || !blas_takes(b.a)) {
        for (span k = {0, 1}; k.begin < rows_of(b); k = span_shifted(k, 1)) {
            call_blas(c, how, in_columns(a, k), in_rows(b, k));
            how = adding(how);
        }
    } else {
        call_blas(c, how, a, b);
    }
}
