#include "errands.h"

static axeb_sparse *create(runner *r, axeb_csr csr) {
    axeb_sparse *a = NULL;
    csr = bring_csr(r, csr);
    CALL(r, axeb_sparse_create(r->context, &csr, &a));
    return a;
}

static void *new_values(runner *r, axeb_csr csr) {
    return bring(r, csr.values, (size_t)csr.nnz * type_size());
}

static void *blank(runner *r, int64_t length) {
    return bring_blank(r, length, type_size());
}

/* ---- Matrices and their factors ---- */

static void use_matrix(runner *r) {
    axeb_csr csr = bring_csr(r, r->has->general), view = {0};
    void *x = bring_sides(r, csr.rows).values, *y = blank(r, csr.rows);
    void *offsets = bring_blank(r, csr.rows + 1, 8), *columns = bring_blank(r, csr.nnz, 4);
    void *values = blank(r, csr.nnz);
    axeb_sparse *a = NULL, *converted = NULL;
    CALL(r, axeb_sparse_create(r->context, &csr, &a));
    CALL(r, axeb_sparse_create_as(r->context, &csr, AXEB_COMPLEX_FLOAT, &converted));
    CALL(r, axeb_sparse_set_values(a, csr.values));
    CALL(r, axeb_sparse_multiply(a, NULL, x, NULL, y));
    CALL(r, axeb_sparse_export(a, offsets, columns, values));
    CALL(r, axeb_sparse_view(converted, &view));
    note(r, &view.nnz, sizeof view.nnz);
    axeb_sparse_destroy(converted);
    axeb_sparse_destroy(a);
}

static void solve_with_triangle(runner *r) {
    axeb_csr csr = r->has->ragged;
    void *b = bring_sides(r, csr.rows).values, *x = blank(r, csr.rows);
    axeb_sparse *a = create(r, csr);
    axeb_triangular *upper = NULL;
    CALL(r, axeb_triangular_create(a, AXEB_UPPER, &upper));
    CALL(r, axeb_triangular_solve(upper, b, x));
    CALL(r, axeb_triangular_update(upper));
    CALL(r, axeb_triangular_solve(upper, b, b));
    axeb_triangular_destroy(upper);
    axeb_sparse_destroy(a);
}

static void use_ilu(runner *r) {
    axeb_csr csr = r->has->general;
    void *x = bring_sides(r, csr.rows).values, *z = blank(r, csr.rows);
    void *values = new_values(r, csr), *factors = blank(r, csr.nnz);
    int32_t *order = bring_blank(r, csr.rows, sizeof *order);
    axeb_sparse *a = create(r, csr);
    axeb_ilu *ilu = NULL;
    CALL(r, axeb_ilu_analyse(a, &ilu));
    CALL(r, axeb_ilu_factor(ilu));
    CALL(r, axeb_ilu_apply(ilu, x, z));
    CALL(r, axeb_ilu_refactor(ilu, values));
    CALL(r, axeb_ilu_factors(ilu, factors));
    CALL(r, axeb_ilu_order(ilu, order));
    CALL(r, axeb_ilu_apply_ordered(ilu, x, x));
    axeb_ilu_destroy(ilu);
    axeb_sparse_destroy(a);
}

static void consume_matrix(runner *r) {
    axeb_csr csr = bring_csr(r, r->has->general);
    void *x = bring_sides(r, csr.rows).values;
    axeb_sparse *a = NULL;
    axeb_ilu *ilu = NULL;
    axeb_status status = AXEB_OK;
    /* The matrix is gone even if that fails. */
    CALL(r,
         (status = axeb_sparse_create(r->context, &csr, &a)) ? status : axeb_ilu_consume(a, &ilu));
    CALL(r, axeb_ilu_apply(ilu, x, x));
    axeb_ilu_destroy(ilu);
}

/* ---- Solves ---- */

/* X is B, which a failure must therefore leave as it was. */
static void solve_once(runner *r, axeb_csr csr) {
    void *x = bring_sides(r, csr.rows).values;
    axeb_sparse *a = create(r, csr);
    axeb_report report = {.size = sizeof report};
    CALL(r, axeb_sparse_solve(a, x, NULL, x, &report));
    note_report(r, &report);
    axeb_sparse_destroy(a);
}

static void step_in_time(runner *r, axeb_csr csr) {
    axeb_dense b = bring_sides(r, csr.rows), x = bring_blank_dense(r, b.rows, b.cols);
    void *first = blank(r, csr.rows), *values = new_values(r, csr);
    axeb_sparse *a = create(r, csr);
    axeb_solver *solver = NULL;
    axeb_report report = {.size = sizeof report};
    CALL(r, axeb_solver_create(a, &solver));
    CALL(r, axeb_solver_solve(solver, b.values, NULL, first, &report));
    note_report(r, &report);
    CALL(r, axeb_sparse_set_values(a, values));
    CALL(r, axeb_solver_solve_many(solver, AXEB_TRANSPOSE, &b, &b, &x, NULL));
    axeb_solver_destroy(solver);
    axeb_sparse_destroy(a);
}

static void solve_definite(runner *r) {
    solve_once(r, r->has->definite);
}

