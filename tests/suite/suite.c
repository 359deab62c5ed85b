#include "suite.h"

axeb_csr csr_with(matrix a, int base, int offset_bits, int column_bits) {
    return (axeb_csr){.type = test.type,
                      .base = base,
                      .offset_bits = offset_bits,
                      .column_bits = column_bits,
                      .rows = a.rows,
                      .cols = a.cols,
                      .nnz = a.values.length,
                      .offsets = index_array(a.offsets, a.rows + 1, base, offset_bits),
                      .columns = index_array(a.columns, a.values.length, base, column_bits),
                      .values = array_of(a.values)};
}

axeb_csr csr_of(matrix a) {
    return csr_with(a, 0, 64, 32);
}

static void destroy_sparse(void *handle) {
    axeb_sparse_destroy(handle);
}

static void destroy_triangular(void *handle) {
    axeb_triangular_destroy(handle);
}

void destroy_ilu(void *handle) {
    axeb_ilu_destroy(handle);
}

static void destroy_solver(void *handle) {
    axeb_solver_destroy(handle);
}

axeb_sparse *import_csr(axeb_csr csr) {
    axeb_sparse *a = NULL;
    assert_ok(axeb_sparse_create(test.context, &csr, &a));
    return defer(destroy_sparse, a);
}

axeb_sparse *import(matrix a) {
    return import_csr(csr_of(a));
}

axeb_triangular *new_triangular(const axeb_sparse *a, axeb_triangle triangle) {
    axeb_triangular *triangular = NULL;
    assert_ok(axeb_triangular_create(a, triangle, &triangular));
    return defer(destroy_triangular, triangular);
}

axeb_ilu *analysed(const axeb_sparse *a) {
    axeb_ilu *ilu = NULL;
    assert_ok(axeb_ilu_analyse(a, &ilu));
    return defer(destroy_ilu, ilu);
}

axeb_ilu *factored(const axeb_sparse *a) {
    axeb_ilu *ilu = analysed(a);
    assert_ok(axeb_ilu_factor(ilu));
    return ilu;
}

axeb_solver *new_solver(const axeb_sparse *a) {
    axeb_solver *solver = NULL;
    assert_ok(axeb_solver_create(a, &solver));
    return defer(destroy_solver, solver);
}

void *multiplied(const axeb_sparse *a, vector x) {
    axeb_csr view;
    assert_ok(axeb_sparse_view(a, &view));
    void *y = blank_array(view.rows);
    assert_ok(axeb_sparse_multiply(a, NULL, array_of(x), NULL, y));
    return y;
}

void *applied(axeb_ilu *ilu, vector r) {
    void *z = blank_array(r.length);
    assert_ok(axeb_ilu_apply(ilu, array_of(r), z));
    return z;
}

/* With the solver if there is one, and otherwise in one call. */
static outcome attempt(axeb_solver *solver, const axeb_sparse *a, vector b, const void *guess) {
    outcome o = {.report.size = sizeof o.report};
    void *x = blank_array(b.length);
    o.status = solver ? axeb_solver_solve(solver, array_of(b), guess, x, &o.report)
                      : axeb_sparse_solve(a, array_of(b), guess, x, &o.report);
    o.x = read_array(x, b.length);
    return o;
}

outcome solve(matrix a, vector b) {
    return solve_from(a, b, NULL);
}

outcome solve_from(matrix a, vector b, const void *guess) {
    return attempt(NULL, import(a), b, guess);
}

outcome solve_with(axeb_solver *solver, vector b) {
    return attempt(solver, NULL, b, NULL);
}

double default_rtol(void) {
    return type_is_single() ? 1e-5 : 1e-8;
}

/* axeb computes its residual in the type under test, which accounts for a few roundings. */
bool is_solved(outcome o, matrix a, vector b, double rtol) {
    return o.status == AXEB_OK && is_at_most(o.report.relative_residual, rtol) &&
           is_at_most(residual(a, b, o.x), (rtol + 8 * type_epsilon()) * norm(b));
}

void expect_solved(outcome o, matrix a, vector b, double rtol, const char *file, int line) {
    expect_status(o.status, AXEB_OK, "", file, line);
    if (is_solved(o, a, b, rtol))
        return;
    print_error("the residual is %g, reported as %g, not at most %g\n",
                residual(a, b, o.x) / norm(b), o.report.relative_residual, rtol);
    fail_at(file, line);
}

void for_each_solver_on(int64_t side, void (*check)(trial)) {
    const char *methods[] = {"cg", "bicgstab", "gmres"}, *preconds[] = {"none", "jacobi", "ilu0"};
    for (size_t m = 0; m < COUNT(methods); m++)
        for (size_t p = 0; p < COUNT(preconds); p++) {
            size_t mark = mark_deferred();
            set_subject("%s and %s", methods[m], preconds[p]);
            set_option("method", methods[m]);
            set_option("precond", preconds[p]);
            matrix a = m == 0 ? diffusion(side) : convection(side);
            check((trial){methods[m], preconds[p], a, random_vector(a.rows, 1)});
            release_deferred(mark);
        }
}

void for_each_solver(void (*check)(trial)) {
    for_each_solver_on(23, check);
}
