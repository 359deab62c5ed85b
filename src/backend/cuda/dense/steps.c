/* The steps of an LU: their sizes, and the kernels that take them. */
#include "dense.h"

enum { FIRST_WIDTH = 256, DOUBLINGS = 5, WIDE_ROW = 4096 };
enum { LONGEST_SUM = 8 }; /* terms for each column of a product */

/* Orders of a real, square trailing matrix, as measured on Hopper. */
enum { LOOK_AHEAD_FROM = 640, SPLITTING_FROM = 2048, TRANSPOSING_FROM = 8192 };
enum { NARROWING_FROM = 6144, NARROWING_FROM_WITH_SLOW_DOUBLES = 2048 };

typedef struct pace {
    double width_doubles_above[DOUBLINGS];
    double update_bound_from;
} pace;

static const pace plain_pace = {{LOOK_AHEAD_FROM, 4608, 8192, 13312, 22528}, 5120};
static const pace split_pace = {{LOOK_AHEAD_FROM, 4608, 6144, 9216, 22528}, 8192};

/* A wide panel makes the update efficient, but lengthens the chain of work that cannot overlap. */
static int64_t panel_width(const pace *p, double order) {
    int64_t width = 64;
    for (int k = 0; k < DOUBLINGS; k++)
        width *= order > p->width_doubles_above[k] ? 2 : 1;
    return width;
}

static bool narrowing_pays(const gpu *g, double order) {
    return g->slow_doubles ? order >= NARROWING_FROM_WITH_SLOW_DOUBLES
                           : g->fast_halves && order >= NARROWING_FROM;
}

/* The swaps are those of the panel before, which may be twice as wide. */
static bool transposing_pays(const gpu *g, axeb_type type, int64_t rows, int64_t width) {
    return g->splits_products && type == AXEB_FLOAT && rows >= TRANSPOSING_FROM &&
           rows + 2 * width <= MOST_JOINED_ROWS;
}

lu_plan gpu_plan(const queue *q, axeb_type type, int64_t rows, int64_t cols) {
    const gpu *g = (const gpu *)q;
    const pace *p = g->splits_products ? &split_pace : &plain_pace;
    double order = real_order(type, rows, cols);
    int64_t width = panel_width(p, order), strip_width = cluster_strip_width(q, type, rows);
    return (lu_plan){.panel_width = width,
                     .first_width = larger(g->splits_products ? width / 2 : 0, FIRST_WIDTH),
                     .strip_width = strip_width ? strip_width : GRID_STRIP_WIDTH,
                     .panel_bound = order <= p->update_bound_from,
                     .no_look_ahead = order <= LOOK_AHEAD_FROM,
                     .transposing_pays = transposing_pays(g, type, rows, width),
                     .narrowing_pays = narrowing_pays(g, order),
                     .splitting_pays = g->fast_halves && order >= SPLITTING_FROM,
                     .wide_columns = gpu_wide_columns(q, type, rows)};
}

axeb_status gpu_factor_strip(queue *q, view panel, span strip, swaps s) {
    if (cluster_strip_width(q, panel.type, panel.rows))
        return factor_in_cluster(q, panel, strip, s);
    return factor_in_grid(q, panel, strip, s);
}

/* Makes the swaps, and solves for the top of b. The triangle is halved until one kernel takes it.
 */
static axeb_status solve_top(queue *q, view l, view b, swaps s) {
    if (l.cols <= SMALL_TRIANGLE && !s.with && b.cols >= WIDE_ROW && takes_wide_row(q, b.type))
        return solve_wide_row(q, l, b);
    if (l.cols <= SMALL_TRIANGLE)
        return solve_swapped_row(q, l, b, s);
    span top = {0, l.cols};
    halves h = halve(
        (triangular_system){view_rows(l, top), AXEB_UNIT_LOWER, AXEB_PLAIN, view_rows(b, top)},
        SMALL_TRIANGLE);
    TRY(gpu_swap_rows(q, b, s, false));
    TRY(solve_top(q, h.first.t, h.first.b, (swaps){0}));
    TRY(subtract_in_update(q, h.coupling, h.first.b, h.second.b));
    return solve_top(q, h.second.t, h.second.b, (swaps){0});
}

axeb_status gpu_update(queue *q, view l, view b, swaps s) {
    if (view_is_empty(l) || view_is_empty(b))
        return AXEB_OK;
    TRY(solve_top(q, l, b, s));
    span top = {0, l.cols}, rest = {l.cols, l.rows};
    return subtract_in_update(q, view_rows(l, rest), view_rows(b, top), view_rows(b, rest));
}

axeb_status gpu_update_transposed(queue *q, view l, view b, swaps s) {
    span top = {0, l.cols}, rest = {l.cols, l.rows};
    folded c = fold_at(view_rows(b, rest), span_length(rest) - b.cols);
    TRY(swap_folded_rows(q, fold_at(b, b.rows - b.cols), s));
    TRY(solve_top(q, l, b, (swaps){0}));
    return subtract_by_halves(q, view_rows(l, rest), view_rows(b, top), c);
}

/* Our own kernel does not cut a long sum into parts, as cuBLAS does. */
axeb_status gpu_multiply_dense(queue *q, view c, assignment how, multiplicand a, multiplicand b) {
    int64_t terms = b.op == AXEB_PLAIN ? b.a.rows : b.a.cols;
    if (terms == 0)
        return how == GAINS || how == LOSES ? AXEB_OK : gpu_compose(q, c, ALL_ZEROS, NO_SOURCE);
    if (how == LOSES && a.op == AXEB_PLAIN && b.op == AXEB_PLAIN && terms <= c.cols * LONGEST_SUM)
        return subtract_in_update(q, a.a, b.a, c);
    return blas_multiply(q, c, how, a, b);
}
