/* The calls on a grid, on cases drawn by chance. */
#include "any_dense.h"
#include "any_sparse.h"
#include "grid_qr_suite.h"
#include "grid_sparse_suite.h"

/* Each grid has time for few cases, so they should not be the same few. */
static void draw_apart_from_other_grids(void) {
    for (int k = 0; k < 8 * team.rows + team.cols; k++)
        any_seed();
}

/* ---- Dense ---- */

static cut any_cut(void) {
    cut c = {.block = any_size(20)};
    c.source = one_in(8) ? AXEB_EVERYWHERE : (int)any_between(0, 5);
    c.offset = one_in(2) ? 0 : any_size(20);
    c.first_block = one_in(4) ? any_size(20) : 0;
    return c;
}

/* Some are such that the factors can be made where the matrix lies. */
static placing any_placing(void) {
    placing p = in_place(any_size(20));
    if (one_in(2))
        p.rows = any_cut(), p.cols = any_cut(), p.block = any_size(24) - 1;
    else
        p.rows.source = (int)any_between(0, 5), p.cols.offset = p.block * any_between(0, 2);
    p.margin = any_between(0, 2), p.wide_pivots = one_in(2);
    return p;
}

static dense_specimen any_matrix(bool is_square) {
    int64_t rows = any_length(60), cols = is_square ? rows : any_length(40);
    any_option("message-bytes", "1073741824|1073741824|1073741824|1000");
    return any_dense(rows, cols);
}

static void check_factors(void) {
    draw_apart_from_other_grids();
    dense_specimen s = any_matrix(one_in(3));
    placing p = any_placing(), other = any_placing(), third = any_placing();
    if (!s.may_grow)
        check_any_factors(grid_getrf(s.core, p), s.core);
    if (one_in(2))
        check_grid_geqrf(s.a, p);
    else
        check_grid_qr(s.a, p, one_in(2) ? &other : NULL, third);
    check_redistribution(s.a, team, other, team, third);
}

TEST(property_factors_are_right, IN_ALL_TYPES) {
    for_each_case(3, check_factors);
}

static void check_solves(void) {
    draw_apart_from_other_grids();
    dense_specimen s = any_matrix(!one_in(3));
    bool is_square = s.a.rows == s.a.cols, pivots = !is_square || any_lu_options();
    placing of_a = any_placing();
    kept_lu kept = is_square && one_in(3) ? grid_keep_lu(s.a, of_a) : (kept_lu){0};
    for (int solves = kept.solver ? 2 : 1; solves > 0; solves--) {
        axeb_op op = is_square ? any_op() : any_adjoint_or_not();
        dense b = any_sides(s, op);
        placing of_b = any_placing(), of_x = any_placing();
        checked c = kept.solver ? grid_solve_again(kept, op, b, of_b, of_x)
                                : grid_solve(op, s.a, of_a, b, of_b, of_x);
        if (team.rank == 0)
            assert_flawless(flaw_in_outcome(c, op, s, b, pivots));
    }
}

TEST(property_solved_is_true_and_failure_has_a_cause, IN_ALL_TYPES) {
    for_each_case(3, check_solves);
}

/* ---- Sparse ---- */

/* There is no direct solve, and restricted overlaps do not suit CG. */
static reach any_grid_recipe(void) {
    set_option("method", NULL), set_option("precond", NULL);
    reach r = one_in(2) ? any_named_recipe() : ANY_DOMINANT;
    any_option("overlap", "0|0|1|2");
    any_option("schwarz", r == ANY_DOMINANT ? "auto|additive|restricted" : "auto|additive");
    return r;
}

static void check_sequence(void) {
    draw_apart_from_other_grids();
    sparse_frame frame = any_frame(100);
    sparse_specimen s = any_values(frame);
    reach r = any_grid_recipe();
    row_cut rows = (row_cut)any_between(0, ROW_CUTS - 1);
    set_subject("%s", name_of_cut(rows));
    shared_matrix shared = share_from(one_in(2), s.a, rows);
    grid_solver solver = new_grid_solver(shared);
    for (int64_t solves = any_between(1, 2); solves > 0; solves--) {
        goal g = any_goal();
        task t = any_task(s.a, s.exponent, one_in(4));
        bool must_solve = is_plainly_solvable(s, r, g, s.a, t);
        if (!must_solve && !g.has_low_limit)
            set_option("max-iter", "40");
        outcome o = t.guess.length > 0 ? solve_once(shared, t.b, own_array(shared, t.guess))
                                       : solve_again(solver, t.b);
        if (team.rank == 0)
            assert_flawless(flaw_in_attempt(o, g, s.a, t, must_solve));
        remark("\n  then");
        s = any_values(frame);
        assert_ok(set_values(shared, s.a));
    }
}

TEST(sparse_property_solved_is_true_and_failure_has_a_cause, IN_ALL_TYPES) {
    for_each_case(3, check_sequence);
}
