/* Many right-hand sides, and transposes, on one set-up. */
#include "awkward.h"
#include "onlooker.h"
#include "suite.h"

enum { SIDES = 3, PADDING = 5 };

static axeb_dense block_of(int64_t rows, void *values) {
    return (axeb_dense){test.type, rows, SIDES, rows + PADDING, values};
}

static vector column(vector all, int64_t rows, int j) {
    return (vector){rows, all.at + j * (rows + PADDING)};
}

static vector random_sides(matrix a) {
    return random_vector((a.rows + PADDING) * SIDES, 3);
}

/* X overwrites B. */
static outcome solve_sides(axeb_solver *solver, axeb_op op, matrix a, vector b) {
    outcome o = {.report.size = sizeof o.report};
    axeb_dense both = block_of(a.rows, array_of(b));
    o.status = axeb_solver_solve_many(solver, op, &both, NULL, &both, &o.report);
    o.x = read_array(both.values, b.length);
    return o;
}

static void check_each_op(axeb_solver *solver, matrix a) {
    vector b = random_sides(a);
    for (int op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op++) {
        outcome all = solve_sides(solver, (axeb_op)op, a, b), one = all;
        for (int j = 0; j < SIDES; j++) {
            one.x = column(all.x, a.rows, j);
            assert_solved(one, op ? flipped(a, (axeb_op)op) : a, column(b, a.rows, j));
            assert_true(one.x.at[a.rows] == column(b, a.rows, j).at[a.rows]);
        }
    }
}

TEST(sides_are_solved_with_each_transpose_and_new_values, IN_ALL_TYPES) {
    const char *methods[] = {"auto", "gmres", "direct"};
    for (size_t m = 0; m < COUNT(methods); m++) {
        matrix a = ragged(150, false), later = revalued(a, 2);
        set_subject("%s", methods[m]);
        set_option("method", methods[m]);
        axeb_sparse *imported = import(a);
        axeb_solver *solver = new_solver(imported);
        check_each_op(solver, a);
        assert_ok(axeb_sparse_set_values(imported, array_of(later.values)));
        check_each_op(solver, later);
    }
}

TEST(sides_of_a_transpose_use_the_factors_at_hand, IN_DOUBLE) {
    matrix a = upside_down(convection(10));
    axeb_solver *solver = new_solver(import(a));
    assert_ok(solve_sides(solver, AXEB_PLAIN, a, random_sides(a)).status);
    outcome o = solve_sides(solver, AXEB_TRANSPOSE, a, random_sides(a));
    assert_ok(o.status);
    assert_flaw(o.report.account, "factors are at hand");
}

TEST(sides_of_each_transpose_are_set_up_once, IN_DOUBLE_TYPES) {
    matrix a = convection(10);
    axeb_solver *solver = new_solver(import(a));
    for (int round = 0; round < 2; round++)
        for (int op = AXEB_PLAIN; op <= AXEB_TRANSPOSE; op++) {
            const onlooker *looking = look_on(NEVER);
            assert_ok(solve_sides(solver, (axeb_op)op, a, random_sides(a)).status);
            assert_equal(times_heard(looking, AXEB_SETTING_UP), round == 0);
        }
}

TEST(sides_go_on_after_one_that_fails, IN_DOUBLE) {
    matrix a = convection(10);
    vector b = random_sides(a);
    column(b, a.rows, 1).at[4] = NAN;
    outcome o = solve_sides(new_solver(import(a)), AXEB_PLAIN, a, b);
    assert_fails(o.status, AXEB_NON_FINITE, "right-hand side 2 of 3");
    assert_true(isnan(o.report.relative_residual));
    vector last = column(b, a.rows, 2);
    assert_at_most(residual(a, last, column(o.x, a.rows, 2)), default_rtol() * norm(last));
}

TEST(sides_start_from_their_guesses, IN_DOUBLE) {
    matrix a = convection(10);
    vector b = random_sides(a);
    axeb_solver *solver = new_solver(import(a));
    outcome o = solve_sides(solver, AXEB_PLAIN, a, b);
    axeb_dense sides = block_of(a.rows, array_of(b)), x = block_of(a.rows, array_of(o.x));
    assert_true(o.report.iterations >= SIDES);
    assert_ok(axeb_solver_solve_many(solver, AXEB_PLAIN, &sides, &x, &x, &o.report));
    assert_equal(o.report.iterations, 0);
}

/* They are taken in turn, for which a GPU would need many seconds. */
TEST(sides_may_number_70000, IN_DOUBLE | HOST_ARRAYS) {
    enum { MANY = 70000 };
    vector b = random_vector(MANY, 1);
    axeb_dense both = {test.type, 1, MANY, 1, array_of(b)};
    set_option("device", "cpu");
    axeb_solver *solver = new_solver(import(MATRIX(1, 4)));
    assert_ok(axeb_solver_solve_many(solver, AXEB_PLAIN, &both, NULL, &both, NULL));
    assert_close(both.values, scaled(0.25, b));
}

TEST(sides_that_do_not_fit_are_refused, IN_DOUBLE) {
    matrix a = convection(4);
    axeb_solver *solver = new_solver(import(a));
    axeb_dense b = block_of(a.rows, array_of(random_sides(a))),
               x = block_of(a.rows, array_of(random_sides(a)));
    axeb_dense narrow = axeb_submatrix(x, 0, 0, a.rows, 2), low = axeb_submatrix(b, 0, 0, 3, SIDES);
    axeb_dense shifted = axeb_submatrix(x, 0, 1, a.rows, 2);
    assert_refused(axeb_solver_solve_many(solver, AXEB_PLAIN, &low, NULL, &x, NULL));
    assert_refused(axeb_solver_solve_many(solver, AXEB_PLAIN, &b, NULL, &narrow, NULL));
    assert_refused(axeb_solver_solve_many(solver, AXEB_PLAIN, &b, &narrow, &x, NULL));
    assert_refused(axeb_solver_solve_many(solver, AXEB_PLAIN, &narrow, NULL, &shifted, NULL));
    assert_refused(axeb_solver_solve_many(solver, AXEB_PLAIN, NULL, NULL, &x, NULL));
    assert_refused(axeb_solver_solve_many(solver, (axeb_op)7, &b, NULL, &x, NULL));
}
