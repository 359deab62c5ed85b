/* The workspace of a QR. It does not depend on the device. */
#include "qr.h"

enum { WIDEST_PANEL = 1024, ROWS_FOR_A_REFLECTOR = 16, ALIGNED_ENTRIES = 8 };

/* The products of an update then take an eighth of the matrix at most. */
static int64_t widest_panel(qr_size size) {
    int64_t width = widest_gram(size.shape.type);
    while (width < WIDEST_PANEL && 2 * width * ROWS_FOR_A_REFLECTOR <= size.shape.rows)
        width *= 2;
    return smaller(size.block ? size.block : width, smaller(size.shape.rows, size.shape.cols));
}

static int64_t aligned(int64_t entries) {
    return divide_up(entries, ALIGNED_ENTRIES) * ALIGNED_ENTRIES;
}

/* Cuts a matrix from the block, which may be NULL, and counts the entries that are used. Short
 * columns would be mostly padding, and get none if the next matrix is aligned without it. */
static view carve(view block, double *used, int64_t rows, int64_t cols) {
    bool is_packed = rows < ALIGNED_ENTRIES && cols == aligned(cols);
    view a = {block.type, rows, cols, is_packed ? rows : aligned(rows), NULL};
    if (block.values)
        a.values = (char *)block.values + (int64_t)*used * (int64_t)type_size(block.type);
    *used += (double)a.stride * (double)cols;
    return a;
}

static double lay_out(qr_room *room, qr_size size, void *values) {
    view block = {.type = size.shape.type, .values = values};
    int64_t width = room->widest = widest_panel(size);
    int64_t strip = smaller(width, widest_gram(block.type));
    int64_t lines = aligned(larger(size.lines, size.shape.cols));
    double used = 0;
    for (int k = 0; k < 2; k++) {
        room->t[k] = carve(block, &used, width, width);
        room->r[k] = carve(block, &used, width, width);
    }
    room->spare = carve(block, &used, width, width);
    room->gram = carve(block, &used, strip, strip);
    room->taken = carve(block, &used, strip, strip);
    room->products.plain = carve(block, &used, width, lines);
    room->products.scaled = carve(block, &used, width, lines);
    room->tau = carve(block, &used, smaller(size.shape.rows, size.shape.cols), 1).values;
    return used;
}

double qr_room_bytes(qr_size size) {
    qr_room unused;
    return lay_out(&unused, size, NULL) * (double)type_size(size.shape.type) +
           (size.is_thin ? wide_gram_bytes(size.shape) : 0);
}

axeb_status qr_room_init(qr_room *room, workspace *w, qr_size size) {
    void *values = NULL;
    *room = (qr_room){.queue = w->queue, .block = size.block};
    room->takes_fair =
        smaller(size.shape.rows, size.shape.cols) >= 4 * widest_gram(size.shape.type);
    int64_t entries = (int64_t)fmin(lay_out(room, size, NULL), 0x1p62);
    if (entries > 0)
        TRY(arena_take(&w->device, &values, entries, type_size(size.shape.type)));
    lay_out(room, size, values);
    return size.is_thin ? wide_gram_init(&room->wide_gram, w, size.shape) : AXEB_OK;
}

qr_plan qr_room_plan(const qr_room *room, view trailing) {
    const queue *q = room->queue;
    qr_plan plan = q->backend->dense->plan_qr(q, trailing.type, trailing.rows, trailing.cols);
    plan.panel_width = smaller(room->block ? room->block : plan.panel_width, room->widest);
    plan.gram_width = smaller(plan.gram_width, plan.panel_width);
    return plan;
}

axeb_status qr_check_input(qr_room *room, view a) {
    guard *g = room->guard;
    room->guard = NULL;
    return g ? guard_input(g, a, (view){.type = a.type}) : AXEB_OK;
}
