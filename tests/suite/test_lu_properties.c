/* LU and the checked solve of square systems, on cases drawn by chance. */
#include "any_dense.h"
#include "refine_suite.h"

static void check_factors_and_solve(void) {
    int64_t rows = any_length(one_in(8) ? 400 : 100), cols = one_in(2) ? rows : any_length(150);
    dense_specimen s = any_dense(rows, cols);
    if (s.may_grow)
        return;
    layout l = any_layout();
    l.no_pivots = s.needs_no_swap && one_in(2);
    any_dense_options();
    factors f = getrf(s.core, l);
    check_any_factors(f, s.core);
    if (rows != cols || !(s.condition * type_epsilon() < 1e-2) || s.lacks_rank)
        return;
    axeb_op op = any_op();
    dense b = random_dense(rows, any_size(40), 1);
    answer solved = getrs(op, f, b, l);
    assert_ok(solved.status);
    assert_flawless(flaw_in_solution(solved.x, op, s.core, b));
}

TEST(lu_property_factors_and_solves_are_right, IN_ALL_TYPES) {
    for_each_case(60, check_factors_and_solve);
}

static dense_specimen any_square(void) {
    int64_t n = any_length(one_in(8) ? 150 : 70);
    any_dense_options();
    return any_dense(n, n);
}

static void check_one_solve(void) {
    dense_specimen s = any_square();
    bool pivots = any_lu_options();
    axeb_op op = any_op();
    dense b = any_sides(s, op);
    assert_flawless(flaw_in_outcome(dense_solve(op, s.a, b), op, s, b, pivots));
}

TEST(lu_property_solved_is_true_and_failure_has_a_cause, IN_ALL_TYPES) {
    for_each_case(60, check_one_solve);
}

static void check_kept_factors(void) {
    dense_specimen s = any_square();
    bool pivots = any_lu_options();
    window given = window_on(s.a, any_layout());
    axeb_dense_solver *solver = NULL;
    checked c = {.report.method = "lu", .x = zero_dense(0, 0)};
    c.status = axeb_dense_solver_create(test.context, &given.part, &solver);
    defer(destroy_dense_solver, solver);
    if (c.status != AXEB_OK)
        assert_flawless(flaw_in_outcome(c, AXEB_PLAIN, s, c.x, pivots));
    for (int64_t solves = any_between(2, 4); solver && solves > 0; solves--) {
        axeb_op op = any_op();
        dense b = any_sides(s, op);
        assert_flawless(flaw_in_outcome(solve_with_kept(solver, op, b), op, s, b, pivots));
    }
    assert_flawless(difference(read_window(given), s.a));
}

TEST(lu_property_kept_factors_serve_any_sequence_of_solves, IN_ALL_TYPES) {
    for_each_case(20, check_kept_factors);
}

TEST(lu_checker_sees_a_false_claim_and_a_needless_failure, IN_ALL_TYPES | HOST_ARRAYS) {
    dense a = dominant(20, 20), b = random_dense(20, 2, 1);
    dense_specimen s = {a, a, .condition = 2};
    checked right = dense_solve(AXEB_PLAIN, a, b), wrong = right;
    assert_flawless(flaw_in_outcome(right, AXEB_PLAIN, s, b, true));
    wrong.x = with_error(right.x, 19, 1, small_error());
    assert_flaw(flaw_in_outcome(wrong, AXEB_PLAIN, s, b, true), "backward error");
    wrong = right, wrong.report.condition_estimate *= 100;
    assert_flaw(flaw_in_outcome(wrong, AXEB_PLAIN, s, b, true), "estimates");
    wrong.status = AXEB_SINGULAR;
    assert_flaw(flaw_in_outcome(wrong, AXEB_PLAIN, s, b, true), "ends with singular");
    s.lacks_rank = true;
    assert_flaw(flaw_in_outcome(right, AXEB_PLAIN, s, b, true), "no warning");
}
