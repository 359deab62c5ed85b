#include "grid_sparse_suite.h"
#include "workload.h"

static axeb_status step_in_time(grid_solver solver, matrix a) {
    vector b = random_vector(a.rows, 1);
    axeb_status status = set_values(solver.matrix, scrambled(a));
    if (status != AXEB_OK)
        return status;
    outcome o = solve_again(solver, b);
    if (o.status == AXEB_OK)
        assert_solved(o, a, b);
    return o.status;
}

axeb_status run_sparse_workload(int k) {
    const char *methods[] = {"bicgstab", "cg", "gmres"};
    bool is_cg = strcmp(methods[k], "cg") == 0;
    set_option("method", methods[k]);
    set_option("restart", "2");
    set_option("precond", "ilu0");
    set_number("overlap", is_cg ? 2 : 0);
    matrix a = with_diagonal_times(16, is_cg ? diffusion(5) : convection(5));
    grid_solver solver;
    shared_matrix s = {NULL, a, UNEVENLY, rows_of(team.rank, UNEVENLY, a.rows)};
    axeb_status status = try_to_share(own_csr(scrambled(a), s.cut, 1), &s.handle);
    if (status == AXEB_OK)
        status = try_new_solver(s, &solver);
    if (status == AXEB_OK)
        status = step_in_time(solver, a);
    set_option("method", NULL);
    set_option("restart", NULL);
    set_option("precond", NULL);
    return status;
}
