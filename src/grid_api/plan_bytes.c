/* The memory that a plan takes. */
#include "checked_lu.h"
#include "checked_qr.h"
#include "plan.h"

/* ---- A plan's bytes ---- */

static double checked_bytes(const grid_task *t, grid_plan p) {
    spread original = plan_copies_original(t, p) ? plan_layout(t, p) : t->a;
    view a = spread_shape(&t->a), b = view_packed(a.type, a.rows, plan_columns(t, p), NULL);
    grid_factors f = {.a = plan_factors(t, p), .block = p.block};
    double narrowing = narrowed_bytes(a, plan_refined_columns(t, p), false);
    return grid_operand_bytes(&original, &f, plan_vectors(t, p)) + packed_bytes(b) +
           checked_lu_bytes(b) + (p.narrow ? narrowing : 0);
}

static double notice_bytes(const grid_task *t, grid_plan p) {
    int64_t bytes = plan_notice(t, p);
    if (bytes < 0)
        return 0;
    return p.shares_board ? shared_board_bytes(bytes, t->a.shape.cols)
                          : board_bytes(bytes, p.on_gpu);
}

static double factoring_bytes(const grid_task *t, grid_plan p) {
    spread lu = plan_factors(t, p);
    return (t->routine == AXEB_GETRS ? 0 : grid_lu_bytes(&lu, p.block)) +
           (plan_solves_on_board(t, p) ? 0 : notice_bytes(t, p)) + (double)p.splitting_bytes;
}

/* These are among checked_bytes(), but are taken only once the factoring's room is free. */
static double refining_bytes(const grid_task *t, grid_plan p) {
    view vectors = view_packed(t->a.local.type, t->a.rows.length, plan_vectors(t, p), NULL);
    return p.narrow ? VECTORS_FOR_A_COLUMN * packed_bytes(vectors) : 0;
}

static double lu_bytes(const grid_task *t, grid_plan p) {
    spread lu = plan_factors(t, p);
    double bytes = (double)(lu.rows.length + 1) * (2 * sizeof(int32_t) + sizeof(int64_t)) +
                   fmax(factoring_bytes(t, p) - refining_bytes(t, p), 0) +
                   (plan_solves_on_board(t, p) ? notice_bytes(t, p) : 0);
    if (t->routine != AXEB_GETRF)
        bytes += grid_solver_bytes(&lu, p.block, plan_vectors(t, p));
    return bytes + (t->routine == AXEB_DENSE_SOLVE ? checked_bytes(t, p) : 0);
}

static double qr_bytes(const grid_task *t, grid_plan p) {
    spread a = plan_layout(t, p);
    int64_t columns = plan_columns(t, p);
    if (t->routine == AXEB_DENSE_SOLVE)
        return grid_tall_bytes(&a, p.block, columns) +
               checked_qr_bytes(spread_shape(&a), a.local.rows, columns);
    return grid_qr_bytes(&a, p.block, uses_of_qr(t)) +
           fmax(padded_bytes(grid_qr_layout_of_c(&a, AXEB_LEFT, t->columns).local),
                padded_bytes(grid_qr_layout_of_c(&a, AXEB_RIGHT, t->columns).local));
}

static double plan_bytes(const grid_task *t, grid_plan p) {
    spread a = plan_layout(t, p);
    double bytes = mover_bytes(plan_mover(t, p), grid_size(a.shape)) + grid_guard_bytes(&a);
    if (plan_copies_factors(t, p))
        bytes += padded_bytes(plan_factors(t, p).local);
    if (plan_copies_original(t, p))
        bytes += padded_bytes(a.local);
    return bytes + (t->is_qr ? qr_bytes(t, p) + notice_bytes(t, p) : lu_bytes(t, p));
}

/* ---- Keeping refinement under 70% of a share ---- */

/* Of a share: the aim, less a little for the grid itself; and what split products need and like. */
static const double thrifty_part = 0.695, least_to_split = 1.0 / 20, most_to_split = 1.0 / 7;

static double share_bytes(const grid_task *t, grid_plan p) {
    return packed_bytes(plan_layout(t, p).local);
}

/* In another layout a rank may have more of the factors than of A, which is what counts. */
static double spare_bytes(const grid_task *t, grid_plan p) {
    return thrifty_part * fmin(share_bytes(t, p), packed_bytes(t->a.local)) - plan_bytes(t, p);
}

static grid_plan splitting_in(const grid_task *t, grid_plan p, double part) {
    p.splitting_bytes = p.on_gpu ? (int64_t)(part * share_bytes(t, p)) : 0;
    return p;
}

static int64_t quickest_splitting_bytes(const grid_task *t, grid_plan p) {
    return larger(splitting_in(t, p, most_to_split).splitting_bytes, (int64_t)refining_bytes(t, p));
}

int64_t thrifty_block(const grid_task *t, grid_plan p) {
    enum { NARROWEST_ON_CPU = 42, NARROWEST_ON_GPU = 128 };
    int64_t widest = p.block, narrowest = p.on_gpu ? NARROWEST_ON_GPU : NARROWEST_ON_CPU;
    for (; !t->forced_block && p.block >= narrowest; p.block--)
        if (widest % p.block == 0 && spare_bytes(t, splitting_in(t, p, least_to_split)) >= 0)
            return p.block;
    return widest;
}

int64_t thrifty_splitting_bytes(const grid_task *t, grid_plan p) {
    grid_plan least = splitting_in(t, p, least_to_split);
    double spare = spare_bytes(t, least);
    int64_t quickest = quickest_splitting_bytes(t, p);
    return spare < 0 ? quickest : smaller(least.splitting_bytes + (int64_t)spare, quickest);
}

/* ---- The most that a task takes ---- */

/* A narrow plan is given up before a wide one is made. */
static double bytes_in_either_precision(const grid_task *t, grid_plan p) {
    double wide = plan_bytes(t, p);
    p.narrow = t->may_narrow;
    p.splitting_bytes = p.narrow && p.on_gpu ? quickest_splitting_bytes(t, p) : 0;
    return fmax(wide, plan_bytes(t, p));
}

double most_bytes_for(const grid_task *t, bool on_gpu) {
    grid_plan lean = leanest_plan(t, on_gpu);
    return fmax(bytes_in_either_precision(t, quickest_plan(t, on_gpu)),
                lean.block ? bytes_in_either_precision(t, lean) : 0);
}
