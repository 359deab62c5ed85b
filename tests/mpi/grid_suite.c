#include "grid_suite.h"

#include "machine.h"

static axeb_pivots *pivots_for(placing p, const int *rows, int64_t count) {
    layout l = {.wide_pivots = p.wide_pivots, .no_pivots = p.no_pivots};
    return placed_pivots(rows, count, l);
}

static void begin_solve(const char *call, axeb_op op, placing of_a, dense b, placing of_b) {
    set_subject("%s %c %s, block %ld, B of %ld x %ld %s", call, "NTC"[op], words_for(of_a),
                of_a.block, b.rows, b.cols, words_for(of_b));
    set_number("block", (double)of_a.block);
}

factors grid_getrf(dense a, placing p) {
    set_subject("getrf of %ld x %ld %s, block %ld", a.rows, a.cols, words_for(p), p.block);
    set_number("block", (double)p.block);
    dealt *lu = deal(a, p);
    axeb_pivots *pivots = pivots_for(p, NULL, steps_of(a));
    factors f = {.info = INT32_MIN};
    f.status = together(axeb_mpi_getrf(&lu->part, pivots, &f.info));
    f.lu = collect(lu), f.pivots = read_pivots(pivots, steps_of(a));
    return f;
}

answer grid_getrs(axeb_op op, factors f, placing of_lu, dense b, placing of_b) {
    begin_solve("getrs", op, of_lu, b, of_b);
    dealt *lu = deal(f.lu, of_lu), *x = deal(b, of_b);
    axeb_pivots *pivots = pivots_for(of_lu, f.pivots, b.rows);
    answer s = {.info = INT32_MIN};
    s.status = together(axeb_mpi_getrs(op, &lu->part, pivots, &x->part, &s.info));
    s.x = collect(x);
    assert_flawless(flaw_in_share(lu, f.lu));
    if (pivots)
        assert_memory_equal(read_pivots(pivots, b.rows), f.pivots, (size_t)b.rows * sizeof(int));
    return s;
}

answer grid_gesv(dense a, placing of_a, dense b, placing of_b, factors *f) {
    begin_solve("gesv", AXEB_PLAIN, of_a, b, of_b);
    dealt *lu = deal(a, of_a), *x = deal(b, of_b);
    axeb_pivots *pivots = pivots_for(of_a, NULL, a.rows);
    f->info = INT32_MIN;
    f->status = together(axeb_mpi_gesv(&lu->part, pivots, &x->part, &f->info));
    f->lu = collect(lu), f->pivots = read_pivots(pivots, a.rows);
    return (answer){f->status, f->info, collect(x)};
}

static void check_reports_agree(checked c) {
    const axeb_report *r = &c.report;
    const double figures[] = {r->backward_error,     r->relative_residual,
                              r->condition_estimate, (double)r->iterations,
                              r->fell_back,          (double)strlen(r->method)};
    char account[512] = {0};
    strncpy(account, r->account, sizeof account - 1);
    if (c.status >= AXEB_OUT_OF_MEMORY)
        return;
    assert_true(is_same_everywhere(figures, sizeof figures));
    assert_true(is_same_everywhere(account, sizeof account));
}

checked grid_solve(axeb_op op, dense a, placing of_a, dense b, placing of_b, placing of_x) {
    begin_solve("solve", op, of_a, b, of_b);
    dealt *given_a = deal(a, of_a), *given_b = deal(b, of_b);
    dealt *x = deal(zero_dense(op == AXEB_PLAIN ? a.cols : a.rows, b.cols), of_x);
    checked c = {.report.size = sizeof c.report};
    c.status = together(axeb_mpi_solve(op, &given_a->part, &given_b->part, &x->part, &c.report));
    c.x = collect(x);
    assert_flawless(flaw_in_share(given_a, a));
    assert_flawless(flaw_in_share(given_b, b));
    check_reports_agree(c);
    return c;
}

checked solve_in_blocks(dense a, dense b) {
    return grid_solve(AXEB_PLAIN, a, in_place(BLOCK), b, placing_at(3), placing_at(1));
}

