/* axeb_mpi_solve() succeeds only with a good solution, and names each other outcome. */
#include "grid_suite.h"

TEST(checked_solve_takes_any_layouts_and_more_columns_than_a_block, IN_DOUBLE) {
    const int64_t columns[] = {1, 2, 3, 2 * BLOCK + 1};
    for (int k = 0; k < PLACINGS; k++)
        check_grid_solve((axeb_op)(k % 3), random_dense(20, 20, k), placing_at(k), columns[k % 4],
                         placing_at(2 * k));
}

TEST(checked_solve_takes_empty_and_tiny_systems, IN_DOUBLE) {
    check_grid_solve(AXEB_PLAIN, zero_dense(0, 0), placing_at(0), 2, placing_at(0));
    check_grid_solve(AXEB_PLAIN, random_dense(1, 1, 1), placing_at(1), 1, placing_at(0));
    check_grid_solve(AXEB_PLAIN, random_dense(9, 9, 1), placing_at(0), 0, placing_at(1));
}

/* The squares of their entries leave the type's range. */
TEST(checked_solve_takes_extreme_scales, IN_DOUBLE | 1 << AXEB_COMPLEX_FLOAT | NATIVE_ARRAYS) {
    for (int sign = -1; sign <= 1; sign += 2)
        check_grid_solve(AXEB_PLAIN, grade(dominant(20, 20), sign * extreme_exponent(), 0, 0),
                         placing_at(0), 1, placing_at(0));
}

TEST(checked_solve_estimates_the_condition_as_one_device_does, IN_ALL_TYPES) {
    dense a = shuffle_rows(grade(dominant(N, N), 0, 5, 0)), b = random_dense(N, 1, 2);
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op++) {
        checked c = grid_solve(op, a, placing_at((int)op), b, placing_at(0), placing_at(6));
        assert_ok(c.status);
        assert_flawless(flaw_in_solution(c.x, op, a, b));
        assert_string_equal(c.report.method, "lu");
        assert_string_equal(c.report.warning, "");
        assert_non_null(strstr(c.report.device, test.device));
        axeb_report alone = {.size = sizeof alone};
        assert_ok(axeb_dense_solve(test.context, op, &a, &b, &c.x, &alone));
        assert_at_most(fabs(c.report.condition_estimate / alone.condition_estimate - 1), 0.01);
    }
}

TEST(checked_solve_may_overwrite_b, IN_DOUBLE) {
    set_number("block", BLOCK);
    for (int k = 0; k < 3; k++) {
        dense a = random_dense(20, 20, 1), b = random_dense(20, k ? BLOCK + 3 : 1, 2);
        dealt *given = deal(a, placing_at(k)), *x = deal(b, placing_at(k));
        set_subject("%s", words_for(x->placing));
        assert_ok(together(axeb_mpi_solve(AXEB_PLAIN, &given->part, &x->part, &x->part, NULL)));
        assert_flawless(flaw_in_solution(collect(x), AXEB_PLAIN, a, b));
    }
}

TEST(checked_solve_refines_away_wilkinsons_growth, IN_ALL_TYPES) {
    dense a = wilkinson(type_is_single() ? 22 : 50), b = random_dense(a.rows, 3, 2);
    checked c = solve_in_blocks(a, b);
    assert_ok(c.status);
    assert_flawless(flaw_in_solution(c.x, AXEB_PLAIN, a, b));
    assert_true(c.report.iterations > 0);
}

/* With a random last column U has rounding errors of its own, as large as its growth. Only the
 * column in B's middle block is not zero, and the report must be of that one. */
TEST(checked_solve_names_growth_that_it_cannot_mend, 1 << AXEB_FLOAT) {
    const int64_t n = 100, column = BLOCK + 1;
    dense a = wilkinson(n), sides = zero_dense(n, 2 * BLOCK + 1);
    dense b = randomize(axeb_submatrix(sides, 0, column, n, 1), 2);
    randomize(axeb_submatrix(a, 0, n - 1, n, 1), 1);
    checked c = solve_in_blocks(a, sides);
    assert_fails(c.status, AXEB_INACCURATE, "grew");
    dense x = axeb_submatrix(c.x, 0, column, n, 1);
    double residual = norm(plus(entries_of(b), -1, entries_of(dense_times(AXEB_PLAIN, a, x))));
    double scale = norm(entries_of(a)) * norm(entries_of(x)) + norm(entries_of(b));
    assert_at_most(fabs(c.report.backward_error * scale / residual - 1), 0.05);
}

TEST(checked_solve_leaves_x_after_bad_values, IN_DOUBLE_TYPES) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 11, 2), spoiled = copy_of(b);
    put(spoiled, 30, 10, INFINITY);
    check_x_is_left(a, spoiled, AXEB_NON_FINITE, "B(31, 11)");
    check_x_is_left(clear_column(copy_of(a), 26), b, AXEB_SINGULAR, "27");
    put(a, 0, 0, 0);
    set_option("no-pivot", "on");
    check_x_is_left(a, b, AXEB_ZERO_PIVOT, "row 1");
    put(a, 9, 12, NAN);
    check_x_is_left(a, b, AXEB_NON_FINITE, "A(10, 13)");
}

/* Its last column is the rounded mean of its first two, plus `gap` times a random one. */
static dense ill_conditioned(double gap) {
    dense a = random_dense(N, N, 1);
    for (int64_t i = 0; i < N; i++)
        put(a, i, N - 1, (get(a, i, 0) + 2 * get(a, i, 1)) / 3 + gap * get(a, i, N - 1));
    return a;
}

TEST(checked_solve_warns_of_few_sure_digits_and_refuses_none, IN_DOUBLE | 1 << AXEB_COMPLEX_FLOAT) {
    dense b = random_dense(N, 1, 2);
    checked c = solve_in_blocks(ill_conditioned(1e4 * type_epsilon()), b);
    assert_ok(c.status);
    assert_non_null(strstr(c.report.warning, "digit"));
    assert_fails(solve_in_blocks(ill_conditioned(0), b).status, AXEB_SINGULAR, "working precision");
}

TEST(checked_solve_profiles_its_phases, IN_DOUBLE | ON_2X2) {
    set_option("profile", "on");
    dense a = random_dense(N, N, 1), b = random_dense(N, 1, 2);
    checked c = solve_in_blocks(a, b);
    assert_ok(c.status);
    assert_flawless(flaw_in_solution(c.x, AXEB_PLAIN, a, b));
    assert_true(c.report.update_seconds > 0 && c.report.communication_seconds > 0);
    assert_true(c.report.flop_rate > 0);
}
