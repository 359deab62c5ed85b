#include "dense_checks.h"

#include <string.h>

number small_error(void) {
    return sqrt(type_epsilon()) * (type_is_complex() ? 30 * I : 30);
}

static double column_sum(dense a, int64_t j, int64_t rows) {
    double sum = 0;
    for (int64_t i = 0; i < rows; i++)
        sum += magnitude(get(a, i, j));
    return sum;
}

static bool is_rounding(double error, double scale) {
    return error == 0 || error / scale < THRESHOLD * type_epsilon();
}

static const char *flaw_in_pivoting(factors f) {
    for (int64_t k = 0; k < steps_of(f.lu); k++) {
        if (f.pivots[k] <= k || f.pivots[k] > f.lu.rows)
            return flaw("step %ld has the pivot row %d", k + 1, f.pivots[k]);
        number pivot = get(f.lu, k, k);
        double bound = magnitude(pivot) * (1 + 8 * type_epsilon());
        for (int64_t i = k + 1; i < f.lu.rows; i++)
            if (magnitude(get(f.lu, i, k) * pivot) > bound)
                return flaw("step %ld passed over a larger pivot: L(%ld, %ld) has the size %g",
                            k + 1, i + 1, k + 1, magnitude(get(f.lu, i, k)));
    }
    return NULL;
}

/* As L's entries are small, those of column j of L U are sums of terms no larger than U's. */
static const char *flaw_in_product(factors f, dense a) {
    dense product = product_of_factors(f.lu);
    if (f.pivots)
        lapack_laswp(product, f.pivots, 1, steps_of(a), AXEB_BACKWARD);
    double a_norm = 0, error_norm = 0;
    const char *entry_flaw = NULL;
    for (int64_t j = 0; j < a.cols; j++) {
        double terms = column_sum(f.lu, j, least(j + 1, a.rows)), errors = 0;
        for (int64_t i = 0; i < a.rows; i++) {
            double error = magnitude(get(a, i, j) - get(product, i, j));
            errors += error;
            if (!entry_flaw && !is_rounding(error, terms))
                entry_flaw = flaw("the factors miss A(%ld, %ld) by %g", i + 1, j + 1, error);
        }
        a_norm = worse(a_norm, column_sum(a, j, a.rows));
        error_norm = worse(error_norm, errors);
    }
    double ratio = error_norm / a_norm / ((double)a.cols * type_epsilon());
    if (entry_flaw || is_rounding(error_norm / (double)a.cols, a_norm))
        return entry_flaw;
    return flaw("|PA - LU| / (n |A| eps) is %g", ratio);
}

const char *flaw_in_factors(factors f, dense a) {
    const char *verdict = f.pivots ? flaw_in_pivoting(f) : NULL;
    return verdict || steps_of(a) == 0 ? verdict : flaw_in_product(f, a);
}

static double square(double x) {
    return x * x;
}

/* Rounding errors in the sums here must stay well below those of the factors. */
typedef struct probed_row {
    long double complex sum;
    double squares;
} probed_row;

const char *flaw_in_probed_factors(factors f, dense a) {
    const char *verdict = flaw_in_pivoting(f);
    if (verdict)
        return verdict;
    int64_t n = a.rows;
    dense pa = copy_of(a);
    lapack_laswp(pa, f.pivots, 1, n, AXEB_FORWARD);
    probed_row *uv = scratch(n, sizeof *uv), *errors = scratch(n, sizeof *errors);
    for (int64_t j = 0; j < n; j++) {
        double sign = uniform(3, j) < 0.5 ? -1 : 1;
        for (int64_t i = 0; i < n; i++)
            errors[i].sum += sign * get(pa, i, j);
        for (int64_t i = 0; i <= j; i++) {
            uv[i].sum += sign * get(f.lu, i, j);
            uv[i].squares += square(magnitude(get(f.lu, i, j)));
        }
    }
    for (int64_t k = 0; k < n; k++) {
        for (int64_t i = k; i < n; i++) {
            number l = i == k ? 1 : get(f.lu, i, k);
            errors[i].sum -= l * uv[k].sum;
            errors[i].squares += square(magnitude(l)) * uv[k].squares;
        }
        double error = magnitude((number)errors[k].sum), scale = sqrt(errors[k].squares);
        if (!is_rounding(error, scale))
            return flaw("row %ld of (PA - LU) v is %g", k + 1, error);
    }
    return NULL;
}

const char *flaw_in_pivots(factors f, factors expected) {
    int64_t k = 0;
    while (k < steps_of(f.lu) && f.pivots[k] == expected.pivots[k])
        k++;
    if (k == steps_of(f.lu))
        return NULL;
    double ours = magnitude(get(f.lu, k, k)), theirs = magnitude(get(expected.lu, k, k));
    if (ours != theirs && is_rounding(fabs(ours - theirs), (double)(k + 1) * theirs))
        return NULL;
    return flaw("step %ld took %g from row %d, not %g from row %d", k + 1, ours, f.pivots[k],
                theirs, expected.pivots[k]);
}