void check_x_is_left(dense a, dense b, axeb_status status, const char *words) {
    checked c = solve_in_blocks(a, b);
    assert_fails(c.status, status, words);
    assert_flawless(difference(c.x, zero_dense(a.cols, b.cols)));
    assert_true(isnan(c.report.backward_error));
}

static void destroy_solver(void *solver) {
    axeb_grid_dense_solver_destroy(solver);
}

kept_lu grid_keep_lu(dense a, placing p) {
    set_subject("solver for %s, block %ld", words_for(p), p.block);
    set_number("block", (double)p.block);
    axeb_distributed given = deal(a, p)->part;
    kept_lu f = {0};
    f.status = together(axeb_mpi_dense_solver_create(&given, &f.solver));
    assert_equal(f.solver != NULL, f.status == AXEB_OK);
    if (f.solver)
        defer(destroy_solver, f.solver);
    return f;
}

checked grid_solve_again(kept_lu f, axeb_op op, dense b, placing of_b, placing of_x) {
    dealt *given = deal(b, of_b), *x = deal(zero_dense(b.rows, b.cols), of_x);
    checked c = {.report.size = sizeof c.report};
    c.status =
        together(axeb_mpi_dense_solver_solve(f.solver, op, &given->part, &x->part, &c.report));
    c.x = collect(x);
    assert_flawless(flaw_in_share(given, b));
    check_reports_agree(c);
    return c;
}

static void check_factors(factors f, dense a) {
    factors expected = lapack_getrf(a);
    assert_status(f.status, expected.status);
    assert_equal(f.info, expected.info);
    if (f.pivots)
        assert_flawless(flaw_in_pivots(f, expected));
    assert_flawless(flaw_in_factors(f, a));
}

void check_grid_getrf(dense a, placing p) {
    size_t mark = mark_deferred();
    check_factors(grid_getrf(a, p), a);
    release_deferred(mark);
}

static void check_answer(answer s, axeb_op op, dense a, dense b) {
    assert_ok(s.status);
    assert_equal(s.info, 0);
    assert_flawless(flaw_in_solution(s.x, op, a, b));
}

void check_grid_getrs(axeb_op op, dense a, placing of_lu, int64_t columns, placing of_b) {
    size_t mark = mark_deferred();
    dense b = random_dense(a.rows, columns, 2);
    check_answer(grid_getrs(op, lapack_getrf(a), of_lu, b, of_b), op, a, b);
    release_deferred(mark);
}

void check_grid_gesv(dense a, placing of_a, int64_t columns, placing of_b) {
    size_t mark = mark_deferred();
    dense b = random_dense(a.rows, columns, 2);
    factors f;
    check_answer(grid_gesv(a, of_a, b, of_b, &f), AXEB_PLAIN, a, b);
    check_factors(f, a);
    release_deferred(mark);
}

void check_grid_solve(axeb_op op, dense a, placing of_a, int64_t columns, placing of_b) {
    size_t mark = mark_deferred();
    dense b = random_dense(a.rows, columns, 2);
    checked c = grid_solve(op, a, of_a, b, of_b, of_b);
    check_answer((answer){c.status, 0, c.x}, op, a, b);
    assert_at_most(c.report.backward_error, 8 * sqrt((double)a.rows) * type_epsilon());
    /* Refinement would hide a solve that is wrong in a few entries. */
    assert_at_most(c.report.iterations, 1);
    release_deferred(mark);
}

/* On a GPU, "auto" and "mpi" give what the machine allows. */
void check_transport(const char *option) {
    bool is_auto = strcmp(option, "auto") == 0;
    const char *expected = strcmp(option, "ring") == 0 ? "pinned-ring" : "nccl";
    if (!test.on_gpu)
        expected = is_auto && team.cols > 1 ? "shared-memory" : "mpi";
    else if (strcmp(option, "mpi") == 0 || (is_auto && !has_card_to_itself()))
        expected = mpi_is_cuda_aware() ? "cuda-aware-mpi" : "pinned-ring";
    assert_string_equal(described(team.grid).transport, expected);
}
