/* The steps of a solve that the ranks take together. */
#include <stdlib.h>
#include <string.h>

#include "crew.h"
#include "options.h"

/* ---- On every rank ---- */

static axeb_status load(cli *c, const order *o) {
    crew *w = crew_of(c);
    if (o->needs_all_ranks)
        TRY(enlist_all(c));
    return library(c, axeb_mpi_load(w->grid, c->operands[0], 0, &w->data));
}

static axeb_status gather_sides(cli *c, const order *o, double *values) {
    const crew *w = crew_of(c);
    if (!w->data)
        return AXEB_OK;
    axeb_distributed sides;
    TRY(library(c, axeb_mpi_data_dense(axeb_grid_data_sides(w->data), type_of(o), &sides)));
    axeb_dense whole = {type_of(o), o->equations, o->right_hand_sides, o->equations, values};
    return library(c, axeb_mpi_gather(&sides, values ? &whole : NULL, 0));
}

static axeb_status deal_out(cli *c, const order *o) {
    crew *w = crew_of(c);
    return w->data ? library(c, axeb_mpi_data_dense(w->data, type_of(o), &w->a)) : AXEB_OK;
}

/* Sums this rank's part in `local`, and puts each sum at its place in `sums`. */
static void sum_part(const crew *w, const order *o, double *local, double *sums) {
    axeb_dense part = axeb_local_part(w->a);
    add_rows(&(matrix){part.rows, part.cols, .width = o->width, .values = part.values},
             o->transposed, local);
    axeb_grid_info g = describe_grid(w->grid);
    for (int64_t k = 0; k < (o->transposed ? part.cols : part.rows); k++) {
        int64_t i = o->transposed ? axeb_global_index(w->a.cols, g.cols, g.col, k)
                                  : axeb_global_index(w->a.rows, g.rows, g.row, k);
        memcpy(sums + i * o->width, local + k * o->width, (size_t)o->width * sizeof *sums);
    }
}

static axeb_status sum_rows(cli *c, const order *o, double *total) {
    const crew *w = crew_of(c);
    int64_t count = o->equations * o->width;
    double *sums = allocate(c, 2 * count, sizeof *sums);
    if (sums && w->a.grid)
        sum_part(w, o, sums + count, sums);
    axeb_status status = all_have(c, sums);
    if (status == AXEB_OK)
        MPI_Reduce(sums, total, (int)count, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    free(sums);
    return status;
}

/* Columns that are one block, and so lie on rank 0. */
static axeb_distributed on_first_rank(const crew *w, const order *o, int64_t rows, double *values) {
    int64_t height = rows > 0 ? rows : 1;
    return (axeb_distributed){w->grid,
                              w->a.type,
                              {.length = rows, .block = height},
                              {.length = o->right_hand_sides, .block = o->right_hand_sides},
                              height,
                              values};
}

static axeb_status solve(cli *c, const order *o, double *b, double *x, axeb_report *report) {
    const crew *w = crew_of(c);
    if (!w->a.grid)
        return AXEB_OK;
    axeb_distributed from = on_first_rank(w, o, o->equations, b);
    axeb_distributed to = on_first_rank(w, o, o->unknowns, x);
    axeb_op op = o->transposed ? AXEB_TRANSPOSE : AXEB_PLAIN;
    return library(c, axeb_mpi_solve(op, &w->a, &from, &to, report));
}

/* Rank 0 gets the same status from each step, and decides what follows. */
void follow(cli *c, const order *o) {
    if (o->step == LOAD)
        (void)load(c, o);
    else if (o->step == GATHER_SIDES)
        (void)gather_sides(c, o, NULL);
    else if (o->step == DEAL_OUT)
        (void)deal_out(c, o);
    else if (o->step == RESTACK)
        (void)restack(c);
    else if (o->step == SUM_ROWS)
        (void)sum_rows(c, o, NULL);
    else if (o->step == ITERATE)
        (void)iterate_on_rows(c, o, &(outcome){0});
    else
        (void)solve(c, o, NULL, NULL, NULL);
}

/* ---- On rank 0 ---- */

static order announce(order o, const linear_system *s) {
    o.width = s->a.width, o.transposed = s->transposed;
    o.equations = equations(s), o.unknowns = unknowns(s);
    o.right_hand_sides = s->b.count, o.guesses = s->guess.count, o.has_b = s->b.values != NULL;
    share_order(&o);
    return o;
}

static spread spread_now(const crew *w) {
    axeb_grid_info g = describe_grid(w->grid);
    return (spread){g.rows, g.cols, .block = g.block, .transport = g.transport};
}

static spread split_rows(const crew *w) {
    return (spread){w->ranks.count, 1, .by_rows = true, .transport = ""};
}

/* Unless a dense method is named, only the matrix can tell whether its rows are to be split. */
static axeb_status lead_load(cli *c, linear_system *s) {
    const crew *w = crew_of(c);
    s->spread = names_sparse_method(c) ? split_rows(w) : spread_now(w);
    order o = announce((order){LOAD, .needs_all_ranks = !names_dense_method(c)}, s);
    TRY(load(c, &o));
    warn_of_file(c, c->operands[0], axeb_grid_data_warning(w->data));
    axeb_grid_data_info found = {.size = sizeof found};
    TRY(library(c, axeb_grid_data_describe(w->data, &found)));
    s->format = found.format;
    s->a = (matrix){.rows = found.rows, .cols = found.cols, .nnz = found.nnz};
    if (method_for(c, s) == BY_SPARSE)
        s->spread = split_rows(w);
    if (axeb_grid_data_sides(w->data)) {
        TRY(library(c, axeb_grid_data_describe(axeb_grid_data_sides(w->data), &found)));
        s->sides.count = found.cols, s->sides.format = found.format;
    }
    return AXEB_OK;
}

static axeb_status lead_gather_sides(cli *c, const linear_system *s) {
    order o = announce((order){.step = GATHER_SIDES}, s);
    return gather_sides(c, &o, s->own_b);
}

static axeb_status lead_iterate(cli *c, outcome *whole) {
    const crew *w = crew_of(c);
    order o = announce((order){ITERATE, .wants_x = whole->wants_x}, &whole->system);
    axeb_status status = iterate_on_rows(c, &o, whole);
    if (w->ranks.count > 1 && whole->columns_done > 0)
        whole->system.spread.transport = describe_grid(w->grid).transport;
    return status;
}

static axeb_status lead_deal_out(cli *c, linear_system *s) {
    order o = announce((order){.step = DEAL_OUT}, s);
    TRY(deal_out(c, &o));
    if (!suits_another_grid(c, s))
        return AXEB_OK;
    announce((order){.step = RESTACK}, s);
    axeb_status status = restack(c);
    s->spread = spread_now(crew_of(c));
    return status;
}

static axeb_status lead_sum_rows(cli *c, const linear_system *s) {
    order o = announce((order){.step = SUM_ROWS}, s);
    return sum_rows(c, &o, s->own_b);
}

static axeb_status lead_solve(cli *c, linear_system *s, double *x, axeb_report *report) {
    order o = announce((order){.step = SOLVE}, s);
    axeb_status status = solve(c, &o, (double *)s->b.values, x, report);
    s->spread = spread_now(crew_of(c));
    return status;
}

ranks lead(int count) {
    return (ranks){count,         lead_load,     lead_gather_sides, lead_iterate,
                   lead_deal_out, lead_sum_rows, lead_solve};
}
