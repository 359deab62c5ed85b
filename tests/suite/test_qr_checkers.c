/* The checks that the QR tests rest on measure truly, and fail when a result is wrong. */
#include "qr_suite.h"

typedef const char *checker(thin_qr f, dense a);

static void check_sees_errors(checker *flaw_in, dense a, int exponent) {
    thin_qr right = lapack_qr(a);
    const number errors[] = {creal(small_error()) + cimag(small_error()), NAN, INFINITY};
    int64_t last = steps_of(a) - 1;
    assert_flawless(flaw_in(right, a));
    for (size_t k = 0; k < 2 * COUNT(errors); k++) {
        number error = errors[k / 2], scaled_error = error * ldexp(1, exponent);
        int64_t end = (int64_t)k % 2;
        dense q = with_error(right.q, end * (a.rows - 1), end * last, error),
              r = with_error(right.r, end * last, a.cols - 1, scaled_error);
        assert_flaw(flaw_in((thin_qr){q, right.r}, a), "|I - Q^H Q|");
        assert_flaw(flaw_in((thin_qr){right.q, r}, a), "|A - QR|");
    }
}

TEST(qr_checker_sees_one_wrong_entry_at_any_scale, IN_ALL_TYPES | HOST_ARRAYS) {
    for (int side = -1; side <= 1; side++) {
        int exponent = side * extreme_exponent();
        for (int wide = 0; wide <= 1; wide++) {
            dense a = grade(random_dense(wide ? 12 : 90, wide ? 40 : 20, 1), exponent, 0, 0);
            set_subject("%ld x %ld times 2^%d", a.rows, a.cols, exponent);
            check_sees_errors(flaw_in_qr, a, exponent);
            check_sees_errors(flaw_in_probed_qr, a, exponent);
        }
    }
}

TEST(qr_checker_sees_a_wrong_short_column_and_a_misshapen_r, IN_ALL_TYPES | HOST_ARRAYS) {
    dense a = grade(random_dense(30, 5, 1), 0, 0, -100);
    thin_qr f = lapack_qr(a);
    assert_flaw(flaw_in_qr((thin_qr){f.q, clear_column(copy_of(f.r), 4)}, a), "worst column");
    assert_flaw(flaw_in_qr((thin_qr){f.q, with_error(f.r, 4, 3, 1e-30)}, a), "R(5, 4)");
    if (type_is_complex())
        assert_flaw(flaw_in_qr((thin_qr){f.q, with_error(f.r, 1, 1, 1e-30 * I)}, a), "not real");
    assert_non_null(flaw_in_qr(f, zero_dense(30, 5)));
}

/* The textbook sums, in a precision that has eleven more bits than a double. */
static double closely(dense c, axeb_op op, dense x, dense y) {
    long double squares = 0;
    x = transformed(op, x);
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t i = 0; i < c.rows; i++) {
            long double complex sum = get(c, i, j);
            for (int64_t k = 0; k < y.rows; k++)
                sum -= (long double complex)get(x, i, k) * get(y, k, j);
            squares += creall(sum * conjl(sum));
        }
    return (double)sqrtl(squares);
}

TEST(qr_checker_measures_errors_of_one_rounding_to_a_percent, IN_ALL_TYPES | HOST_ARRAYS) {
    dense a = random_dense(300, 20, 1), identity = identity_dense(20);
    thin_qr f = lapack_qr(a);
    qr_errors e = errors_of(f, a);
    double orthogonality = closely(identity, AXEB_CONJUGATE_TRANSPOSE, f.q, f.q),
           residual = closely(a, AXEB_PLAIN, f.q, f.r) / norm(entries_of(a));
    assert_at_most(fabs(e.orthogonality / orthogonality - 1), 0.01);
    assert_at_most(fabs(e.residual / residual - 1), 0.01);
    assert_at_most(e.residual, e.worst_column);
}

TEST(qr_checker_sees_a_result_that_disagrees, IN_ALL_TYPES | HOST_ARRAYS) {
    dense a = random_dense(300, 70, 1);
    const number errors[] = {small_error(), NAN, INFINITY};
    assert_flawless(flaw_in_agreement(a, a, 0));
    for (size_t k = 0; k < COUNT(errors); k++)
        assert_non_null(flaw_in_agreement(with_error(a, 299, 69, errors[k]), a, THRESHOLD));
}

TEST(qr_checker_sees_a_wrong_minimizer, IN_ALL_TYPES | HOST_ARRAYS) {
    const number errors[] = {small_error(), NAN, INFINITY};
    for (size_t k = 0; k < 2 * COUNT(errors); k++) {
        dense a = random_dense(k % 2 ? 90 : 20, 40, 1), b = random_dense(a.rows, 3, 2);
        dense x = lapack_gelsd(a, b).x;
        assert_flawless(flaw_in_minimizer(x, a, b));
        assert_flaw(flaw_in_minimizer(with_error(x, 39, 2, errors[k / 2]), a, b), "column 3");
    }
}

TEST(qr_checker_sees_a_solution_that_is_not_the_shortest, IN_ALL_TYPES | HOST_ARRAYS) {
    dense a = random_dense(20, 40, 1), x = random_dense(40, 1, 2);
    assert_non_null(flaw_in_minimizer(x, a, dense_times(AXEB_PLAIN, a, x)));
}

TEST(qr_checker_sees_the_normal_equations, IN_DOUBLE_TYPES | HOST_ARRAYS) {
    dense a = with_spectrum(random_bases(90, 20), GEOMETRIC, 1e5);
    dense b = dense_times(AXEB_PLAIN, a, random_dense(20, 1, 2));
    dense x = lapack_gelsd(dense_times(AXEB_CONJUGATE_TRANSPOSE, a, a),
                           dense_times(AXEB_CONJUGATE_TRANSPOSE, a, b))
                  .x;
    assert_non_null(flaw_in_minimizer(x, a, b));
}
