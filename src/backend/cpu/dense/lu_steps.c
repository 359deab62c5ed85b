/* The steps of an LU, and their sizes. */
#include "blas.h"
#include "entries.h"
#include "lanes.h"
#include "product.h"
#include "swaps.h"
#include "triangle.h"

/* OpenBLAS would cut a product with more terms in two, and pass over its result twice. Nor would
 * the panel's triangle be one leaf. */
static int64_t widest_panel(axeb_type type) {
    return TALLEST_LEAF(type_size(type));
}

/* Factoring outweighs refinement's passes over memory later if more threads share that memory. */
enum { NARROWING_PAYS_FROM = 512, AND_FOR_A_THREAD = 128 };

/* A wide panel makes products fast and swaps few. But it is mostly the work of one thread, which
 * must be through before the others have shared out the update. */
lu_plan cpu_plan(const queue *q, axeb_type type, int64_t rows, int64_t cols) {
    int64_t order = type_is_complex(type) ? 2 * cols : cols;
    int64_t grains = cols / (2 * team_most(q) + 4) / COLUMN_GRAIN;
    int64_t width = smaller(larger(grains, 1) * COLUMN_GRAIN, widest_panel(type));
    return (lu_plan){.panel_width = width,
                     .strip_width = larger(rows, cols) <= WIDEST_STRIP ? WIDEST_STRIP : STRIP_WIDTH,
                     .no_look_ahead = team_size(q, product_work(rows, cols, width)) == 1,
                     .narrowing_pays =
                         order >= NARROWING_PAYS_FROM + AND_FOR_A_THREAD * team_most(q)};
}

static void factor_strip(const void *job, span items, tally *found) {
    (void)items, (void)found;
    const dense_job *j = job;
    j->leaf->factor_strip(view_columns(j->b, j->strip), j->swaps);
    make_swaps(view_columns(j->b, (span){0, j->strip.begin}), j->swaps, false);
    make_swaps(view_columns(j->b, (span){j->strip.end, j->b.cols}), j->swaps, false);
}

axeb_status cpu_factor_strip(queue *q, view panel, span strip, swaps s) {
    submit_whole(q, (dense_job){factor_strip, .leaf = leaves_for(q, panel.type), .b = panel,
                                .strip = strip, .swaps = s});
    return AXEB_OK;
}

static void solve_columns(const void *job, span columns, tally *found) {
    (void)found;
    const dense_job *j = job;
    swap_and_solve(j->leaf, j->l, view_columns(j->b, columns), j->swaps);
}

/* B2 -= L2 B1, in those rows of B2. */
static void subtract(const leaves *leaf, view l, view b, span rows) {
    span below = {l.cols + rows.begin, l.cols + rows.end};
    multiply_alone(leaf, view_rows(b, below), LOSES, as_it_is(view_rows(l, below)),
                   as_it_is(view_rows(b, (span){0, l.cols})));
}

static void subtract_in_rows(const void *job, span rows, tally *found) {
    (void)found;
    const dense_job *j = job;
    subtract(j->leaf, j->l, j->b, rows);
}

static void update_columns(const void *job, span columns, tally *found) {
    const dense_job *j = job;
    solve_columns(job, columns, found);
    subtract(j->leaf, j->l, view_columns(j->b, columns), (span){0, j->l.rows - j->l.cols});
}

/* Threads share the columns. If those are too few, the product is a job apart, shared by rows. */
axeb_status cpu_update(queue *q, view l, view b, swaps s) {
    if (view_is_empty(b))
        return AXEB_OK;
    dense_job job = {update_columns,
                     b.cols,
                     COLUMN_GRAIN,
                     product_work(b.rows, b.cols, l.cols),
                     leaves_for(q, b.type),
                     l,
                     b,
                     .swaps = s};
    if (b.rows > 2 * b.cols && team_size(q, job.work) > 1) {
        dense_job solving = job;
        solving.run = solve_columns, solving.work = product_work(l.cols, b.cols, l.cols);
        submit(q, solving);
        job.run = subtract_in_rows, job.items = b.rows - l.cols, job.grain = ROW_GRAIN;
    }
    submit(q, job);
    return AXEB_OK;
}
