/* The iterates that an observer sees. */
#include "suite.h"

enum { RESTART = 7, MOST_SEEN = 2000 };

typedef struct album {
    int64_t rows, count, stop_at;
    int64_t iterations[MOST_SEEN];
    vector iterates[MOST_SEEN];
} album;

static int see(void *user, int64_t iteration, const void *x, void *stream) {
    album *seen = user;
    assert_true(seen->count < MOST_SEEN && stream == test.stream);
    seen->iterations[seen->count] = iteration;
    seen->iterates[seen->count] = read_array(x, seen->rows);
    return ++seen->count == seen->stop_at;
}

static album *observe(axeb_solver *solver, int64_t rows) {
    album *seen = scratch(1, sizeof *seen);
    seen->rows = rows;
    assert_ok(axeb_solver_set_observer(solver, see, seen));
    return seen;
}

static void check_iterates(trial t) {
    set_number("restart", RESTART);
    axeb_solver *solver = new_solver(import(t.a));
    album *seen = observe(solver, t.a.rows);
    outcome o = solve_with(solver, t.b);
    assert_solved(o, t.a, t.b);
    assert_true(distance(o.x, solve(t.a, t.b).x) == 0);

    int64_t period = strcmp(t.method, "gmres") == 0 ? RESTART : 1, last = o.report.iterations;
    const double *estimates = axeb_solver_history(solver, NULL);
    assert_int_equal(seen->count, (last + period - 1) / period);
    assert_true(distance(seen->iterates[seen->count - 1], o.x) == 0);
    for (int64_t k = 0; k < seen->count; k++) {
        assert_int_equal(seen->iterations[k], k + 1 < seen->count ? (k + 1) * period : last);
        double relative = residual(t.a, t.b, seen->iterates[k]) / norm(t.b);
        assert_at_most(fabs(relative / estimates[seen->iterations[k]] - 1), 1e-3);
    }
}

TEST(observer_sees_each_iterate_and_changes_nothing, IN_DOUBLE_TYPES) {
    for_each_solver_on(12, check_iterates);
}

/* A solve with a limit ends with an iterate that no observer had a part in. */
static void check_stop(trial t) {
    set_number("restart", 2);
    set_option("max-iter", NULL);
    void *x = blank_array(t.a.rows), *guess = array_of(scaled(100, random_vector(t.a.rows, 2)));
    axeb_solver *solver = new_solver(import(t.a));
    album *seen = observe(solver, t.a.rows);
    seen->stop_at = 2;
    assert_fails(axeb_solver_solve(solver, array_of(t.b), guess, x, NULL), AXEB_STOPPED,
                 "observer");
    assert_exact(x, seen->iterates[1]);

    assert_ok(axeb_solver_set_observer(solver, NULL, NULL));
    set_number("max-iter", (double)seen->iterations[1]);
    assert_status(axeb_solver_solve(solver, array_of(t.b), guess, x, NULL), AXEB_ITERATION_LIMIT);
    assert_exact(x, seen->iterates[1]);
    assert_int_equal(seen->count, 2);
}

TEST(observer_stops_a_solve_from_a_guess, IN_ALL_TYPES) {
    for_each_solver_on(12, check_stop);
}

TEST(observer_sees_a_direct_solve_with_the_transpose, IN_DOUBLE) {
    set_option("method", "direct");
    axeb_solver *solver = new_solver(import(MATRIX(2, 2, 1, GAP, 4)));
    album *seen = observe(solver, 2);
    axeb_dense x = {test.type, 2, 1, 2, array_of(VECTOR(2, 9))};
    assert_ok(axeb_solver_solve_many(solver, AXEB_TRANSPOSE, &x, NULL, &x, NULL));
    assert_int_equal(seen->count, 1);
    assert_at_most(distance(seen->iterates[0], VECTOR(1, 2)), 1e-15);
    assert_int_equal(axeb_solver_set_observer(NULL, see, seen), AXEB_BAD_ARGUMENT);
}
