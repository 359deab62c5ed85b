#include "errands.h"

static axeb_pivots blank_pivots(runner *r, int64_t count, int bits) {
    return (axeb_pivots){bits, bring_blank(r, count, (size_t)bits / 8)};
}

/* ---- LAPACK's calls ---- */

static void use_lu(runner *r) {
    axeb_context *c = r->context;
    axeb_dense a = bring_dense(r, r->has->square), b = bring_sides(r, a.rows);
    axeb_pivots pivots = blank_pivots(r, a.rows, 64);
    double results[5] = {0};
    CALL(r, axeb_lange(c, AXEB_NORM_INFINITY, &a, &results[0]));
    CALL(r, axeb_getrf(c, &a, &pivots, NULL));
    CALL(r, axeb_getrs(c, AXEB_TRANSPOSE, &a, &pivots, &b, NULL));
    CALL(r, axeb_laswp(c, &b, &pivots, 1, a.rows, AXEB_BACKWARD));
    CALL(r, axeb_gecon(c, AXEB_NORM_INFINITY, &a, results[0], &results[1]));
    CALL(r, axeb_logdet(c, &a, &pivots, &results[2], &results[3]));
    note(r, results, sizeof results);
}

static void solve_in_place(runner *r) {
    axeb_dense a = bring_dense(r, r->has->square), b = bring_sides(r, a.rows);
    axeb_pivots pivots = blank_pivots(r, a.rows, 32);
    int *info = bring_blank(r, 1, sizeof *info);
    CALL(r, axeb_gesv(r->context, &a, &pivots, &b, info));
}

static void use_reflectors(runner *r) {
    axeb_context *c = r->context;
    axeb_dense a = bring_dense(r, r->has->tall), b = bring_sides(r, a.rows);
    void *tau = bring_blank(r, a.cols, type_size());
    CALL(r, axeb_geqrf(c, &a, tau));
    CALL(r, axeb_ormqr(c, AXEB_LEFT, AXEB_CONJUGATE_TRANSPOSE, &a, tau, &b));
    CALL(r, axeb_unmqr(c, AXEB_LEFT, AXEB_PLAIN, &a, tau, &b));
    CALL(r, type_is_complex() ? axeb_ungqr(c, &a, a.cols, tau) : axeb_orgqr(c, &a, a.cols, tau));
}

static void make_thin_factors(runner *r) {
    axeb_dense a = bring_dense(r, r->has->tall), upper = bring_blank_dense(r, a.cols, a.cols);
    CALL(r, axeb_qr(r->context, &a, &a, &upper));
}

static void fit_in_place(runner *r) {
    axeb_dense tall = bring_dense(r, r->has->tall), b = bring_sides(r, tall.rows);
    axeb_dense wide = bring_dense(r, r->has->wide), c = bring_sides(r, wide.cols);
    CALL(r, axeb_gels(r->context, AXEB_PLAIN, &tall, &b));
    CALL(r, axeb_gels(r->context, AXEB_PLAIN, &wide, &c));
}

/* ---- Checked solves ---- */

/* Where X can be B it is, and a failure must then leave it as it was. */
static void solve_once(runner *r, dense given, axeb_dense b) {
    axeb_dense a = bring_dense(r, given);
    axeb_dense x = a.rows == a.cols ? b : bring_blank_dense(r, a.cols, b.cols);
    axeb_report report = {.size = sizeof report};
    CALL(r, axeb_dense_solve(r->context, AXEB_PLAIN, &a, &b, &x, &report));
    note_report(r, &report);
}

static void solve_with_kept_factors(runner *r, dense given, axeb_dense b) {
    axeb_dense a = bring_dense(r, given);
    axeb_dense_solver *solver = NULL;
    axeb_report report = {.size = sizeof report};
    CALL(r, axeb_dense_solver_create(r->context, &a, &solver));
    CALL(r, axeb_dense_solver_solve(solver, AXEB_TRANSPOSE, &b, &b, &report));
    note_report(r, &report);
    axeb_dense_solver_destroy(solver);
}

static void solve_square(runner *r) {
    solve_once(r, r->has->square, bring_sides(r, r->has->square.rows));
}

static void solve_tall_and_wide(runner *r) {
    solve_once(r, r->has->tall, bring_sides(r, r->has->tall.rows));
    solve_once(r, r->has->wide, bring_sides(r, r->has->wide.rows));
}

static void solve_too_large(runner *r) {
    solve_once(r, r->has->near_identity, bring_dense(r, r->has->too_large_sides));
}

static void keep_square(runner *r) {
    solve_with_kept_factors(r, r->has->square, bring_sides(r, r->has->square.rows));
}

static void keep_for_too_large(runner *r) {
    solve_with_kept_factors(r, r->has->near_identity, bring_dense(r, r->has->too_large_sides));
}

/* ---- The context itself ---- */

static void ask_and_copy(runner *r) {
    axeb_context *c = r->context;
    axeb_dense b = bring_sides(r, 10), copy = bring_blank_dense(r, b.rows, b.cols);
    axeb_device_info info = {.size = sizeof info};
    int64_t bytes = 0;
    int gpu = 0;
    CALL(r, axeb_device_at(c, 0, &info));
    CALL(r, axeb_locate(c, b.values, &gpu));
    CALL(r, axeb_copy(c, copy.values, b.values, (size_t)(b.rows * b.cols) * type_size()));
    CALL(r, axeb_dense_workspace(c, AXEB_GESV, test.type, 99, 99, 1, AXEB_HOST, &bytes));
    note(r, &bytes, sizeof bytes);
}

const errand dense_errands[] = {
    {"LU", .run = use_lu},
    {"gesv", .run = solve_in_place},
    {"reflectors", .run = use_reflectors},
    {"thin QR", .run = make_thin_factors},
    {"gels", .run = fit_in_place},
    {"a solve by LU", solve_square, .options = "method=lu profile=on"},
    {"a solve by QR", solve_square, .options = "method=qr"},
    {"least squares and least norm", .run = solve_tall_and_wide},
    {"refine", solve_square, "method=refine", .account = "refined to double"},
    {"refine's fallback", solve_too_large, "method=refine", .account = "given up"},
    {"kept LU", .run = keep_square},
    {"kept refine", keep_square, "method=refine", .account = "refined to double"},
    {"kept refine's fallback", keep_for_too_large, "method=refine", .account = "given up"},
    {"questions and copies", .run = ask_and_copy},
    {0}};
