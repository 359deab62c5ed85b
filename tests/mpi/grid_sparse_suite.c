#include "grid_sparse_suite.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Matrices ---- */

axeb_csr own_csr(matrix a, row_cut cut, int base) {
    int widths = team.rank + (int)cut;
    axeb_csr csr = csr_with(slice(a, rows_of(team.rank, cut, a.rows)), base, widths & 1 ? 32 : 64,
                            widths & 2 ? 32 : 64);
    if (csr.nnz == 0)
        csr.columns = csr.values = NULL;
    return csr;
}

static void destroy_matrix(void *handle) {
    axeb_grid_sparse_destroy(handle);
}

axeb_status try_to_share(axeb_csr own_rows, axeb_grid_sparse **handle) {
    *handle = (axeb_grid_sparse *)&team;
    axeb_status status = together(axeb_mpi_sparse_create(team.grid, &own_rows, handle));
    assert_equal(*handle != NULL, status == AXEB_OK);
    defer(destroy_matrix, *handle);
    return status;
}

shared_matrix share_from(int base, matrix a, row_cut cut) {
    shared_matrix s = {NULL, a, cut, rows_of(team.rank, cut, a.rows)};
    assert_ok(try_to_share(own_csr(a, cut, base), &s.handle));
    return s;
}

shared_matrix share(matrix a, row_cut cut) {
    return share_from(0, a, cut);
}

axeb_status set_values(shared_matrix s, matrix a) {
    const void *values = own_csr(a, s.cut, 0).values;
    return together(axeb_mpi_sparse_set_values(s.handle, values));
}

/* ---- Vectors ---- */

void *own_array(shared_matrix s, vector x) {
    return s.own.count > 0 ? array_of((vector){s.own.count, x.at + s.own.first}) : NULL;
}

/* Without a meeting, so a callback may use it. */
static vector joined_at_once(shared_matrix s, const void *array) {
    vector x = zeros(s.a.rows), own = read_array(array, s.own.count);
    memcpy(x.at + s.own.first, own.at, (size_t)own.length * sizeof(number));
    MPI_Allreduce(MPI_IN_PLACE, x.at, 2 * (int)x.length, MPI_UINT64_T, MPI_BOR, team.ranks);
    return x;
}

vector joined(shared_matrix s, const void *array) {
    meet(0);
    return joined_at_once(s, array);
}

vector unwritten(int64_t length) {
    return scaled(NAN, zeros(length));
}

bool is_unwritten(vector x) {
    for (int64_t k = 0; k < x.length; k++)
        if (!isnan(creal(x.at[k])))
            return false;
    return true;
}

void check_grid_product(shared_matrix s, int64_t seed) {
    vector x = random_vector(s.a.rows, seed);
    void *given = own_array(s, x), *y = own_array(s, unwritten(x.length));
    assert_ok(together(axeb_mpi_sparse_multiply(s.handle, NULL, given, NULL, y)));
    assert_true(same_bits(given, own_array(s, x), s.own.count));
    assert_at_most(distance(joined(s, y), times(s.a, x)), ROUNDINGS * type_epsilon());
}

/* ---- Solves ---- */

static void destroy_solver(void *handle) {
    axeb_grid_solver_destroy(handle);
}

axeb_status try_new_solver(shared_matrix s, grid_solver *solver) {
    *solver = (grid_solver){(axeb_grid_solver *)&team, s};
    axeb_status status = together(axeb_mpi_solver_create(s.handle, &solver->handle));
    assert_equal(solver->handle != NULL, status == AXEB_OK);
    defer(destroy_solver, solver->handle);
    return status;
}

grid_solver new_grid_solver(shared_matrix s) {
    grid_solver solver;
    assert_ok(try_new_solver(s, &solver));
    return solver;
}

vector history_of(grid_solver solver) {
    int64_t count = -1;
    const double *estimates = axeb_grid_solver_history(solver.handle, &count);
    vector history = zeros(count);
    for (int64_t k = 0; k < count; k++)
        history.at[k] = estimates[k];
    return history;
}

static void check_same_report(axeb_report r) {
    char text[200];
    snprintf(text, sizeof text, "%s, %s in '%s', %ld iterations, %ld restarts, %a, %a", r.method,
             r.precond, r.factor_precision, r.iterations, r.restarts, r.relative_residual,
             r.backward_error);
    if (!is_same_everywhere(text, strlen(text)))
        assert_flawless(flaw("the reports differ; rank %d has %s", team.rank, text));
    assert_true(is_same_everywhere(r.account, strlen(r.account)));
    assert_true(is_same_everywhere(r.warning, strlen(r.warning)));
}

/* With the solver if there is one, and otherwise in one call. */
static outcome attempt(grid_solver solver, vector b, const void *guess) {
    shared_matrix s = solver.matrix;
    outcome o = {.report.size = sizeof o.report};
    void *given = own_array(s, b), *x = own_array(s, unwritten(b.length));
    o.status =
        together(solver.handle ? axeb_mpi_solver_solve(solver.handle, given, guess, x, &o.report)
                               : axeb_mpi_sparse_solve(s.handle, given, guess, x, &o.report));
    o.x = joined(s, x);
    assert_true(same_bits(given, own_array(s, b), s.own.count));
    if (o.status < AXEB_BAD_ARGUMENT)
        check_same_report(o.report);
    return o;
}

outcome solve_once(shared_matrix s, vector b, const void *guess) {
    return attempt((grid_solver){NULL, s}, b, guess);
}

