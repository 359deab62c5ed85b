/* What is peculiar to GMRES. The tests that go through every solver cover the rest. */
#include <stdlib.h>

#include "ledger.h"
#include "suite.h"

static void use_gmres(const char *precond, int64_t restart) {
    set_subject("%s and a restart of %d", precond, (int)restart);
    set_option("method", "gmres");
    set_option("precond", precond);
    set_option("factor-precision", "double");
    set_number("restart", (double)restart);
}

static void assert_follows_the_textbook(matrix a, const char *precond, int64_t restart) {
    use_gmres(precond, restart);
    vector b = random_vector(a.rows, 1);
    axeb_solver *solver = new_solver(import(a));
    outcome o = solve_with(solver, b);
    assert_solved(o, a, b);

    inverse m = inverse_of(preconditioner(a, precond));
    vector expected = gmres_history(a, m, b, default_rtol(), restart);
    int64_t count = 0;
    const double *history = axeb_solver_history(solver, &count);
    assert_at_most(llabs(count - expected.length), 1 + (double)count / 50);
    /* Short restarts magnify rounding errors, which do not shrink with the residual. */
    for (int64_t k = 0; k < count && k < expected.length - 1; k++)
        assert_at_most(fabs(history[k] - creal(expected.at[k])),
                       1e-3 * creal(expected.at[k]) + 64 * type_epsilon());
}

TEST(gmres_history_matches_the_textbook_at_each_restart, IN_ALL_TYPES) {
    const int64_t restarts[] = {1, 2, 7, 8, 9, 33, 1000};
    for (size_t k = 0; k < COUNT(restarts); k++) {
        assert_follows_the_textbook(convection(13), "ilu0", restarts[k]);
        assert_follows_the_textbook(convection(13), "jacobi", restarts[k]);
    }
}

TEST(gmres_history_matches_the_textbook_when_threads_share_the_rows,
     IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    set_option("threads", "3");
    assert_follows_the_textbook(grid(35, 33, 31, false), "none", 10);
}

/* Its eigenvalues fall geometrically from 1. */
static matrix graded(int64_t n, double least) {
    matrix a = banded(n, 0);
    for (int64_t i = 0; i < n; i++)
        a.values.at[i] = rounded(pow(least, (double)i / (double)(n - 1)));
    return a;
}

/* With one pass of Gram-Schmidt, this basis is far from orthogonal long before it is complete. */
TEST(gmres_needs_no_more_iterations_than_rows, IN_ALL_TYPES) {
    use_gmres("none", 1000);
    matrix a = graded(60, type_is_single() ? 1e-4 : 1e-9);
    vector b = random_vector(a.rows, 1);
    double rtol = type_is_single() ? 1e-2 : 1e-5;
    set_number("rtol", rtol);
    outcome o = solve(a, b);
    assert_solved_to(o, a, b, rtol);
    assert_at_most(o.report.iterations, a.rows);
}

TEST(gmres_ends_when_its_space_holds_the_solution, IN_ALL_TYPES) {
    use_gmres("none", 50);
    for (int64_t distinct = 1; distinct <= 4; distinct++) {
        matrix a = banded(300, 0);
        for (int64_t i = 0; i < a.rows; i++)
            a.values.at[i] = (double)(1 + i % distinct);
        vector b = random_vector(a.rows, 1);
        outcome o = solve(a, b);
        assert_solved(o, a, b);
        assert_int_equal(o.report.iterations, distinct);
    }
    assert_solved(solve(MATRIX(1, 4), VECTOR(2)), MATRIX(1, 4), VECTOR(2));
}

/* The residual stays where it is until the last iteration. */
TEST(gmres_stagnates_on_a_cyclic_shift_unless_it_never_restarts, IN_ALL_TYPES) {
    matrix a = banded(12, 0);
    vector b = zeros(a.rows);
    b.at[0] = 1;
    for (int64_t i = 0; i < a.rows; i++)
        a.columns[i] = (i + 1) % a.rows, a.values.at[i] = 1;
    use_gmres("none", a.rows - 1);
    outcome o = solve(a, b);
    assert_fails(o.status, AXEB_STAGNATION, "raise restart");
    assert_at_most(o.report.iterations, 3 * a.rows);
    assert_true(norm(o.x) == 0);

    use_gmres("none", a.rows);
    o = solve(a, b);
    assert_solved(o, a, b);
    assert_int_equal(o.report.iterations, a.rows);
}

/* Each period gains about 2%, which would make a cycle fruitless. */
TEST(gmres_goes_on_while_it_gains_slowly, IN_DOUBLE_TYPES) {
    use_gmres("none", 1);
    matrix a = graded(20, 1e-2);
    vector b = random_vector(a.rows, 1);
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_true(o.report.iterations > 500);
    assert_int_equal(o.report.restarts, 0);
}

