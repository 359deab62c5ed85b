/* The dense form: each rank's blocks. */
#include "dense_costs.h"
#include "devices.h"
#include "grid_data.h"
#include "market/pieces.h"
#include "spread.h"

enum { PIECE_BYTES = 4 << 20 };

axeb_distributed grid_data_view(const axeb_grid_data *d) {
    return (axeb_distributed){d->grid,
                              data_type(&d->part),
                              {.length = d->info.rows, .block = d->block},
                              {.length = d->info.cols, .block = d->block},
                              larger(d->part.rows, 1),
                              d->part.dense};
}

/* A wrong guess costs little: the solve makes a copy in any case, with the blocks that it likes. */
static bool expects_gpu(const axeb_grid_data *d) {
    const axeb_grid *grid = d->grid;
    axeb_context *context = grid->context;
    if (context->options.device != DEVICE_AUTO)
        return context->options.device != DEVICE_CPU;
    axeb_type type = stored_width(d) == 2 ? AXEB_COMPLEX_DOUBLE : AXEB_DOUBLE;
    dense_request solve = {AXEB_DENSE_SOLVE,
                           .a = view_packed(type, d->info.rows, d->info.cols, NULL),
                           .b = view_packed(type, d->info.rows, 1, NULL)};
    crowd ranks = {grid_size(grid->comm->shape), (int)larger(grid->comm->node_size, 1)};
    axeb_device_info gpu = {.size = sizeof gpu};
    return !why_not_a_gpu(context, &solve, ranks) && axeb_device_at(context, 1, &gpu) == AXEB_OK;
}

/* Rank 0 chooses for all. Asking for a GPU takes time, so it waits until the block is needed. */
static axeb_status settle_block(axeb_grid_data *d) {
    const axeb_grid *grid = d->grid;
    if (grid->comm->rank == 0 && d->block == 0)
        d->block = axeb_grid_block(grid, d->info.rows, d->info.cols,
                                   expects_gpu(d) ? AXEB_GPU : AXEB_HOST);
    return share_from(grid->comm, 0, &d->block, 1);
}

static portion portion_of(const axeb_grid_data *d) {
    const comm *c = d->grid->comm;
    return (portion){cyclic_in_blocks(d->info.rows, d->block, c->shape.rows),
                     cyclic_in_blocks(d->info.cols, d->block, c->shape.cols), c->place};
}

static axeb_status size_part(axeb_grid_data *d) {
    axeb_data *part = &d->part;
    grid_data_reset(d, part, AXEB_ARRAY);
    TRY(data_check_dense_room(part, share_of_machine(d)));
    portion p = portion_of(d);
    part->rows = cyclic_count(p.rows, p.place.row), part->cols = cyclic_count(p.cols, p.place.col);
    return AXEB_OK;
}

static axeb_status take_part(axeb_grid_data *d) {
    TRY(size_part(d));
    return data_take_unset_dense(&d->part);
}

static axeb_status generate_part(axeb_grid_data *d, const char *name) {
    TRY(take_part(d));
    TRY(open_cpu(d->grid->context, &d->part.cpu));
    portion p = portion_of(d);
    return generate_portion(&d->part, name, &p);
}

axeb_status part_generate(axeb_grid_data *d, const char *name) {
    TRY(settle_block(d));
    return comm_agree(d->grid->comm, generate_part(d, name));
}

static axeb_status scatter_pieces(axeb_grid_data *d, pieces *rest, piece first) {
    comm *c = d->grid->comm;
    TRY(settle_block(d));
    TRY(comm_agree(c, take_part(d)));
    for (piece p = first;;) {
        int64_t at[] = {p.row, p.col, p.values.rows, p.values.cols};
        TRY(share_from(c, 0, at, 4));
        if (at[2] == 0 || at[3] == 0)
            return AXEB_OK;
        axeb_distributed to =
            axeb_distributed_submatrix(grid_data_view(d), at[0], at[1], at[2], at[3]);
        TRY(axeb_mpi_scatter(&to, &p.values, 0));
        TRY(hear_from(c, 0, c->rank == 0 ? pieces_next(rest, &p) : AXEB_OK));
    }
}

static axeb_status read_first_piece(const axeb_grid *grid, market_reader *file, pieces *rest,
                                    piece *first) {
    TRY(pieces_open(rest, file, smaller(PIECE_BYTES, grid->context->options.message_bytes)));
    return pieces_next(rest, first);
}

/* A false header is found out in the first piece, before the ranks allocate what it declares. */
axeb_status part_read(axeb_grid_data *d, market_reader *file) {
    comm *c = d->grid->comm;
    pieces rest = {0};
    piece first = {0};
    axeb_status status =
        hear_from(c, 0, c->rank == 0 ? read_first_piece(d->grid, file, &rest, &first) : AXEB_OK);
    if (status == AXEB_OK)
        status = scatter_pieces(d, &rest, first);
    pieces_close(&rest);
    return status;
}

axeb_status part_deal(axeb_grid_data *d, const axeb_data *whole) {
    TRY(settle_block(d));
    TRY(comm_agree(d->grid->comm, take_part(d)));
    axeb_distributed to = grid_data_view(d);
    axeb_dense from = view_packed(to.type, d->info.rows, d->info.cols, whole ? whole->dense : NULL);
    return view_is_empty(from) ? AXEB_OK : axeb_mpi_scatter(&to, &from, 0);
}

/* ---- Between the forms ---- */

static axeb_status next_nonzero(void *state, entry *e) {
    part_walk *w = state;
    const axeb_data *part = w->part;
    for (*e = NO_ENTRY; e->row < 0 && w->next < part->rows * part->cols; w->next++) {
        scalar value = value_at(part->width, part->dense, w->next);
        if (!value_is_zero(value))
            *e = (entry){cyclic_global(w->own.rows, w->own.place.row, w->next % part->rows),
                         cyclic_global(w->own.cols, w->own.place.col, w->next / part->rows), value};
    }
    return AXEB_OK;
}

entry_source part_entries(const axeb_grid_data *d, part_walk *walk) {
    *walk = (part_walk){&d->part, portion_of(d), 0};
    return (entry_source){next_nonzero, walk, grid_size(d->grid->comm->shape), d->info.nnz};
}

static int block_owner(const void *state, entry e) {
    const axeb_grid_data *d = state;
    portion p = portion_of(d);
    return grid_rank(d->grid->comm->shape, cyclic_owner(p.rows, e.row),
                     cyclic_owner(p.cols, e.col));
}

static axeb_status keep_in_block(void *state, entry e) {
    axeb_grid_data *d = state;
    portion p = portion_of(d);
    int64_t i = cyclic_local(p.rows, p.place.row, e.row);
    int64_t j = cyclic_local(p.cols, p.place.col, e.col);
    value_set(d->part.width, d->part.dense, i + j * d->part.rows, e.value);
    return AXEB_OK;
}

static axeb_status take_zeroed_part(axeb_grid_data *d) {
    TRY(size_part(d));
    return data_take_dense(&d->part);
}

axeb_status part_collect(axeb_grid_data *d, entry_source from) {
    TRY(settle_block(d));
    TRY(comm_agree(d->grid->comm, take_zeroed_part(d)));
    return deal_entries(d->grid, from, (entry_sink){block_owner, keep_in_block, d});
}
