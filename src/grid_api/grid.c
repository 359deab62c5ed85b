/* Making grids, and a rank's share of its node. */
#include "grid.h"

#include <stdlib.h>
#include <string.h>

#include "devices.h"
#include "node.h"

enum { OUR_TAG = 0x4178 };

/* ---- The node ---- */

static void take_seat(axeb_grid *grid) {
    grid->context->node_rank = grid->comm->node_rank;
    grid->context->share_of_threads = share_of_threads(grid->comm->node_size);
}

axeb_status grid_connect(axeb_grid *grid) {
    int known_ranks = grid->comm->node_size;
    TRY(comm_connect(grid->comm));
    if (grid->comm->node_size != known_ranks)
        take_seat(grid);
    return AXEB_OK;
}

axeb_status axeb_grid_gpu(axeb_grid *grid, int *ordinal) {
    if (!grid)
        return AXEB_BAD_ARGUMENT;
    axeb_context *context = grid->context;
    queue *gpu = NULL;
    REQUIRE(context, ordinal);
    TRY(open_gpu(context, larger(context->options.device, DEVICE_ANY_GPU), &gpu));
    *ordinal = context->gpu_ordinal;
    return AXEB_OK;
}

/* ---- Making one ---- */

/* Grid columns are short, since one rank factors a panel while the others in its column wait. */
static grid_shape best_shape(int ranks) {
    grid_shape best = {.rows = 1, .cols = ranks};
    for (int rows = 2; 8 * rows <= ranks / rows; rows++)
        if (ranks % rows == 0)
            best = (grid_shape){.rows = rows, .cols = ranks / rows};
    return best;
}

/* A side of 0 is as long as the ranks allow. */
static grid_shape filled_in(int ranks, int rows, int cols) {
    if (rows == 0 && cols == 0)
        return best_shape(ranks);
    return (grid_shape){.rows = rows ? rows : (int)larger(ranks / cols, 1),
                        .cols = cols ? cols : (int)larger(ranks / rows, 1)};
}

static axeb_status find_shape(message *m, int ranks, int rows, int cols, axeb_grid_order order,
                              grid_shape *shape) {
    if (order != AXEB_ROW_MAJOR && order != AXEB_COLUMN_MAJOR)
        return FAIL(m, AXEB_BAD_ARGUMENT, "order is %d, which is no axeb_grid_order", (int)order);
    if (rows < 0 || cols < 0)
        return FAIL(m, AXEB_BAD_ARGUMENT, "a grid cannot be %d x %d", rows, cols);
    *shape = filled_in(ranks, rows, cols);
    shape->column_major = order == AXEB_COLUMN_MAJOR;
    long long places = (long long)shape->rows * shape->cols;
    if (places > ranks)
        return FAIL(m, AXEB_BAD_ARGUMENT, "a %d x %d grid needs %lld ranks, but there %s only %d",
                    shape->rows, shape->cols, places, ranks == 1 ? "is" : "are", ranks);
    return AXEB_OK;
}

static axeb_status check_context(axeb_context *context) {
    if (context && strcmp(context->version, AXEB_VERSION) != 0)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "libaxeb_mpi is from axeb %s, but libaxeb is from axeb %s", AXEB_VERSION,
                    context->version);
    return context ? AXEB_OK : AXEB_BAD_ARGUMENT;
}

axeb_status axeb_grid_attach(axeb_context *context, MPI_Comm ranks, int tag, int rows, int cols,
                             axeb_grid_order order, axeb_grid **grid) {
    if (grid)
        *grid = NULL;
    TRY(check_context(context));
    REQUIRE(context, grid);
    message *m = &context->message;
    int count = 0;
    grid_shape shape;
    comm *c = NULL;
    TRY(ranks_count(ranks, m, &count));
    TRY(find_shape(m, count, rows, cols, order, &shape));
    TRY(comm_open(ranks, tag, shape, &context->host, &c));
    *grid = malloc(sizeof **grid);
    if (!*grid) {
        comm_close(c);
        return FAIL(m, AXEB_OUT_OF_MEMORY, "out of host memory for a grid");
    }
    **grid = (axeb_grid){context, .comm = c};
    take_seat(*grid);
    return AXEB_OK;
}

