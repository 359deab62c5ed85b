/* QR and least squares, on cases drawn by chance. */
#include "any_dense.h"

static dense_specimen any_shape(void) {
    int64_t rows = any_length(one_in(4) ? 600 : 100), cols = any_length(one_in(8) ? 150 : 50);
    any_dense_options();
    return one_in(4) ? any_dense(cols, rows) : any_dense(rows, one_in(8) ? least(rows, 70) : cols);
}

static void check_factors(void) {
    dense a = any_shape().a;
    layout l = any_layout();
    route way = (route)any_between(0, ROUTES - 1);
    name_qr("it", way, a, l);
    routed result = thin_factors(way, a, l);
    assert_ok(result.status);
    assert_flawless(flaw_in_qr(result.f, a));
    if (one_in(4))
        check_ormqr(lapack_geqrf(a), any_size(20), l);
}

TEST(qr_property_factors_are_right, IN_ALL_TYPES) {
    for_each_case(30, check_factors);
}

static void check_solve(void) {
    dense_specimen s = any_shape();
    axeb_op op = any_adjoint_or_not();
    dense b = any_sides(s, op);
    set_option("method", "qr");
    assert_flawless(flaw_in_outcome(dense_solve(op, s.a, b), op, s, b, true));
    if (!is_plain(s, b))
        return;
    dense a = transformed(op, s.a);
    overwritten in_place = gels(op, &s.a, b, any_layout());
    assert_ok(in_place.status);
    assert_flawless(flaw_in_any_minimizer(resized(in_place.a, a.cols, b.cols), a, b));
}

TEST(qr_property_solved_is_true_and_failure_has_a_cause, IN_ALL_TYPES) {
    for_each_case(40, check_solve);
}
