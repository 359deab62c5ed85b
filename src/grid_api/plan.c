#include "plan.h"

#include "best_block.h"
#include "dense_arguments.h"
#include "narrowed.h"

/* Up to this order a layout's cost does not matter. */
enum { SMALL_ORDER = 128 };

/* ---- Blocks ---- */

/* On one grid column, QR has no panels to balance or to hold, and each costs a pass over the rest.
 * On several, the few columns of a tall matrix must still go round. */
static int64_t best_block_for_qr(const spread *a, int64_t for_lu) {
    enum { NARROWEST = 16 };
    if (a->shape.cols == 1)
        return larger(for_lu, widest_gram(a->local.type));
    return smaller(for_lu, larger(a->cols.length / a->shape.cols / 2, NARROWEST));
}

static int64_t best_block_for(const grid_task *t, bool on_gpu) {
    int64_t best = best_block(t->a.shape, t->a.rows.length, t->a.cols.length, on_gpu);
    if (t->forced_block)
        return t->forced_block;
    return t->is_qr ? best_block_for_qr(&t->a, best) : best;
}

static int64_t longest_block(cyclic a) {
    return a.processes == 1 ? 0 : smaller(larger(a.first_block, a.block), a.length);
}

/* QR's steps may straddle grid rows, so it does not mind how the rows are dealt. */
static cyclic rows_that_matter(const grid_task *t) {
    return t->is_qr ? cyclic_in_one_piece(t->a.rows.length, 0, 1) : t->a.rows;
}

static bool is_replicated(const spread *a) {
    return a->rows.source == EVERYWHERE || a->cols.source == EVERYWHERE;
}

/* ---- Plans ---- */

/* The adjoint has no layout to keep. Nor has a replicated matrix, so it is given as one. */
grid_task settled_task(grid_task t, const options *o) {
    view a = spread_shape(&t.a);
    bool solves = t.routine == AXEB_DENSE_SOLVE;
    t.is_qr = solves ? solves_by_qr(a, o) : is_qr(t.routine);
    t.may_narrow &= solves && !t.is_qr && !type_is_single(a.type) && o->method != METHOD_LU;
    t.forced_block = o->block;
    if (solves && a.rows < a.cols)
        t.a = spread_as(t.a, cyclic_in_one_piece(a.cols, EVERYWHERE, t.a.shape.rows),
                        cyclic_in_one_piece(a.rows, EVERYWHERE, t.a.shape.cols));
    return t;
}

grid_plan leanest_plan(const grid_task *t, bool on_gpu) {
    int64_t best = best_block_for(t, on_gpu), grain = common_grain(rows_that_matter(t), t->a.cols);
    int64_t width = grain % best == 0 ? best : t->forced_block ? 0 : smaller(grain, 2 * best);
    while (width > 1 && grain % width != 0)
        width--;
    return (grid_plan){is_replicated(&t->a) ? 0 : width, on_gpu, .keeps_layout = true};
}

/* A solve reads the factors only once or twice, so their blocks matter less. */
static bool is_worth_keeping(const grid_task *t, int64_t width, int64_t best) {
    if (t->forced_block || larger(t->a.rows.length, t->a.cols.length) <= SMALL_ORDER)
        return true;
    if (t->routine == AXEB_GETRS)
        return 3 * width >= smaller(best, 24 + t->columns);
    return 3 * width > best &&
           larger(longest_block(rows_that_matter(t)), longest_block(t->a.cols)) <= 4 * best;
}

grid_plan quickest_plan(const grid_task *t, bool on_gpu) {
    grid_plan lean = leanest_plan(t, on_gpu);
    int64_t best = best_block_for(t, on_gpu);
    if (lean.block && is_worth_keeping(t, lean.block, best))
        return lean;
    if (!t->forced_block && !t->is_qr)
        best = balanced_block(t->a.shape, t->a.rows.length, t->a.cols.length, on_gpu);
    return (grid_plan){best, .on_gpu = on_gpu};
}

static int64_t expected_columns(const grid_task *t) {
    return t->is_kept ? INT32_MAX : t->columns;
}

/* A rank is taken to gain as much as one device would on a square of as many entries as it has. A
 * second batch of columns would use up that gain. */
bool favours_narrowing(const grid_task *t, grid_plan p, const queue *q, const options *o) {
    if (o->method == METHOD_AUTO && expected_columns(t) > plan_refined_columns(t, p))
        return false;
    int64_t order = (int64_t)ceil((double)t->a.rows.length / sqrt(grid_size(t->a.shape)));
    return narrowing_is_wanted(q, view_packed(t->a.local.type, order, order, NULL),
                               expected_columns(t), o);
}

spread plan_layout(const grid_task *t, grid_plan p) {
    const spread *a = &t->a;
    if (p.keeps_layout)
        return spread_as(*a, a->rows, a->cols);
    return spread_as(*a, cyclic_in_blocks(a->rows.length, p.block, a->shape.rows),
                     cyclic_in_blocks(a->cols.length, p.block, a->shape.cols));
}

