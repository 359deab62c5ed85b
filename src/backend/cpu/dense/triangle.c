/* Triangular solves. Recursion turns all but small blocks on the diagonal into products. */
#include "triangle.h"

#include "blas.h"
#include "entries.h"
#include "product.h"
#include "swaps.h"
#include "team.h"

enum { COLUMNS_FOR_A_THREAD = 32, SWEPT_TOGETHER = 4 * LEAF_ROWS };

/* For a thin B the time is that of reading T, so each of its columns is read nearly in one piece:
 * after its unknown is found if op(T) is plain, and otherwise before. Wide blocks round B less
 * often. */
static void sweep(const leaves *leaf, triangular_system s) {
    const int64_t order = s.t.rows, width = order > SWEPT_TOGETHER ? SWEPT_TOGETHER : LEAF_ROWS;
    for (int64_t k = 0, blocks = divide_up(order, width); k < blocks; k++) {
        span own = nth_span(runs_downward(&s) ? k : blocks - 1 - k, width, order);
        span others = is_lower(s.triangle) ? (span){own.end, order} : (span){0, own.begin};
        multiplicand coupling = {view_rows(view_columns(s.t, own), others), s.op};
        triangular_system block = subsystem(s, own);
        if (s.op != AXEB_PLAIN)
            multiply_alone(leaf, block.b, LOSES, coupling, as_it_is(view_rows(s.b, others)));
        if (width > LEAF_ROWS)
            sweep(leaf, block);
        else if (s.b.cols > 2)
            leaf->substitute(&block, (swaps){0});
        else
            leaf->substitute_singly(&block);
        if (s.op == AXEB_PLAIN)
            multiply_alone(leaf, view_rows(s.b, others), LOSES, coupling, as_it_is(block.b));
    }
}

static bool is_shared(const queue *team, triangular_system s) {
    return team && team_size(team, product_work(s.b.rows / 2, s.b.cols, s.b.rows / 2)) > 1;
}

/* The copy of a tall leaf is slow, and takes many columns to repay. */
static bool is_one_leaf(const leaves *leaf, triangular_system s) {
    const int64_t tallest = smaller(TALLEST_LEAF(type_size(s.t.type)), 2 * s.b.cols);
    return s.t.rows <= WIDE_LEAF_ROWS || (s.t.rows <= tallest && leaf->rival_blas());
}

/* The products go to the threads of `team`, unless that is NULL. */
static void solve(queue *team, const leaves *leaf, triangular_system s) {
    if (is_thin(s.b) && !is_shared(team, s)) {
        sweep(leaf, s);
    } else if (is_one_leaf(leaf, s)) {
        leaf->substitute(&s, (swaps){0});
    } else {
        halves h = halve(s, WIDE_LEAF_ROWS);
        solve(team, leaf, h.first);
        multiplicand coupling = {h.coupling, s.op};
        if (team)
            cpu_multiply_views(team, h.second.b, LOSES, coupling, as_it_is(h.first.b));
        else
            multiply_alone(leaf, h.second.b, LOSES, coupling, as_it_is(h.first.b));
        solve(team, leaf, h.second);
    }
}

/* The swaps bring some columns of B into the cache, and the solve finds them there. */
void swap_and_solve(const leaves *leaf, view l, view b, swaps s) {
    enum { SOLVED_TOGETHER = 288 };
    const span top = {0, l.cols};
    triangular_system system = {view_rows(l, top), AXEB_UNIT_LOWER, AXEB_PLAIN, b};
    if (b.cols > 2 && is_one_leaf(leaf, system)) {
        leaf->substitute(&system, s);
        return;
    }
    for (int64_t k = 0; k * SOLVED_TOGETHER < b.cols; k++) {
        view some = view_columns(b, nth_span(k, SOLVED_TOGETHER, b.cols));
        make_swaps(some, s, false);
        system.b = view_rows(some, top);
        solve(NULL, leaf, system);
    }
}

typedef struct solve_job {
    const leaves *leaf;
    triangular_system system;
} solve_job;

static void solve_columns(const void *job, span columns, tally *found) {
    (void)found;
    solve_job part = *(const solve_job *)job;
    part.system.b = view_columns(part.system.b, columns);
    solve(NULL, part.leaf, part.system);
}

axeb_status cpu_solve_triangle(queue *q, view t, axeb_triangle triangle, axeb_op op, view b) {
    solve_job job = {leaves_for(q, t.type), {t, triangle, op, b}};
    int64_t work = product_work(b.rows, b.cols, b.rows / 2);
    if (b.cols / team_size(q, work) >= COLUMNS_FOR_A_THREAD)
        team_share(q, b.cols, work, solve_columns, &job);
    else if (!view_is_empty(b))
        solve(q, job.leaf, job.system);
    return AXEB_OK;
}