/* The least residual is b's part in the rows that are zero. */
TEST(gmres_finds_the_least_residual_of_a_singular_system, IN_ALL_TYPES) {
    use_gmres("none", 50);
    for (int64_t distinct = 1; distinct <= 7; distinct += 2) {
        matrix a = banded(70, 0);
        vector b = random_vector(a.rows, 1), least = zeros(a.rows);
        for (int64_t i = 0; i < a.rows; i++) {
            a.values.at[i] = (double)(i % distinct);
            least.at[i] = i % distinct == 0 ? b.at[i] : 0;
        }
        outcome o = solve(a, b);
        assert_true(o.status == AXEB_BREAKDOWN || o.status == AXEB_STAGNATION);
        assert_at_most(residual(a, b, o.x), 1.001 * norm(least));
        assert_at_most(o.report.iterations, 200);

        vector consistent = plus(b, -1, least);
        assert_solved(solve(a, consistent), a, consistent);
    }
}

static int stop_at(void *user, int64_t iteration, double relative_residual) {
    (void)relative_residual;
    return iteration == *(const int64_t *)user;
}

TEST(gmres_forms_its_iterate_wherever_it_is_stopped, IN_ALL_TYPES) {
    use_gmres("jacobi", 4);
    matrix a = convection(13);
    vector b = random_vector(a.rows, 1);
    vector expected = gmres_history(a, inverse_of(preconditioner(a, "jacobi")), b, 1e-5, 4);
    axeb_solver *limited = new_solver(import(a)), *watched = new_solver(import(a));
    for (int64_t last = 0; last <= 9; last++) {
        set_number("max-iter", (double)last);
        outcome o = solve_with(limited, b);
        assert_status(o.status, AXEB_ITERATION_LIMIT);
        assert_int_equal(o.report.iterations, last);
        assert_at_most(cabs(residual(a, b, o.x) / norm(b) / expected.at[last] - 1), 1e-3);

        set_option("max-iter", NULL);
        assert_ok(axeb_solver_set_monitor(watched, stop_at, &last));
        o = solve_with(watched, b);
        assert_status(o.status, AXEB_STOPPED);
        assert_at_most(residual(a, b, o.x) / norm(b), 1.001 * creal(expected.at[last]));
    }
}

typedef struct fickle {
    matrix factors[2];
    int calls, spoiled_call;
} fickle;

static int apply_in_turn(void *user, const void *r, void *z, void *stream) {
    (void)stream;
    fickle *m = user;
    matrix lu = m->factors[m->calls % 2];
    double factor = ++m->calls == m->spoiled_call ? NAN : 1.0 + m->calls % 3;
    write_array(z, scaled(factor, lu_solve(lu, read_array(r, lu.rows))));
    return 0;
}

/* An estimate that did not hold for x would cost a second cycle. */
TEST(gmres_takes_a_preconditioner_that_changes_or_once_gives_nan, IN_ALL_TYPES) {
    use_gmres("none", 9);
    set_option("rtol", "1e-4");
    matrix a = convection(13);
    vector b = random_vector(a.rows, 1);
    for (int spoiled_call = 0; spoiled_call <= 5; spoiled_call += 5) {
        fickle m = {{ilu0(a), preconditioner(a, "jacobi")}, 0, spoiled_call};
        axeb_solver *solver = new_solver(import(a));
        assert_ok(axeb_solver_set_preconditioner(solver, apply_in_turn, &m));
        outcome o = solve_with(solver, b);
        assert_solved_to(o, a, b, 1e-4);
        assert_int_equal(o.report.iterations, m.calls);
        assert_int_equal(o.report.restarts, 0);
    }
}

static axeb_status solve_a_small_system(void *has_advised) {
    use_gmres("jacobi", 3);
    matrix a = convection(5);
    vector b = random_vector(a.rows, 1);
    axeb_csr csr = csr_of(a);
    void *x = blank_array(a.rows);
    axeb_sparse *imported = NULL;
    axeb_status status = axeb_sparse_create(test.context, &csr, &imported);
    status = status ? status : axeb_sparse_solve(imported, array_of(b), NULL, x, NULL);
    axeb_sparse_destroy(imported);
    if (status == AXEB_OK)
        assert_at_most(residual(a, b, read_array(x, a.rows)), default_rtol() * norm(b));
    else if (strstr(axeb_message(test.context), "lower restart"))
        *(bool *)has_advised = true;
    return status;
}

TEST(gmres_reports_each_refused_allocation_and_leaks_nothing, IN_DOUBLE) {
    bool has_advised = false;
    for (int space = AXEB_HOST; space <= (int)device_space(); space++)
        refuse_each_allocation((axeb_space)space, solve_a_small_system, &has_advised);
    assert_true(has_advised);
}
