/* What the steps of a factorization on a grid, and of its uses, share. */
#ifndef AXEB_GRID_FACTORS_H
#define AXEB_GRID_FACTORS_H

#include "flops.h"
#include "mover.h"
#include "vectors.h"

/* Cut into steps of `block` rows and columns, the matrix has each step's columns in one grid
 * column. For LU it also has its rows in one grid row. */
typedef struct grid_factors {
    comm *comm;
    const mover *mover;
    board *board; /* with room for notice_room() */
    spread a;
    int64_t block;
    int32_t *pivots;  /* all of them, on the host, from 0; NULL for no pivoting */
    int32_t *numbers; /* for LU: host room for a number for each row */
} grid_factors;

static inline const dense_backend *dense_of(const queue *q) {
    return q->backend->dense;
}

/* A CPU's lanes would put the panel off until the update runs, so it keeps to its queue. */
static inline axeb_status run_in_lanes(queue *q, loan room, lane_work *work, void *argument) {
    return is_on_gpu(q) ? overlap_in(q, room, work, argument)
                        : work(argument, (queue *[LANES]){q, q, q});
}

static inline int64_t step_count(const spread *a) {
    return smaller(a->rows.length, a->cols.length);
}

/* The rows and columns of step k; none after the last. */
static inline span step_at(const grid_factors *f, int64_t k) {
    int64_t steps = step_count(&f->a);
    return (span){smaller(k * f->block, steps), smaller((k + 1) * f->block, steps)};
}

/* Between two steps, a rank whose watcher asks to stop leaves as if its machine had failed. That
 * ends the waits of all ranks, and costs nothing until then. The call then returns AXEB_STOPPED. */
#define ABANDONED ((axeb_status)399)

/* The share of a factorization that is done before step k. */
static inline double share_before(const spread *a, int64_t k) {
    view all = spread_shape(a), rest = view_packed(all.type, all.rows - k, all.cols - k, NULL);
    return 1 - factor_flops(rest) / factor_flops(all);
}

static inline axeb_status tell_watcher(const grid_factors *f, double share) {
    axeb_progress p = progress_in(AXEB_FACTORING, share);
    return watch_is_asked_to_stop(f->comm->host->watch, &p) ? ABANDONED : AXEB_OK;
}

/* The rank that holds a step's diagonal block. */
static inline grid_place place_of_step(const grid_factors *f, span block) {
    return (grid_place){cyclic_owner(f->a.rows, block.begin), cyclic_owner(f->a.cols, block.begin)};
}

static inline void reset_numbers(const grid_factors *f) {
    for (int32_t i = 0; i < f->a.rows.length; i++)
        f->numbers[i] = i;
}

/* Makes the swap of row k among the numbers. */
static inline void swap_numbers(const grid_factors *f, int64_t k) {
    int32_t kept = f->numbers[k];
    f->numbers[k] = f->numbers[f->pivots[k]];
    f->numbers[f->pivots[k]] = kept;
}

/* A packed view, to or from the rank of this grid column that is in that grid row. */
static inline parcel parcel_in_column(const grid_factors *f, int row, view a) {
    return (parcel){grid_rank(f->a.shape, row, f->a.place.col), a.values, view_bytes(a)};
}

static inline axeb_status send_parcel(const grid_factors *f, queue *q, parcel p) {
    return comm_exchange(f->comm, q, (parcels){&p, 1}, (parcels){0});
}

static inline axeb_status receive_parcel(const grid_factors *f, queue *q, parcel p) {
    return comm_exchange(f->comm, q, (parcels){0}, (parcels){&p, 1});
}

/* MPI moves the next panel only while it is called, so a CPU cuts an update into a few parts. */
enum { NUDGES = 6, COLUMNS_BETWEEN_NUDGES = 384 };

/* ---- A notice: a step's pivots, and then a grid row's part of its columns ---- */

typedef struct notice {
    int32_t *pivots; /* counted from the step's first row */
    view columns;
    int64_t bytes;
} notice;

/* The columns start on a boundary that suits matrix products. `room` may be NULL. */
static inline notice notice_in(void *room, axeb_type type, int64_t rows, int64_t cols) {
    enum { HEAD_GRAIN = 256, STRIDE_GRAIN = 8 };
    int64_t head = divide_up(cols * (int64_t)sizeof(int32_t), HEAD_GRAIN) * HEAD_GRAIN;
    view columns = {type, rows, cols, divide_up(rows, STRIDE_GRAIN) * STRIDE_GRAIN,
                    room ? (char *)room + head : NULL};
    return (notice){room, columns, head + view_bytes(columns)};
}

/* The largest notice in a grid row that holds so many of the matrix's rows. */
static inline int64_t notice_room(const spread *a, int64_t block, int64_t local_rows) {
    int64_t width = smaller(block, step_count(a));
    return notice_in(NULL, a->local.type, width + local_rows, width).bytes;
}

#endif