outcome solve_again(grid_solver solver, vector b) {
    outcome o = attempt(solver, b, NULL);
    vector history = history_of(solver);
    if (o.status < AXEB_BAD_ARGUMENT)
        assert_true(is_same_everywhere(history.at, (size_t)history.length * sizeof(number)));
    return o;
}

/* ---- Checkers ---- */

/* Rounding errors grow from one iteration to the next, and as the residual falls. BiCGStab's last
 * estimate may be that of a half step. */
const char *flaw_in_history(vector history, vector textbook) {
    const int64_t compared = type_is_single() ? 3 : 6;
    const double tolerance = type_is_single() ? 1e-2 : 1e-6;
    if (llabs(history.length - textbook.length) > 2 + textbook.length / 8)
        return flaw("%ld iterations, not about %ld", history.length - 1, textbook.length - 1);
    for (int64_t k = 0; k <= compared && k + 1 < history.length && k + 1 < textbook.length; k++) {
        double actual = creal(history.at[k]), expected = creal(textbook.at[k]);
        if (!is_at_most(fabs(actual - expected), tolerance * expected + 16 * type_epsilon()))
            return flaw("estimate %ld is %.9g, not %.9g", k, actual, expected);
    }
    return NULL;
}

bool names_row(const char *message, int64_t row) {
    for (const char *at = message; (at = strstr(at, "row ")); at++)
        if (isdigit(at[4]) && strtoll(at + 4, NULL, 10) == row)
            return true;
    return false;
}

const char *flaw_in_message(int64_t row) {
    const char *message = axeb_message(test.context);
    return names_row(message, row) ? NULL : flaw("row %ld is not in \"%s\"", row, message);
}

void check_history(shared_matrix s, const char *method, inverse m) {
    vector b = random_vector(s.a.rows, 1);
    set_option("factor-precision", "double");
    grid_solver solver = new_grid_solver(s);
    outcome o = solve_again(solver, b);
    assert_solved(o, s.a, b);
    assert_string_equal(o.report.method, method);
    assert_equal(history_of(solver).length, o.report.iterations + 1);
    assert_flawless(
        flaw_in_history(history_of(solver), textbook_history(method, s.a, m, b, default_rtol())));
}

void check_schwarz(shared_matrix s, const char *method, int64_t overlap, const char *kind) {
    size_t mark = mark_deferred();
    set_subject("%s on %ld entries, %s, overlap %ld, %s", method, s.a.values.length,
                name_of_cut(s.cut), overlap, kind);
    set_option("method", method);
    set_option("precond", "ilu0");
    set_number("overlap", (double)overlap);
    set_option("schwarz", kind);
    bool restricted = strcmp(method, "cg") != 0 && strcmp(kind, "additive") != 0;
    check_history(s, method, schwarz(s.a, s.cut, overlap, restricted));
    release_deferred(mark);
}

/* ---- Callbacks. A failed assertion in one would leave the other ranks waiting ---- */

static int apply_whole_ilu(void *user, const void *r, void *z, void *stream) {
    whole_ilu *m = user;
    row_range own = m->matrix.own;
    size_t mark = mark_deferred();
    if (test.on_gpu)
        gpu_wait(stream);
    if (own.count > 0)
        m->saw_other_memory |= gpu_holds(r) != test.on_gpu || gpu_holds(z) != test.on_gpu;
    vector whole = lu_solve(m->lu, joined_at_once(m->matrix, r));
    write_array(z, (vector){own.count, whole.at + own.first});
    release_deferred(mark);
    return ++m->calls == m->failing_call;
}

whole_ilu *give_whole_ilu(grid_solver solver) {
    whole_ilu *m = scratch(1, sizeof *m);
    *m = (whole_ilu){.matrix = solver.matrix, .lu = ilu0(solver.matrix.a)};
    assert_ok(axeb_grid_solver_set_preconditioner(solver.handle, apply_whole_ilu, m));
    return m;
}

static int apply_product(void *user, const void *r, void *z, void *stream) {
    const shared_matrix *m = user;
    size_t mark = mark_deferred();
    if (test.on_gpu)
        gpu_wait(stream);
    void *x = host_array(read_array(r, m->own.count)), *y = host_array(zeros(m->own.count));
    axeb_status status = axeb_mpi_sparse_multiply(m->handle, NULL, x, NULL, y);
    write_array(z, read_array(y, m->own.count));
    release_deferred(mark);
    return status != AXEB_OK;
}

void give_product(grid_solver solver, shared_matrix m) {
    shared_matrix *kept = scratch(1, sizeof *kept);
    *kept = m;
    assert_ok(axeb_grid_solver_set_preconditioner(solver.handle, apply_product, kept));
}

enum { MOST_HEARD = 1000 };

static int listen_in(void *user, int64_t iteration, double relative_residual) {
    listener *l = user;
    l->was_out_of_order |= iteration != l->heard.length;
    if (l->heard.length < MOST_HEARD)
        l->heard.at[l->heard.length++] = relative_residual;
    return iteration == l->stop_at;
}

listener *listen_on(int rank, grid_solver solver, int64_t stop_at) {
    listener *l = scratch(1, sizeof *l);
    *l = (listener){{0, zeros(MOST_HEARD).at}, stop_at, false};
    if (team.rank == rank)
        assert_ok(axeb_grid_solver_set_monitor(solver.handle, listen_in, l));
    return l;
}
