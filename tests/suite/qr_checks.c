#include "qr_checks.h"

#include <string.h>

enum { ALLOWANCE = 10 };

dense r_of(reflected h) {
    dense r = resized(h.qr, steps_of(h.qr), h.qr.cols);
    for (int64_t j = 0; j < r.rows; j++)
        memset(address_of(r, j + 1, j), 0, (size_t)(r.rows - j - 1) * type_size());
    return r;
}

thin_qr lapack_qr(dense a) {
    reflected h = lapack_geqrf(a);
    return (thin_qr){lapack_orgqr(h, steps_of(a), steps_of(a)), r_of(h)};
}

static const char *flaw_in_shape_of(dense r) {
    for (int64_t j = 0; j < r.rows; j++) {
        if (cimag(get(r, j, j)) != 0)
            return flaw("R(%ld, %ld) is not real", j + 1, j + 1);
        for (int64_t i = j + 1; i < r.rows; i++)
            if (get(r, i, j) != 0)
                return flaw("R(%ld, %ld) is not zero", i + 1, j + 1);
    }
    return NULL;
}

static const char *flaw_in_errors(qr_errors e, qr_errors lapacks, int64_t k) {
    const char *names[] = {"|I - Q^H Q|", "|A - QR| / |A|", "|a - Qr| / |a| of the worst column"};
    const double ours[] = {e.orthogonality, e.residual, e.worst_column},
                 theirs[] = {lapacks.orthogonality, lapacks.residual, lapacks.worst_column};
    for (size_t n = 0; n < COUNT(names); n++) {
        double unit = fmax((double)k * type_epsilon(), isfinite(theirs[n]) ? theirs[n] : 0);
        if (!is_at_most(ours[n], ALLOWANCE * unit))
            return flaw("%s is %.3g eps, and not at most %.3g eps", names[n],
                        ours[n] / type_epsilon(), ALLOWANCE * unit / type_epsilon());
    }
    return NULL;
}

const char *flaw_in_qr(thin_qr f, dense a) {
    const char *verdict = flaw_in_shape_of(f.r);
    if (verdict)
        return verdict;
    qr_errors e = errors_of(f, a);
    if (!flaw_in_errors(e, (qr_errors){0}, steps_of(a)))
        return NULL;
    return flaw_in_errors(e, errors_of(lapack_qr(a), a), steps_of(a));
}

const char *flaw_in_probed_qr(thin_qr f, dense a) {
    const char *verdict = flaw_in_shape_of(f.r);
    return verdict ? verdict : flaw_in_errors(probed_errors_of(f, a), (qr_errors){0}, steps_of(a));
}

const char *flaw_in_agreement(dense actual, dense expected, double roundings) {
    double found = relative_distance(actual, expected) / type_epsilon();
    if (is_at_most(found, roundings))
        return NULL;
    return flaw("the result is %.3g eps from the expected one, and not at most %.3g eps", found,
                roundings);
}

/* By Wedin's bounds, a change of eps in A and b moves A x by about eps (|A| |x| + |b| + k |r|) at
 * the condition number k, and x by k / |A| times that. */
const char *flaw_in_minimizer_within(double roundings, dense x, dense a, dense b) {
    minimizer best = lapack_gelsd(a, b);
    dense r = copy_of(b), error = copy_of(x);
    add_product(r, -1, AXEB_PLAIN, a, best.x);
    for (int64_t k = 0; k < x.rows * x.cols; k++)
        store(error.values, k, load(x.values, k) - load(best.x.values, k));
    dense image = dense_times(AXEB_PLAIN, a, error);
    for (int64_t j = 0; j < b.cols; j++) {
        double residual = a.rows > a.cols ? column_length(r, j) : 0;
        double unit = type_epsilon() * (best.a_norm * column_length(best.x, j) +
                                        column_length(b, j) + best.condition * residual);
        double found =
            worse(column_length(image, j), column_length(error, j) / best.condition * best.a_norm);
        if (!is_at_most(found, roundings * unit))
            return flaw(
                "column %ld of X is %.3g times as far from gelsd's as one rounding takes it", j + 1,
                found / unit);
    }
    return NULL;
}

const char *flaw_in_minimizer(dense x, dense a, dense b) {
    return flaw_in_minimizer_within(THRESHOLD, x, a, b);
}
