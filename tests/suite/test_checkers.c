/* The checks that the other tests rest on do fail when a result is wrong. */
#include "suite.h"

TEST(distance_sees_one_wrong_or_unwritten_entry, IN_ALL_TYPES) {
    vector x = random_vector(1000, 1);
    double tolerance = ROUNDINGS * type_epsilon();
    const number errors[] = {4 * tolerance, type_is_complex() ? 4 * tolerance * I : -1, NAN,
                             INFINITY};
    for (size_t k = 0; k < 2 * COUNT(errors); k++) {
        vector wrong = scaled(1, x);
        wrong.at[k % 2 ? 0 : x.length - 1] += errors[k / 2];
        assert_false(is_at_most(distance(read_array(array_of(wrong), x.length), x), tolerance));
        assert_false(same_bits(array_of(wrong), array_of(x), x.length));
    }
    assert_false(is_at_most(distance(read_array(blank_array(x.length), x.length), x), tolerance));
    assert_false(is_at_most(distance(x, zeros(x.length)), tolerance));
}

TEST(is_solved_sees_a_wrong_x_status_or_report, IN_ALL_TYPES) {
    name_plain_recipe(test.context);
    matrix a = convection(10);
    vector b = random_vector(a.rows, 1);
    outcome right = solve(a, b), wrong[] = {right, right, right, right};
    wrong[0].x = scaled(1 + 3 * default_rtol(), right.x);
    wrong[1].x = scaled(1, right.x), wrong[1].x.at[50] = NAN;
    wrong[2].status = AXEB_STAGNATION;
    wrong[3].report.relative_residual = NAN;

    assert_true(is_solved(right, a, b, default_rtol()));
    for (size_t k = 0; k < COUNT(wrong); k++)
        assert_false(is_solved(wrong[k], a, b, default_rtol()));
}
