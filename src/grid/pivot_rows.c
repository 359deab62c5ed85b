#include "pivot_rows.h"

enum { RISING_FROM, RISING_TO, SINKING_FROM, SINKING_TO, LISTS };
enum { TOP_GRAIN = 8 };

/* ---- Room ---- */

static view block_of_rows(const spread *a, int64_t block) {
    int64_t rows = divide_up(smaller(block, step_count(a)), TOP_GRAIN) * TOP_GRAIN;
    return view_packed(a->local.type, rows, a->local.cols, NULL);
}

/* The host's have a fifth, of owners. */
static int64_t list_room(view rows) {
    return (LISTS + 1) * rows.rows + 1;
}

double pivot_rows_bytes(const spread *a, int64_t block) {
    view rows = block_of_rows(a, block);
    if (a->shape.rows == 1)
        return 0;
    return packed_bytes(rows) + 2 * (double)list_room(rows) * sizeof(int32_t) +
           (double)(a->shape.rows + 1) * (2 * sizeof(int64_t) + 4 * sizeof(parcel));
}

double pivot_rows_borrowed_bytes(const spread *a, int64_t block) {
    return 2 * packed_bytes(block_of_rows(a, block));
}

axeb_status pivot_rows_init(pivot_rows *r, workspace *w, const grid_factors *f, void *borrowed) {
    view rows = block_of_rows(&f->a, f->block);
    view both = view_packed(rows.type, rows.rows, 2 * rows.cols, borrowed);
    int64_t grid_rows = f->a.shape.rows;
    *r = (pivot_rows){0};
    if (grid_rows == 1)
        return AXEB_OK;
    r->rising = view_columns(both, (span){0, rows.cols});
    r->sinking = view_columns(both, (span){rows.cols, both.cols});
    TRY(workspace_take_packed(w, rows, &r->top));
    TRY(TAKE(&w->device, r->lists, list_room(rows)));
    TRY(TAKE(&w->host, r->host_lists, list_room(rows)));
    TRY(TAKE(&w->host, r->starts, 2 * (grid_rows + 1)));
    return TAKE(&w->host, r->parcels, 4 * grid_rows);
}

/* ---- Which rows move ---- */

typedef struct exchange {
    const pivot_rows *room;
    const grid_factors *factors;
    queue *lane;
    span block;
    int top_row, my_row, grid_rows;
    view trailing, top;                      /* the first has all of this rank's rows */
    int64_t *rising_starts, *sinking_starts; /* of each grid row's group */
} exchange;

static int32_t *list_in(int32_t *lists, const exchange *e, int which) {
    return lists + which * e->top.rows;
}

static int32_t local_row(const exchange *e, int owner, int64_t row) {
    return (int32_t)cyclic_local(e->factors->a.rows, owner, row);
}

/* Afterwards numbers[i] is the row whose contents row i gets. */
static void trace_swaps(const grid_factors *f, span block) {
    for (int64_t k = block.begin; f->pivots && k < block.end; k++)
        swap_numbers(f, k);
}

/* Grouped by the grid rows that they come from. */
static void list_rising(const exchange *e) {
    const int32_t *sources = e->factors->numbers + e->block.begin;
    int32_t *lists = e->room->host_lists, *owners = list_in(lists, e, LISTS);
    int64_t count = 0;
    for (int64_t i = 0; i < e->top.rows; i++)
        owners[i] = cyclic_owner(e->factors->a.rows, sources[i]);
    for (int row = 0; row < e->grid_rows; e->rising_starts[++row] = count)
        for (int32_t i = 0; i < e->top.rows; i++)
            if (owners[i] == row) {
                list_in(lists, e, RISING_FROM)[count] = local_row(e, row, sources[i]);
                list_in(lists, e, RISING_TO)[count++] = i;
            }
}

