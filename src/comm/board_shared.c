/* One board for a whole grid row, in shared memory: a notice is read where it was written. */
#include <stdatomic.h>

#include "board_kinds.h"

/* A smaller segment is kept for the next board, because fresh pages are dear. */
enum { LARGEST_KEPT = 512 << 20 };

/* How far one rank has come. These follow the slots, each on a cache line of its own. */
typedef struct progress {
    _Alignas(64) _Atomic int64_t written; /* its notices before this one are there */
    _Atomic int64_t released;             /* it needs none before this one */
} progress;

static progress *progress_of(const board *b, int col) {
    return (progress *)(b->slots + SHARED_SLOTS * b->slot_bytes) + col;
}

static progress *own_progress(const board *b) {
    return progress_of(b, b->network->base.place.col);
}

static int64_t bytes_needed(const board *b) {
    return SHARED_SLOTS * b->slot_bytes + b->network->base.shape.cols * (int64_t)sizeof(progress);
}

/* The memory exists once, so each rank of the row accounts for an equal part. */
static int64_t own_part(const board *b) {
    return divide_up(SHARED_SLOTS * b->slot_bytes, b->network->base.shape.cols);
}

typedef struct goal {
    _Atomic int64_t *counter;
    int64_t least;
} goal;

static axeb_status is_reached(void *argument, bool *holds) {
    const goal *g = argument;
    *holds = atomic_load_explicit(g->counter, memory_order_acquire) >= g->least;
    return AXEB_OK;
}

static axeb_status wait_for_readers(board *b, int64_t k) {
    for (int col = 0; col < b->network->base.shape.cols; col++)
        TRY(network_wait(b->network, is_reached,
                         &(goal){&progress_of(b, col)->released, k - SHARED_SLOTS + 1}));
    return AXEB_OK;
}

static axeb_status publish(board *b, int64_t k) {
    if (posting_of(b, k)->author == b->network->base.place.col)
        atomic_store(&own_progress(b)->written, k + 1);
    return AXEB_OK;
}

static axeb_status wait_for_author(board *b, int64_t k, queue *lane) {
    (void)lane;
    const posting *p = posting_of(b, k);
    atomic_store(&own_progress(b)->released, k);
    if (p->bytes == 0)
        return AXEB_OK;
    return network_wait(b->network, is_reached,
                        &(goal){&progress_of(b, p->author)->written, k + 1});
}

static axeb_status release_all(board *b) {
    atomic_store(&own_progress(b)->released, b->posted);
    return AXEB_OK;
}

static const board_kind shared_board = {SHARED_SLOTS, wait_for_readers, publish, wait_for_author,
                                        release_all};

/* The ranks of a row open and close the same boards, so they all keep the same spare. */
static axeb_status take_segment(board *b) {
    network *n = b->network;
    b->segment = n->spare_segment, n->spare_segment = (segment){0};
    if (b->segment.bytes >= bytes_needed(b))
        return AXEB_OK;
    segment_release(&b->segment);
    return segment_create(n->row, bytes_needed(b), n->base.message, &b->segment);
}

axeb_status shared_board_open(board *b) {
    axeb_status status = take_segment(b);
    b->slots = b->segment.start;
    int64_t all_have_one = b->slots != NULL;
    if (b->slots) {
        atomic_store(&own_progress(b)->written, 0);
        atomic_store(&own_progress(b)->released, 0);
    }
    status = network_agree(b->network, status, &all_have_one, 1);
    if (status != AXEB_OK || !all_have_one) {
        segment_release(&b->segment);
        return status;
    }
    heap *host = b->network->base.host;
    host->bytes += own_part(b);
    host->peak_bytes = larger(host->peak_bytes, host->bytes);
    b->kind = &shared_board;
    return AXEB_OK;
}

void shared_board_close(board *b) {
    if (b->kind != &shared_board)
        return;
    network *n = b->network;
    n->base.host->bytes -= own_part(b);
    if (b->segment.bytes > LARGEST_KEPT || b->segment.bytes < n->spare_segment.bytes) {
        segment_release(&b->segment);
        return;
    }
    segment_release(&n->spare_segment);
    n->spare_segment = b->segment;
}

void boards_release_spare(comm *c) {
    segment_release(&network_of(c)->spare_segment);
}