spread plan_factors(const grid_task *t, grid_plan p) {
    spread a = plan_layout(t, p);
    a.local = p.narrow ? view_narrowed(a.local) : a.local;
    a.all_on_gpu = p.on_gpu;
    return a;
}

static bool is_at_hand(const grid_task *t, grid_plan p) {
    return !p.on_gpu || t->a.all_on_gpu;
}

bool plan_copies_factors(const grid_task *t, grid_plan p) {
    bool outgrows_q = t->routine == AXEB_QR && t->a.cols.length > t->a.rows.length;
    return t->routine == AXEB_DENSE_SOLVE || outgrows_q || !p.keeps_layout || !is_at_hand(t, p);
}

bool plan_copies_original(const grid_task *t, grid_plan p) {
    bool is_unfit = t->is_qr ? !p.keeps_layout : is_replicated(&t->a);
    return t->routine == AXEB_DENSE_SOLVE && (is_unfit || !is_at_hand(t, p));
}

/* Every rank holds their vectors whole, so more ranks take fewer, and leave half of the room that
 * one device would give them to the panels. narrowed_columns() counts a probe too. */
int64_t plan_refined_columns(const grid_task *t, grid_plan p) {
    view like_half_a_share = {.rows = t->a.rows.length / grid_size(t->a.shape) / 2};
    return narrowed_columns(like_half_a_share, smaller(expected_columns(t), p.block)) - 1;
}

static int64_t refined_vectors(const grid_task *t, grid_plan p) {
    return narrowed_columns(spread_shape(&t->a), plan_refined_columns(t, p));
}

/* Each batch costs some dozen messages, so that of a small system has many columns. */
static int64_t widest_batch(const grid_task *t, grid_plan p) {
    enum { SMALL_ENTRIES = 1 << 13 };
    return t->forced_block ? p.block : larger(p.block, SMALL_ENTRIES / larger(t->a.rows.length, 1));
}

/* The condition estimate solves for one, even if B has none. */
int64_t plan_columns(const grid_task *t, grid_plan p) {
    if (t->routine != AXEB_DENSE_SOLVE)
        return t->columns;
    return smaller(larger(t->columns, 1), p.narrow ? refined_vectors(t, p) : widest_batch(t, p));
}

int64_t plan_vectors(const grid_task *t, grid_plan p) {
    return p.narrow ? refined_vectors(t, p) : plan_columns(t, p);
}

bool plan_solves_on_board(const grid_task *t, grid_plan p) {
    return panels_travel(&t->a, p.block, plan_vectors(t, p));
}

/* A tall matrix may have more rows than a rank has entries, so QR counts those that it holds. */
static int64_t lines_for_qr(const grid_task *t, grid_plan p) {
    spread a = plan_layout(t, p), c = grid_qr_layout_of_c(&a, AXEB_LEFT, t->columns);
    int64_t of_top = 2 * smaller(p.block, step_count(&a));
    if (t->routine == AXEB_DENSE_SOLVE)
        return larger(t->local_lines, larger(a.local.rows, a.cols.length) +
                                          larger(a.cols.length, plan_columns(t, p)));
    return larger(larger(t->local_lines, of_top), larger(local_lines_of(&a), local_lines_of(&c)));
}

/* Unless LU takes a whole share for another layout anyway, they stay small beside the matrices. */
static double largest_buffer(const grid_task *t, grid_plan p) {
    enum { PARTS = 256, SMALL_BYTES = 1 << 16 };
    view both = spread_shape(&t->a);
    both.cols += plan_columns(t, p);
    if (t->is_qr || !(p.keeps_layout || p.narrow))
        return INFINITY;
    return fmax(packed_bytes(both) / grid_size(t->a.shape) / PARTS, SMALL_BYTES);
}

mover_size plan_mover(const grid_task *t, grid_plan p) {
    view panel = spread_shape(&t->a);
    int64_t widest = larger(panel.cols, plan_vectors(t, p));
    int64_t lines = t->is_qr ? lines_for_qr(t, p) : panel.rows + widest;
    panel.cols = smaller(widest_batch(t, p), widest);
    return (mover_size){lines, fmin(packed_bytes(panel) / t->a.shape.rows, largest_buffer(t, p))};
}

int64_t plan_notice(const grid_task *t, grid_plan p) {
    spread a = plan_factors(t, p);
    if (t->is_qr)
        return t->routine == AXEB_DENSE_SOLVE ? grid_tall_notice_room(&a, p.block)
                                              : grid_reflectors_notice_room(&a, p.block);
    bool only_solves = t->routine == AXEB_GETRS || t->has_factors;
    return only_solves && !plan_solves_on_board(t, p) ? -1 : panel_notice_room(&a, p.block);
}