static void solve_general(runner *r) {
    solve_once(r, r->has->general);
}

static void solve_ragged(runner *r) {
    solve_once(r, r->has->ragged);
}

static void solve_awkward(runner *r) {
    solve_once(r, r->has->awkward);
}

static void solve_arrow(runner *r) {
    solve_once(r, r->has->arrow);
}

/* Memory may run out after some iterations, when X is the best of them. */
static void solve_chain(runner *r) {
    axeb_csr csr = r->has->chain;
    void *b = bring_sides(r, csr.rows).values, *x = blank(r, csr.rows);
    axeb_sparse *a = create(r, csr);
    axeb_report report = {.size = sizeof report};
    CALL(r, axeb_sparse_solve(a, b, NULL, x, &report));
    note_report(r, &report);
    axeb_sparse_destroy(a);
}

static void step_trap(runner *r) {
    step_in_time(r, r->has->trap);
}

static void step_general(runner *r) {
    step_in_time(r, r->has->general);
}

static void step_awkward(runner *r) {
    step_in_time(r, r->has->awkward);
}

static void step_tiny(runner *r) {
    step_in_time(r, r->has->tiny);
}

/* ---- Callbacks ---- */

typedef struct helper {
    axeb_ilu *ilu;
    int64_t calls;
} helper;

static int precondition(void *user, const void *r, void *z, void *stream) {
    (void)stream;
    return axeb_ilu_apply(((helper *)user)->ilu, r, z) != AXEB_OK;
}

static int monitor(void *user, int64_t iteration, double residual) {
    (void)residual;
    ((helper *)user)->calls = iteration;
    return 0;
}

static int observe(void *user, int64_t iteration, const void *x, void *stream) {
    (void)user, (void)iteration, (void)x, (void)stream;
    return 0;
}

static int watch(void *user, const axeb_progress *progress) {
    (void)user, (void)progress;
    return 0;
}

static void solve_with_callbacks(runner *r) {
    axeb_csr csr = r->has->general;
    void *b = bring_sides(r, csr.rows).values, *x = blank(r, csr.rows);
    axeb_sparse *a = create(r, csr);
    axeb_solver *solver = NULL;
    helper h = {0};
    CALL(r, axeb_ilu_analyse(a, &h.ilu));
    CALL(r, axeb_ilu_factor(h.ilu));
    CALL(r, axeb_solver_create(a, &solver));
    CALL(r, axeb_solver_set_preconditioner(solver, precondition, &h));
    CALL(r, axeb_solver_set_monitor(solver, monitor, &h));
    CALL(r, axeb_solver_set_observer(solver, observe, NULL));
    CALL(r, axeb_set_watcher(r->context, watch, NULL));
    CALL(r, axeb_solver_solve(solver, b, NULL, x, NULL));
    CALL(r, axeb_set_watcher(r->context, NULL, NULL));
    int64_t count = 0;
    const double *history = axeb_solver_history(solver, &count);
    note(r, history, (size_t)count * sizeof *history);
    note(r, &h.calls, sizeof h.calls);
    axeb_solver_destroy(solver);
    axeb_ilu_destroy(h.ilu);
    axeb_sparse_destroy(a);
}

const errand sparse_errands[] = {
    {"a matrix", .run = use_matrix},
    {"a triangle", .run = solve_with_triangle},
    {"ILU(0)", .run = use_ilu},
    {"a consumed matrix", .run = consume_matrix},
    {"callbacks", solve_with_callbacks, .options = "method=bicgstab"},
    {"CG alone", solve_chain, .options = "method=cg precond=none"},
    {"CG and Jacobi", solve_definite, .options = "method=cg precond=jacobi profile=on"},
    {"CG and IC(0)", solve_definite, .options = "method=cg precond=ic0 ordering=multicolor"},
    {"BiCGStab and ILU(0)", step_general, .options = "method=bicgstab precond=ilu0 rtol=1e-6"},
    {"long rows", solve_ragged, .options = "method=bicgstab precond=ilu0 factor-precision=double"},
    {"BiCGStab and ILU(k)", solve_general,
     .options = "method=bicgstab precond=iluk scaling=on ordering=rcm"},
    {"GMRES and Jacobi", solve_awkward,
     .options = "method=gmres precond=jacobi matching=on restart=3"},
    {"GMRES and ILUT", step_awkward,
     .options = "method=gmres precond=ilut matching=on scaling=on ordering=multicolor"},
    {"ILU(k) that fills in", solve_arrow, .options = "method=bicgstab precond=iluk"},
    {"ILUT that fills in", solve_arrow,
     .options = "method=gmres precond=ilut drop-tolerance=0 ordering=natural"},
    {"sparse direct factors", step_awkward, .options = "method=direct"},
    {"dense direct factors", step_tiny, "method=direct", .account = "dense LU"},
    {"auto on a definite matrix", solve_definite, .has_other_ways = true},
    {"auto without a diagonal", solve_awkward, .has_other_ways = true},
    {"auto without direct factors", solve_awkward, "no-direct=on", .account = "rows matched"},
    {"auto that moves on", step_trap, "no-direct=on", .account = "zero pivot"},
    {0}};
