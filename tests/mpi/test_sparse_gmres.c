/* What is peculiar to GMRES across ranks. The tests that go through every solver cover the rest. */
#include "grid_sparse_suite.h"

static void use_gmres(const char *precond, int64_t restart) {
    set_option("method", "gmres");
    set_option("precond", precond);
    set_number("restart", (double)restart);
}

TEST(sparse_gmres_restarts_as_the_textbook_does_however_rows_are_cut, IN_ALL_TYPES) {
    const int64_t restarts[] = {3, 8, 1000};
    matrix a = convection(6);
    vector b = random_vector(a.rows, 1);
    inverse m = inverse_of(preconditioner(a, "jacobi"));
    for (row_cut cut = EVENLY; cut < ROW_CUTS; cut++) {
        int64_t restart = restarts[cut % COUNT(restarts)];
        set_subject("%s, with a restart of %d", name_of_cut(cut), (int)restart);
        use_gmres("jacobi", restart);
        grid_solver solver = new_grid_solver(share(a, cut));
        assert_solved(solve_again(solver, b), a, b);
        assert_flawless(
            flaw_in_history(history_of(solver), gmres_history(a, m, b, default_rtol(), restart)));
    }
}

TEST(sparse_gmres_gives_the_iterate_so_far_when_one_rank_stops_it, IN_DOUBLE) {
    use_gmres("none", 3);
    shared_matrix s = share(convection(6), FIRST_EMPTY);
    vector b = random_vector(s.a.rows, 1);
    vector expected = gmres_history(s.a, inverse_of(ilu0(s.a)), b, default_rtol(), 3);
    for (int64_t done = 0; done <= 4; done++) {
        grid_solver solver = new_grid_solver(s);
        give_whole_ilu(solver)->failing_call = team.rank == done % team.size ? done + 1 : 0;
        outcome o = solve_again(solver, b);
        assert_fails(o.status, AXEB_STOPPED, "precond");
        assert_equal(o.report.iterations, done);
        assert_at_most(cabs(residual(s.a, b, o.x) / norm(b) / expected.at[done] - 1), 1e-6);
    }
}

TEST(sparse_gmres_names_its_failure_on_every_rank, IN_ALL_TYPES) {
    use_gmres("none", 1);
    shared_matrix turn = share(MATRIX(2, 0, 1, -1, 0), EVENLY);
    assert_fails(solve_once(turn, VECTOR(1, 0), NULL).status, AXEB_STAGNATION, "raise restart");

    use_gmres("none", 50);
    assert_solved(solve_once(turn, VECTOR(1, 0), NULL), turn.a, VECTOR(1, 0));
    matrix singular = MATRIX(3, 1, 1, GAP, 1, 1, GAP, GAP, GAP, 2);
    outcome o = solve_once(share(singular, EVENLY), VECTOR(1, 2, 3), NULL);
    assert_true(o.status == AXEB_BREAKDOWN || o.status == AXEB_STAGNATION);
    assert_at_most(residual(singular, VECTOR(1, 2, 3), o.x), 1.001 * sqrt(0.5));
}