static axeb_status agree_on_shape(MPI_Comm ranks, message *m, axeb_status status, int rows,
                                  int cols, axeb_grid_order order) {
    int64_t least[] = {rows, cols, order, -(int64_t)rows, -(int64_t)cols, -(int64_t)order};
    TRY(ranks_agree(ranks, m, status, least, 6));
    for (int k = 0; k < 3; k++)
        if (least[k] != -least[k + 3])
            return FAIL(m, AXEB_BAD_ARGUMENT, "the ranks disagree on the grid's %s",
                        (const char *[]){"rows", "columns", "order"}[k]);
    return AXEB_OK;
}

static axeb_status create_on(axeb_context *context, MPI_Comm ranks, int rows, int cols,
                             axeb_grid_order order, axeb_grid **grid) {
    axeb_status status = axeb_grid_attach(context, ranks, OUR_TAG, rows, cols, order, grid);
    status = agree_on_shape(ranks, &context->message, status, rows, cols, order);
    if (!grid || !*grid)
        return status;
    if (status == AXEB_OK && !is_spare(*grid))
        status = grid_connect(*grid);
    if (status != AXEB_OK)
        axeb_grid_destroy(*grid), *grid = NULL;
    return status;
}

axeb_status axeb_grid_create(axeb_context *context, MPI_Comm ranks, int rows, int cols,
                             axeb_grid_order order, axeb_grid **grid) {
    if (grid)
        *grid = NULL;
    int count = 0;
    MPI_Comm own;
    TRY(check_context(context));
    TRY(ranks_count(ranks, &context->message, &count));
    TRY(ranks_copy(ranks, &context->message, &own));
    axeb_status status = create_on(context, own, rows, cols, order, grid);
    (void)MPI_Comm_free(&own);
    return status;
}

/* NCCL ends by selecting the current device, which would start GPU 0 for a thread that has none. */
void axeb_grid_destroy(axeb_grid *grid) {
    if (!grid)
        return;
    queue *gpu = grid->context->gpu;
    bool entered = gpu && gpu->backend->enter(gpu) == AXEB_OK;
    comm_close(grid->comm);
    if (entered)
        gpu->backend->leave(gpu);
    free(grid);
}

/* ---- Describing one ---- */

axeb_status grid_deliver_info(const axeb_grid *grid, const char *type, void *info,
                              const void *found, size_t size) {
    if (*(const size_t *)info < sizeof size)
        return FAIL(&grid->context->message, AXEB_BAD_ARGUMENT,
                    "set info->size to sizeof(%s) before the call", type);
    fill_sized(info, found, size);
    return AXEB_OK;
}

axeb_status axeb_grid_describe(const axeb_grid *grid, axeb_grid_info *info) {
    static const char *const transports[] = {[BY_NOTHING] = "",
                                             [BY_MPI] = "mpi",
                                             [BY_SHARED_MEMORY] = "shared-memory",
                                             [BY_NCCL] = "nccl",
                                             [BY_CUDA_AWARE_MPI] = "cuda-aware-mpi",
                                             [BY_PINNED_RING] = "pinned-ring"};
    if (!grid)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(grid->context, info);
    const comm *c = grid->comm;
    axeb_grid_info found = {.rows = c->shape.rows,
                            .cols = c->shape.cols,
                            .rank = c->rank,
                            .row = c->place.row,
                            .col = c->place.col,
                            .transport = transports[c->transport],
                            .block = grid->block,
                            .messages_sent = c->sent.messages,
                            .bytes_sent = c->sent.bytes,
                            .messages_received = c->received.messages,
                            .bytes_received = c->received.bytes,
                            .reductions = c->reductions};
    return grid_deliver_info(grid, "axeb_grid_info", info, &found, sizeof found);
}
