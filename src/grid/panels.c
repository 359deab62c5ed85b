#include "panels.h"

#include "lu.h"

/* ---- Room ---- */

static view whole_panel(const spread *a, int64_t block, double lent_bytes) {
    view column = view_packed(a->local.type, larger(a->rows.length, 1), 1, NULL);
    int64_t lent_columns = (int64_t)ceil(lent_bytes / packed_bytes(column));
    return view_packed(column.type, a->rows.length,
                       larger(smaller(block, step_count(a)), lent_columns), NULL);
}

int64_t panel_notice_room(const spread *a, int64_t block) {
    int64_t most_rows = 0;
    for (int row = 0; row < a->shape.rows; row++)
        most_rows = larger(most_rows, cyclic_count(a->rows, row));
    return notice_room(a, block, most_rows);
}

double panel_room_bytes(const spread *a, int64_t block, double lent_bytes) {
    if (a->shape.rows == 1)
        return 0;
    return padded_bytes(whole_panel(a, block, lent_bytes)) +
           (double)(a->rows.length + 1) * sizeof(int32_t);
}

axeb_status panel_room_init(panel_room *r, workspace *w, const grid_factors *f, double lent_bytes) {
    *r = (panel_room){0};
    if (f->a.shape.rows == 1)
        return AXEB_OK;
    TRY(workspace_take_padded(w, whole_panel(&f->a, f->block, lent_bytes), &r->whole));
    return TAKE(&w->device, r->rows_of, f->a.rows.length);
}

axeb_status panel_room_prepare(const panel_room *r, const grid_factors *f) {
    queue *q = f->a.queue;
    int64_t listed = 0;
    for (int row = 0; r->rows_of && row < f->a.shape.rows; row++)
        listed += cyclic_list(f->a.rows, row, f->numbers + listed);
    return q->backend->copy(q, r->rows_of, f->numbers, (size_t)listed * sizeof *r->rows_of);
}

/* ---- One panel ---- */

typedef struct panel {
    const grid_factors *factors;
    const panel_room *room;
    queue *lane;
    span block;
    int top;     /* the grid row of its diagonal block */
    view local;  /* this rank's rows, from that block down */
    notice mine; /* in the room that was claimed */
} panel;

static int64_t rows_below(const grid_factors *f, span block, int row) {
    return span_length(cyclic_locals(f->a.rows, row, (span){block.end, f->a.rows.length}));
}

static notice notice_for(const grid_factors *f, span block, int row, void *room) {
    int64_t width = span_length(block);
    return notice_in(room, f->a.local.type, width + rows_below(f, block, row), width);
}

/* The last rows of `a`. */
static view bottom(view a, int64_t rows) {
    return view_rows(a, (span){a.rows - rows, a.rows});
}

/* Where a grid row's rows, from `first` down, lie in the gathered panel. */
static selection gathered_rows(const panel *p, int row, int64_t first) {
    cyclic rows = p->factors->a.rows;
    const int32_t *list = p->room->rows_of + cyclic_local(rows, row, first);
    for (int earlier = 0; earlier < row; earlier++)
        list += cyclic_count(rows, earlier);
    return (selection){p->room->whole, list, NULL};
}

static view piece_of(const panel *p, int row) {
    return view_packed(p->local.type, rows_below(p->factors, p->block, row), p->local.cols,
                       p->mine.columns.values);
}

static axeb_status gather(const panel *p) {
    const grid_factors *f = p->factors;
    for (int row = 0; row < f->a.shape.rows; row++) {
        view part = row == p->top ? p->local : piece_of(p, row);
        if (row != p->top)
            TRY(receive_parcel(f, p->lane, parcel_in_column(f, row, part)));
        TRY(dense_of(p->lane)->copy_selected(p->lane, gathered_rows(p, row, p->block.begin),
                                             (selection){.a = part}, part.rows, part.cols));
    }
    return AXEB_OK;
}

static axeb_status fill_notice(const panel *p, view factored, int row, notice n) {
    const dense_backend *dense = dense_of(p->lane);
    span top = {0, factored.cols};
    view below = bottom(n.columns, n.columns.rows - factored.cols);
    TRY(dense->copy(p->lane, view_rows(n.columns, top), view_rows(factored, top)));
    return dense->copy_selected(p->lane, (selection){.a = below},
                                gathered_rows(p, row, p->block.end), below.rows, below.cols);
}

static parcel notice_in_column(const grid_factors *f, int row, notice n) {
    return (parcel){grid_rank(f->a.shape, row, f->a.place.col), n.pivots, n.bytes};
}

static axeb_status factor(const panel *p, view whole) {
    return lu_factor_panel(p->lane, whole, p->factors->pivots ? p->mine.pivots : NULL);
}

/* The notices take the same room in turn, where they all begin with the same pivots. */
static axeb_status factor_for_all(const panel *p) {
    const grid_factors *f = p->factors;
    view whole = view_below(p->room->whole, p->block.begin, (span){0, p->local.cols});
    TRY(gather(p));
    TRY(factor(p, whole));
    for (int row = 0; row < f->a.shape.rows; row++) {
        if (row == p->top)
            continue;
        notice n = notice_for(f, p->block, row, p->mine.pivots);
        TRY(fill_notice(p, whole, row, n));
        TRY(send_parcel(f, p->lane, notice_in_column(f, row, n)));
    }
    return fill_notice(p, whole, p->top, p->mine);
}

static axeb_status have_factored(const panel *p) {
    const grid_factors *f = p->factors;
    view piece = piece_of(p, f->a.place.row);
    TRY(dense_of(p->lane)->copy(p->lane, piece, p->local));
    TRY(send_parcel(f, p->lane, parcel_in_column(f, p->top, piece)));
    return receive_parcel(f, p->lane, notice_in_column(f, p->top, p->mine));
}

/* Leaves the factored panel both in the matrix and in this grid row's notice. */
static axeb_status factor_in_column(const panel *p) {
    const spread *a = &p->factors->a;
    if (a->shape.rows == 1) {
        TRY(factor(p, p->local));
        return dense_of(p->lane)->copy(p->lane, p->mine.columns, p->local);
    }
    TRY(a->place.row == p->top ? factor_for_all(p) : have_factored(p));
    return dense_of(p->lane)->copy(p->lane, p->local, bottom(p->mine.columns, p->local.rows));
}

axeb_status panel_start(const grid_factors *f, const panel_room *r, span block, queue *lane) {
    const spread *a = &f->a;
    grid_place owner = place_of_step(f, block);
    void *room = NULL;
    if (a->place.col == owner.col)
        TRY(board_claim(f->board, &room));
    panel p = {f,
               r,
               lane,
               block,
               owner.row,
               spread_local_part(a, (span){block.begin, a->rows.length}, block),
               notice_for(f, block, a->place.row, room)};
    if (a->place.col == owner.col)
        TRY(factor_in_column(&p));
    return board_post(f->board, lane, owner.col, p.mine.bytes);
}

axeb_status panel_receive(const grid_factors *f, span block, queue *lane, notice *received) {
    void *room = NULL;
    TRY(board_read(f->board, lane, &room));
    *received = notice_for(f, block, f->a.place.row, room);
    if (!f->pivots)
        return AXEB_OK;
    TRY(lane->backend->copy(lane, f->pivots + block.begin, received->pivots,
                            (size_t)span_length(block) * sizeof *f->pivots));
    for (int64_t k = block.begin; k < block.end; k++)
        f->pivots[k] += (int32_t)block.begin;
    return AXEB_OK;
}
