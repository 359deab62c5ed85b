#include "reference.h"

#include <string.h>

enum { LONGEST_HISTORY = 2000 };

vector times(matrix a, vector x) {
    vector y = zeros(a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            y.at[i] += a.values.at[p] * x.at[a.columns[p]];
    return y;
}

double residual(matrix a, vector b, vector x) {
    return norm(plus(b, -1, times(a, x)));
}

vector substitute(matrix a, axeb_triangle triangle, vector b) {
    bool lower = triangle == AXEB_LOWER || triangle == AXEB_UNIT_LOWER;
    bool unit = triangle == AXEB_UNIT_LOWER || triangle == AXEB_UNIT_UPPER;
    vector x = zeros(b.length);
    for (int64_t k = 0; k < a.rows; k++) {
        int64_t i = lower ? k : a.rows - 1 - k;
        number sum = 0;
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            if (lower ? a.columns[p] < i : a.columns[p] > i)
                sum += a.values.at[p] * x.at[a.columns[p]];
        x.at[i] = (b.at[i] - sum) / (unit ? 1 : *entry(a, i, i));
    }
    return x;
}

/* The IKJ form of elimination, which drops whatever falls outside the pattern. */
matrix ilu0(matrix a) {
    matrix lu = scaled_matrix(1, a);
    number *values = lu.values.at;
    number **in_row = scratch(a.cols, sizeof(number *));
    int64_t *pivots = scratch(a.rows, sizeof *pivots);
    for (int64_t i = 0; i < a.rows; i++) {
        pivots[i] = entry(lu, i, i) - values;
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            in_row[a.columns[p]] = &values[p];
        for (int64_t p = a.offsets[i]; p < pivots[i]; p++) {
            int64_t k = a.columns[p];
            values[p] /= values[pivots[k]];
            for (int64_t q = pivots[k] + 1; q < a.offsets[k + 1]; q++)
                if (in_row[a.columns[q]])
                    *in_row[a.columns[q]] -= values[p] * values[q];
        }
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            in_row[a.columns[p]] = NULL;
    }
    return lu;
}

vector lu_solve(matrix lu, vector r) {
    return substitute(lu, AXEB_UPPER, substitute(lu, AXEB_UNIT_LOWER, r));
}

matrix preconditioner(matrix a, const char *name) {
    if (strcmp(name, "ilu0") == 0)
        return ilu0(a);
    matrix diagonal = banded(a.rows, 0);
    for (int64_t i = 0; i < a.rows; i++)
        diagonal.values.at[i] = strcmp(name, "jacobi") == 0 ? *entry(a, i, i) : 1;
    return diagonal;
}

inverse inverse_of(matrix lu) {
    matrix identity = preconditioner(lu, "none");
    return (inverse){identity, lu, identity};
}

vector inverse_times(inverse m, vector r) {
    return times(m.join, lu_solve(m.lu, times(m.split, r)));
}

static number dot(vector x, vector y) {
    number sum = 0;
    for (int64_t k = 0; k < x.length; k++)
        sum += conj(x.at[k]) * y.at[k];
    return sum;
}

static bool goes_on(vector *history, vector r, vector b, double rtol) {
    assert_true(history->length < LONGEST_HISTORY);
    double relative = norm(r) / norm(b);
    history->at[history->length++] = relative;
    return relative > rtol;
}

static void cg(matrix a, inverse m, vector b, double rtol, vector *history) {
    vector r = b, p = zeros(b.length);
    number old_rho = 1;
    while (goes_on(history, r, b, rtol)) {
        vector z = inverse_times(m, r);
        number rho = dot(r, z);
        p = plus(z, rho / old_rho, p);
        vector q = times(a, p);
        r = plus(r, -rho / dot(p, q), q);
        old_rho = rho;
    }
}

/* Preconditioned on the right, with b as the shadow residual. */
static void bicgstab(matrix a, inverse m, vector b, double rtol, vector *history) {
    vector r = b, p = b;
    while (goes_on(history, r, b, rtol)) {
        number rho = dot(b, r);
        vector v = times(a, inverse_times(m, p));
        number alpha = rho / dot(b, v);
        vector s = plus(r, -alpha, v);
        vector t = times(a, inverse_times(m, s));
        number omega = norm(s) > 0 ? dot(t, s) / dot(t, t) : 1;
        r = plus(s, -omega, t);
        p = plus(r, dot(b, r) / rho * alpha / omega, plus(p, -omega, v));
    }
}

static void remove_part(vector x, vector unit) {
    number part = dot(unit, x);
    for (int64_t k = 0; k < x.length; k++)
        x.at[k] -= part * unit.at[k];
}

/* As generalised conjugate residuals, which needs no Hessenberg matrix: r is kept orthogonal to the
 * products A M^-1 r since the last restart. */
vector gmres_history(matrix a, inverse m, vector b, double rtol, int64_t restart) {
    vector history = {0, zeros(LONGEST_HISTORY).at};
    size_t mark = mark_deferred();
    vector r = scaled(1, b), *products = scratch(restart, sizeof *products);
    for (int64_t j = 0; goes_on(&history, r, b, rtol); j = (j + 1) % restart) {
        vector q = times(a, inverse_times(m, r));
        for (int64_t i = 0; i < j; i++)
            remove_part(q, products[i]);
        products[j] = scaled(1 / norm(q), q);
        remove_part(r, products[j]);
    }
    release_deferred(mark);
    return history;
}

vector textbook_history(const char *method, matrix a, inverse m, vector b, double rtol) {
    if (strcmp(method, "gmres") == 0)
        return gmres_history(a, m, b, rtol, 50);
    vector history = {0, zeros(LONGEST_HISTORY).at};
    size_t mark = mark_deferred();
    (strcmp(method, "cg") == 0 ? cg : bicgstab)(a, m, b, rtol, &history);
    release_deferred(mark);
    return history;
}
