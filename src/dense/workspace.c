#include "workspace.h"

enum { LINE_BYTES = 128, PAGE_BYTES = 4096 };

void workspace_start(workspace *w, queue *q) {
    w->queue = q;
    arena_start(&w->device, q->memory);
    arena_start(&w->host, q->host);
}

workspace workspace_on(queue *q) {
    return (workspace){q, {.heap = q->memory}, {.heap = q->host}};
}

void workspace_free(workspace *w) {
    arena_clear(&w->device);
    arena_clear(&w->host);
}

/* Long columns start on a cache line, and a row's entries do not all fall in one cache set. */
static int64_t padded_stride(view a) {
    int64_t size = (int64_t)type_size(a.type);
    if (a.rows * size < PAGE_BYTES)
        return a.rows;
    int64_t bytes = divide_up(a.rows * size, LINE_BYTES) * LINE_BYTES;
    return (bytes % PAGE_BYTES ? bytes : bytes + LINE_BYTES) / size;
}

static axeb_status take(workspace *w, view like, int64_t stride, view *taken) {
    *taken = (view){like.type, like.rows, like.cols, stride, NULL};
    if (view_is_empty(like))
        return AXEB_OK;
    return arena_take(&w->device, &taken->values, stride * like.cols, type_size(like.type));
}

axeb_status workspace_take_packed(workspace *w, view like, view *taken) {
    return take(w, like, like.rows, taken);
}

axeb_status workspace_take_padded(workspace *w, view like, view *taken) {
    return take(w, like, padded_stride(like), taken);
}

double packed_bytes(view like) {
    return (double)like.rows * (double)like.cols * (double)type_size(like.type);
}

double padded_bytes(view like) {
    like.rows = padded_stride(like);
    return packed_bytes(like);
}