/* |op(A)|_1 */
static double norm_of(axeb_op op, dense a) {
    double *sums = scratch(a.rows, sizeof *sums), largest = 0;
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            sums[op == AXEB_PLAIN ? j : i] += magnitude(get(a, i, j));
    for (int64_t k = 0; k < a.rows; k++)
        largest = worse(largest, sums[k]);
    return largest;
}

const char *flaw_in_solution(dense x, axeb_op op, dense a, dense b) {
    int64_t n = a.rows;
    dense product = dense_times(op, a, x);
    double a_norm = norm_of(op, a);
    for (int64_t j = 0; j < b.cols; j++) {
        double error = 0, scale = a_norm * column_sum(x, j, n) * sqrt((double)n);
        for (int64_t i = 0; i < n; i++)
            error += magnitude(get(b, i, j) - get(product, i, j));
        if (!is_rounding(error, scale))
            return flaw("|b - Ax| / (sqrt(n) |A| |x| eps) is %g in column %ld",
                        error / scale / type_epsilon(), j + 1);
    }
    return NULL;
}

/* |op(A)| in the infinity norm. Squares of doubles stay in the range of long doubles. */
static long double largest_row_sum(axeb_op op, dense a) {
    long double *sums = scratch(a.rows, sizeof *sums), largest = 0;
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            long double re = creal(get(a, i, j)), im = cimag(get(a, i, j));
            sums[op == AXEB_PLAIN ? i : j] += im == 0 ? fabsl(re) : sqrtl(re * re + im * im);
        }
    for (int64_t k = 0; k < a.rows; k++)
        largest = fmaxl(largest, sums[k]);
    return largest;
}

/* Long sums make it all but exact. */
static long double complex *long_residual(dense x, axeb_op op, dense a, dense b) {
    long double complex *r = scratch(a.rows, sizeof *r);
    for (int64_t i = 0; i < a.rows; i++)
        r[i] = get(b, i, 0);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            long double complex entry =
                op == AXEB_CONJUGATE_TRANSPOSE ? conj(get(a, i, j)) : get(a, i, j);
            r[op == AXEB_PLAIN ? i : j] -= entry * get(x, op == AXEB_PLAIN ? j : i, 0);
        }
    return r;
}

/* The rest stands for the rounding in axeb's own residual, whose partial sums may all be as large
 * as b. */
const char *flaw_in_refined(dense x, axeb_op op, dense a, dense b) {
    int64_t n = a.rows;
    long double level = (sqrtl((long double)n) + 1) * 0x1p-53L * largest_row_sum(op, a);
    for (int64_t k = 0; k < b.cols; k++) {
        const long double complex *r =
            long_residual(axeb_submatrix(x, 0, k, n, 1), op, a, axeb_submatrix(b, 0, k, n, 1));
        double x_norm = 0;
        for (int64_t i = 0; i < n; i++)
            x_norm = worse(x_norm, cabs(get(x, i, k)));
        for (int64_t i = 0; i < n; i++) {
            long double allowed =
                level * x_norm + 2 * sqrtl((long double)n) * 0x1p-53L * cabs(get(b, i, k));
            if (!isfinite(x_norm) || !(cabsl(r[i]) <= allowed))
                return flaw("the residual is %Lg at (%ld, %ld), where %Lg is allowed", cabsl(r[i]),
                            i + 1, k + 1, allowed);
        }
    }
    return NULL;
}

const char *difference(dense actual, dense expected) {
    for (int64_t j = 0; j < expected.cols; j++)
        for (int64_t i = 0; i < expected.rows; i++) {
            number z = get(actual, i, j), w = get(expected, i, j);
            if (z != w &&
                memcmp(address_of(actual, i, j), address_of(expected, i, j), type_size()) != 0)
                return flaw("entry (%ld, %ld) is %.17g%+.17gi, not %.17g%+.17gi", i + 1, j + 1,
                            creal(z), cimag(z), creal(w), cimag(w));
        }
    return NULL;
}

const char *difference_in_factors(factors f, factors expected) {
    if (f.status != expected.status || f.info != expected.info)
        return flaw("the outcome is %s with info %d, not %s with info %d",
                    axeb_status_name(f.status), f.info, axeb_status_name(expected.status),
                    expected.info);
    for (int64_t k = 0; expected.pivots && k < steps_of(f.lu); k++)
        if (f.pivots[k] != expected.pivots[k])
            return flaw("step %ld took row %d, not %d", k + 1, f.pivots[k], expected.pivots[k]);
    return difference(f.lu, expected.lu);
}
