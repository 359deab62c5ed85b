/* axeb as a contender on a grid, and its one-device call as another. */
#include "contender.h"
#include "ranks.h"

#include <axeb/axeb_mpi.h>
#include <stdlib.h>

typedef struct state {
    axeb_context *context;
    axeb_grid *grid;
    axeb_grid_info before; /* the latest factorization */
} state;

static outcome outcome_of(const state *s, axeb_status status) {
    if (status != AXEB_OK && is_root())
        complain("axeb: %s", axeb_message(s->context));
    return status == AXEB_OK ? DONE : FAILED;
}

static axeb_grid_info info_of(const state *s) {
    axeb_grid_info info = {.size = sizeof info};
    require(s->context, axeb_grid_describe(s->grid, &info));
    return info;
}

static void open_context(grid_task *task) {
    state *s = task->state = allocate(sizeof *s);
    s->context = context_on(task->device);
}

static void open_grid(grid_task *task) {
    open_context(task);
    state *s = task->state;
    layout *l = &task->layout;
    require(s->context,
            axeb_grid_create(s->context, task->ranks, l->rows, l->cols, AXEB_ROW_MAJOR, &s->grid));
    l->rows = info_of(s).rows;
    l->cols = info_of(s).cols;
    if (!l->block)
        l->block = (int)axeb_grid_block(s->grid, task->n, task->n, task->device->space);
}

/* A block that is given is then not traded for one that axeb likes better. */
static void open_in_place(grid_task *task) {
    int given = task->layout.block;
    open_grid(task);
    const state *s = task->state;
    if (given > 0)
        set_count(s->context, "block", given);
}

static axeb_distributed distributed(const grid_task *task, axeb_dense local, int cols) {
    const state *s = task->state;
    return (axeb_distributed){.grid = s->grid,
                              .type = local.type,
                              .rows = {.length = task->n, .block = task->layout.block},
                              .cols = {.length = cols, .block = task->layout.block},
                              .stride = local.stride,
                              .values = local.values};
}

static outcome factor(grid_task *task) {
    state *s = task->state;
    axeb_distributed a = distributed(task, task->lu, task->n);
    s->before = info_of(s);
    return outcome_of(s, axeb_mpi_getrf(&a, &(axeb_pivots){32, task->pivots}, &task->info));
}

static outcome solve(grid_task *task) {
    axeb_distributed lu = distributed(task, task->lu, task->n), x = distributed(task, task->x, 1);
    axeb_pivots pivots = {32, task->pivots};
    return outcome_of(task->state, axeb_mpi_getrs(AXEB_PLAIN, &lu, &pivots, &x, &task->info));
}

static outcome factor_on_one_device(grid_task *task) {
    const state *s = task->state;
    axeb_pivots pivots = {32, task->pivots};
    return outcome_of(s, axeb_getrf(s->context, &task->lu, &pivots, &task->info));
}

static void close_task(grid_task *task) {
    state *s = task->state;
    axeb_grid_destroy(s->grid);
    axeb_context_destroy(s->context);
    free(s);
}

static grid_facts describe(const grid_task *task) {
    const state *s = task->state;
    axeb_grid_info now = info_of(s);
    int64_t peak = 0;
    require(s->context, axeb_memory_use(s->context, task->device->space, NULL, &peak));
    return (grid_facts){
        now.transport,
        (double)now.block,
        (double)peak,
        {[MESSAGES_SENT] = (double)(now.messages_sent - s->before.messages_sent),
         [BYTES_SENT] = (double)(now.bytes_sent - s->before.bytes_sent),
         [MESSAGES_RECEIVED] = (double)(now.messages_received - s->before.messages_received),
         [BYTES_RECEIVED] = (double)(now.bytes_received - s->before.bytes_received)}};
}

const grid_contender axeb_in_place = {open_in_place, factor, solve, close_task, describe, false};
const grid_contender axeb_on_grid = {open_grid, factor, solve, close_task, describe, false};
const grid_contender axeb_on_one_device = {open_context, factor_on_one_device, .close = close_task};