/* Each row that rose from below is replaced by one from the top. */
static void list_sinking(const exchange *e) {
    int32_t *numbers = e->factors->numbers, *lists = e->room->host_lists;
    int64_t count = 0;
    for (int row = 0; row < e->grid_rows; e->sinking_starts[++row] = count)
        for (int64_t k = e->rising_starts[row]; k < e->rising_starts[row + 1]; k++) {
            int32_t left = numbers[e->block.begin + list_in(lists, e, RISING_TO)[k]];
            if (left < e->block.end)
                continue;
            list_in(lists, e, SINKING_FROM)[count] = local_row(e, e->top_row, numbers[left]);
            list_in(lists, e, SINKING_TO)[count++] = local_row(e, row, left);
            numbers[left] = left;
        }
}

/* ---- Moving them ---- */

/* One grid row's rows: packed, and in the lists of where they come from and go. */
typedef struct group {
    view packed;
    const int32_t *from, *to;
} group;

static group group_of(const exchange *e, bool rising, int row) {
    const int64_t *starts = rising ? e->rising_starts : e->sinking_starts;
    view room = rising ? e->room->rising : e->room->sinking;
    view before = view_packed(room.type, starts[row], e->top.cols, NULL);
    return (group){view_packed(room.type, starts[row + 1] - starts[row], e->top.cols,
                               (char *)room.values + view_bytes(before)),
                   list_in(e->room->lists, e, rising ? RISING_FROM : SINKING_FROM) + starts[row],
                   list_in(e->room->lists, e, rising ? RISING_TO : SINKING_TO) + starts[row]};
}

static axeb_status pack(const exchange *e, group g) {
    return dense_of(e->lane)->copy_selected(e->lane, (selection){.a = g.packed},
                                            (selection){e->trailing, g.from, NULL}, g.packed.rows,
                                            g.packed.cols);
}

static axeb_status unpack(const exchange *e, group g, view into) {
    return dense_of(e->lane)->copy_selected(e->lane, (selection){into, g.to, NULL},
                                            (selection){.a = g.packed}, g.packed.rows,
                                            g.packed.cols);
}

static axeb_status trade(const exchange *e) {
    const grid_factors *f = e->factors;
    parcel *out = e->room->parcels, *in = out + 2 * (int64_t)e->grid_rows;
    int sent = 0, received = 0;
    for (int row = 0; row < e->grid_rows; row++) {
        if (row == e->my_row)
            continue;
        out[sent++] = parcel_in_column(f, row, group_of(e, true, e->my_row).packed);
        in[received++] = parcel_in_column(f, row, group_of(e, true, row).packed);
        if (e->my_row == e->top_row)
            out[sent++] = parcel_in_column(f, row, group_of(e, false, row).packed);
        if (row == e->top_row)
            in[received++] = parcel_in_column(f, row, group_of(e, false, e->my_row).packed);
    }
    return comm_exchange(f->comm, e->lane, (parcels){out, sent}, (parcels){in, received});
}

static axeb_status move_rows(const exchange *e) {
    TRY(e->lane->backend->copy(e->lane, e->room->lists, e->room->host_lists,
                               (size_t)(LISTS * e->top.rows) * sizeof(int32_t)));
    TRY(pack(e, group_of(e, true, e->my_row)));
    for (int row = 0; e->my_row == e->top_row && row < e->grid_rows; row++)
        TRY(pack(e, group_of(e, false, row)));
    TRY(trade(e));
    TRY(unpack(e, group_of(e, false, e->my_row), e->trailing));
    for (int row = 0; row < e->grid_rows; row++)
        TRY(unpack(e, group_of(e, true, row), e->top));
    return AXEB_OK;
}

axeb_status pivot_rows_exchange(const pivot_rows *r, const grid_factors *f, span block, queue *lane,
                                view *top) {
    const spread *a = &f->a;
    view trailing =
        spread_local_part(a, (span){0, a->rows.length}, (span){block.end, a->cols.length});
    *top = view_part(r->top, 0, 0, span_length(block), trailing.cols);
    if (trailing.cols == 0)
        return AXEB_OK;
    exchange e = {r,
                  f,
                  lane,
                  block,
                  place_of_step(f, block).row,
                  a->place.row,
                  a->shape.rows,
                  trailing,
                  *top,
                  r->starts,
                  r->starts + a->shape.rows + 1};
    e.rising_starts[0] = e.sinking_starts[0] = 0;
    trace_swaps(f, block);
    list_rising(&e);
    list_sinking(&e);
    return move_rows(&e);
}
