/* A bad value on one rank gives every rank the verdict that one device would. */
#include <float.h>

#include "grid_suite.h"

TEST(getrf_refuses_a_matrix_that_is_not_finite, IN_ALL_TYPES) {
    const int64_t places[][2] = {{0, 0}, {9, 20}, {N - 1, 12}, {17, N - 1}};
    const char *names[] = {"A(1, 1)", "A(10, 21)", "A(37, 13)", "A(18, 37)"};
    for (int k = 0; k < (int)COUNT(places); k++) {
        dense a = with_error(dominant(N, N), places[k][0], places[k][1], k % 2 ? NAN : INFINITY);
        factors f = grid_getrf(a, placing_at(k));
        assert_fails(f.status, AXEB_NON_FINITE, names[k]);
        assert_equal(f.info, AXEB_INFO_NON_FINITE);
        assert_flawless(difference(f.lu, a));
    }
}

static void check_b_is_left(answer s, dense b, axeb_status status, const char *words, int info) {
    assert_fails(s.status, status, words);
    assert_equal(s.info, info);
    assert_flawless(difference(s.x, b));
}

/* By getrs in the even turns and by gesv in the odd ones, of which the first two are in place. */
static answer solve_in_turn(int turn, dense a, dense b) {
    factors f = lapack_getrf(a);
    placing p = placing_at(turn);
    return turn % 2 ? grid_gesv(a, p, b, p, &f) : grid_getrs((axeb_op)(turn % 3), f, p, b, p);
}

static dense sides_in_turn(int turn) {
    return random_dense(N, turn % 3 ? 2 : 11, 2);
}

TEST(solves_refuse_a_right_hand_side_that_is_not_finite, IN_DOUBLE_TYPES) {
    for (int turn = 0; turn < 4; turn++) {
        dense b = with_error(sides_in_turn(turn), 12, 1, turn < 2 ? NAN : -INFINITY);
        check_b_is_left(solve_in_turn(turn, random_dense(N, N, 1), b), b, AXEB_NON_FINITE,
                        "B(13, 2)", AXEB_INFO_NON_FINITE);
    }
}

TEST(solves_say_singular_and_leave_b, IN_DOUBLE_TYPES) {
    dense a = clear_column(random_dense(N, N, 1), 12);
    for (int turn = 0; turn < 4; turn++) {
        dense b = sides_in_turn(turn);
        check_b_is_left(solve_in_turn(turn, a, b), b, AXEB_SINGULAR, "13", 13);
    }
    factors f;
    grid_gesv(a, placing_at(3), sides_in_turn(0), placing_at(0), &f);
    assert_flawless(flaw_in_factors(f, a));
}

/* In the later turns only the last rank has the bad one. */
TEST(getrs_refuses_a_pivot_that_names_no_row, IN_DOUBLE) {
    const int rows[] = {0, N + 1, INT32_MIN};
    for (int turn = 0; turn < 2 * (int)COUNT(rows); turn++) {
        factors f = lapack_getrf(random_dense(N, N, 1));
        dense b = sides_in_turn(turn);
        if (turn < (int)COUNT(rows) || team.rank == team.size - 1)
            f.pivots[turn % 2 ? 20 : N - 1] = rows[turn % 3];
        check_b_is_left(grid_getrs(AXEB_PLAIN, f, placing_at(turn), b, placing_at(turn)), b,
                        AXEB_BAD_ARGUMENT, "pivot", AXEB_INFO_BAD_PIVOT);
    }
}

/* LAPACK takes these too, though its getrf never names an earlier row. */
TEST(getrs_takes_pivots_that_name_earlier_rows, IN_DOUBLE) {
    factors f = lapack_getrf(dominant(N, N));
    dense a = dominant(N, N);
    for (int k = 0; k < N; k++)
        f.pivots[k] = 1 + (int)(uniform(1, k) * N);
    lapack_laswp(a, f.pivots, 1, N, AXEB_BACKWARD);
    for (int turn = 0; turn < 4; turn++) {
        axeb_op op = (axeb_op)(turn % 2);
        dense b = sides_in_turn(turn);
        answer s = grid_getrs(op, f, placing_at(0), b, placing_at(0));
        assert_ok(s.status);
        assert_flawless(flaw_in_solution(s.x, op, a, b));
    }
}

static dense overflowing(void) {
    return grade(wilkinson(N), (type_is_single() ? FLT_MAX_EXP : DBL_MAX_EXP) - 20, 0, 0);
}

TEST(overflow_in_the_factors_or_the_solution_is_named, IN_ALL_TYPES) {
    assert_status(grid_getrf(overflowing(), placing_at(0)).status, AXEB_OVERFLOW);
    factors f = grid_getrf(clear_column(overflowing(), 0), placing_at(3));
    assert_status(f.status, AXEB_OVERFLOW);
    assert_equal(f.info, 1);

    dense a = grade(random_dense(N, N, 1), -extreme_exponent(), 0, 0);
    for (int turn = 0; turn < 2; turn++) {
        dense b = grade(sides_in_turn(turn), extreme_exponent(), 0, 0);
        assert_status(solve_in_turn(turn, a, b).status, AXEB_OVERFLOW);
    }
}

TEST(no_checks_lets_any_values_through, IN_DOUBLE_TYPES) {
    set_option("no-checks", "on");
    assert_ok(grid_getrf(overflowing(), placing_at(0)).status);
    for (int turn = 0; turn < 4; turn++) {
        factors f = grid_getrf(with_error(random_dense(N, N, 1), 20, 9, NAN), placing_at(turn));
        assert_ok(f.status);
        assert_true(isnan(creal(get(f.lu, N - 1, N - 1))));
        for (int k = 0; k < N; k++)
            assert_in_range(f.pivots[k], k + 1, N);

        dense a = random_dense(N, N, 1), b = with_error(sides_in_turn(turn), 12, 1, NAN);
        answer s = solve_in_turn(turn, a, b);
        assert_ok(s.status);
        assert_true(isnan(creal(get(s.x, 0, 1))) && isfinite(creal(get(s.x, 0, 0))));
    }
}

TEST(no_checks_still_tells_of_a_zero_pivot_in_the_factorization, IN_DOUBLE) {
    set_option("no-checks", "on");
    dense a = clear_column(random_dense(N, N, 1), 12), b = sides_in_turn(1);
    check_grid_getrf(a, placing_at(1));
    check_b_is_left(solve_in_turn(1, a, b), b, AXEB_SINGULAR, "13", 13);
    answer s = solve_in_turn(0, a, b);
    assert_ok(s.status);
    assert_false(is_at_most(norm(entries_of(s.x)), DBL_MAX));
}
