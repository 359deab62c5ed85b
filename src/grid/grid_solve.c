#include "grid_solve.h"

/* ---- Room ---- */

/* A few columns cost less to pass round the grid columns than the panels do. */
static int64_t few_columns(int64_t block) {
    return block / 4;
}

bool panels_travel(const spread *a, int64_t block, int64_t columns) {
    return a->shape.cols > 1 && columns > few_columns(block);
}

/* A rank with several steps in a row would keep X for the whole of all but the last. */
static int64_t wide_step(const spread *a, int64_t block) {
    return a->shape.cols > 1 ? larger(block, common_grain(a->rows, a->cols)) : block;
}

/* The entries of each array, and the parcels. */
typedef struct solver_size {
    int64_t x, step, window, parcels;
} solver_size;

static solver_size size_for(const spread *a, int64_t block, int64_t columns) {
    int64_t few = smaller(columns, few_columns(block)), wide = wide_step(a, block);
    int64_t width = larger(few, divide_up(columns, a->shape.cols)), n = step_count(a);
    int64_t rows = larger(a->local.rows, suits_rounds(a, wide) ? a->shape.cols * wide : 0);
    return (solver_size){a->local.rows * width,
                         larger(smaller(block, n) * width, smaller(wide, n) * few),
                         a->shape.cols > 1 ? rows * few : 0, a->shape.rows + 2 * a->shape.cols};
}

double grid_solver_bytes(const spread *a, int64_t block, int64_t columns) {
    solver_size size = size_for(a, block, columns);
    double entries = (double)size.x + 2 * (double)size.step + 2 * (double)size.window + 5;
    return entries * (double)type_size(a->local.type) + (double)size.parcels * sizeof(parcel);
}

axeb_status grid_solver_init(grid_solver *s, workspace *w, const grid_factors *f, int64_t columns) {
    solver_size size = size_for(&f->a, f->block, columns);
    size_t each = type_size(f->a.local.type);
    s->factors = f;
    TRY(arena_take(&w->device, &s->x, size.x, each));
    TRY(arena_take(&w->device, &s->room.block, size.step, each));
    TRY(arena_take(&w->device, &s->room.partial, size.step, each));
    TRY(arena_take(&w->device, &s->room.window, size.window, each));
    TRY(arena_take(&w->device, &s->room.own, size.window, each));
    return TAKE(&w->host, s->room.parcels, size.parcels);
}

/* ---- Solving ---- */

/* Where the swaps take each row, or for a transpose, where undoing them does. */
static renumbering swaps_for(const grid_factors *f, axeb_op op) {
    int64_t n = f->a.rows.length;
    reset_numbers(f);
    for (int64_t k = 0; k < n; k++)
        swap_numbers(f, op == AXEB_PLAIN ? n - 1 - k : k);
    return (renumbering){f->numbers, 0};
}

static sweep sweep_for(const grid_solver *solver, const grid_factors *f, axeb_op op,
                       int64_t columns) {
    bool travel = panels_travel(&f->a, f->block, columns);
    return (sweep){f, &solver->room, travel ? f->block : wide_step(&solver->factors->a, f->block),
                   .kind.op = op, .panels_travel = travel};
}

/* Where X lies while a sweep is at the step with that column of the factors. */
static spread place_x(const grid_solver *solver, sweep *s, int64_t columns, int64_t at) {
    const spread *a = &s->factors->a;
    int grid_cols = a->shape.cols;
    spread x = spread_as(*a, a->rows,
                         s->panels_travel
                             ? cyclic_in_blocks(columns, divide_up(columns, grid_cols), grid_cols)
                             : cyclic_in_one_piece(columns, cyclic_owner(a->cols, at), grid_cols));
    x.local.values = solver->x;
    s->x = view_packed(x.local.type, x.local.rows, s->panels_travel ? x.local.cols : columns,
                       solver->x);
    return x;
}

axeb_status grid_solve(const grid_solver *solver, axeb_op op, bool swapping, const spread *b) {
    const grid_factors *f = solver->factors;
    bool plain = op == AXEB_PLAIN;
    if (view_is_empty(spread_shape(b)))
        return AXEB_OK;
    sweep s = sweep_for(solver, f, op, b->cols.length);
    spread x = place_x(solver, &s, b->cols.length, 0);

    renumbering none = {0}, swapped = swapping && f->pivots ? swaps_for(f, op) : none;
    TRY(mover_renumber_rows(f->mover, &x, b, plain ? swapped : none));
    s.kind.triangle = plain ? AXEB_UNIT_LOWER : AXEB_UPPER;
    TRY(sweep_run(&s));
    s.kind.triangle = plain ? AXEB_UPPER : AXEB_UNIT_LOWER;
    TRY(sweep_run(&s));
    return mover_renumber_rows(f->mover, b, &x, plain ? none : swapped);
}

axeb_status grid_solve_upper(const grid_solver *solver, axeb_op op, const spread *b) {
    grid_factors leading = *solver->factors;
    span order = {0, b->rows.length};
    if (view_is_empty(spread_shape(b)))
        return AXEB_OK;
    leading.a = spread_part(leading.a, order, order);
    sweep s = sweep_for(solver, &leading, op, b->cols.length);
    spread first = place_x(solver, &s, b->cols.length, 0);
    spread last = place_x(solver, &s, b->cols.length, order.end - 1);
    s.kind.triangle = AXEB_UPPER;
    TRY(mover_copy(leading.mover, runs_downward(&s.kind) ? &first : &last, b));
    TRY(sweep_run(&s));
    return mover_copy(leading.mover, b, runs_downward(&s.kind) ? &last : &first);
}
