#include "refine_suite.h"

#include <stdio.h>

checked solve_by(const char *method, axeb_op op, dense a, dense b) {
    set_option("method", method);
    return dense_solve(op, a, b);
}

void destroy_dense_solver(void *solver) {
    axeb_dense_solver_destroy(solver);
}

axeb_dense_solver *new_dense_solver(const axeb_dense *a) {
    axeb_dense_solver *solver = NULL;
    assert_ok(axeb_dense_solver_create(test.context, a, &solver));
    return defer(destroy_dense_solver, solver);
}

checked solve_with_kept(axeb_dense_solver *solver, axeb_op op, dense b) {
    window given = window_on(b, (layout){.after = 2});
    window x = window_on(zero_dense(b.rows, b.cols), (layout){.before = 3});
    checked c = {.report.size = sizeof c.report};
    c.status = axeb_dense_solver_solve(solver, op, &given.part, &x.part, &c.report);
    assert_flawless(difference(read_window(given), b));
    c.x = read_window(x);
    return c;
}

static const char *flaw_in_account(axeb_report report, const char *words) {
    return strstr(report.account, words) ? NULL : flaw("the account is \"%s\"", report.account);
}

void check_refined(checked c, axeb_op op, dense a, dense b) {
    char words[64];
    snprintf(words, sizeof words, "refined to double in %ld step", c.report.iterations);
    assert_ok(c.status);
    assert_flawless(flaw_in_account(c.report, words));
    assert_string_equal(c.report.method, "refine");
    assert_string_equal(c.report.factor_precision, "single");
    assert_false(c.report.fell_back);
    assert_flawless(flaw_in_refined(c.x, op, a, b));
    assert_at_most(c.report.backward_error, sqrt((double)a.rows) * type_epsilon());
}

void check_fell_back(axeb_report report, const char *cause) {
    assert_flawless(flaw_in_account(report, "given up"));
    assert_flawless(flaw_in_account(report, cause));
    assert_string_equal(report.method, "lu");
    assert_string_equal(report.factor_precision, "double");
    assert_true(report.fell_back);
}
