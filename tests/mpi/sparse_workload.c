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
    set_option("method", k ? "cg" : "bicgstab");
    set_option("precond", "ilu0");
    set_number("overlap", 2.0 * k);
    matrix a = with_diagonal_times(16, k ? diffusion(5) : convection(5));
    grid_solver solver;
    shared_matrix s = {NULL, a, UNEVENLY, rows_of(team.rank, UNEVENLY, a.rows)};
    axeb_status status = try_to_share(own_csr(scrambled(a), s.cut, 1), &s.handle);
    if (status == AXEB_OK)
        status = try_new_solver(s, &solver);
    if (status == AXEB_OK)
        status = step_in_time(solver, a);
    set_option("method", NULL);
    set_option("precond", NULL);
    return status;
}
