#include "board_kinds.h"

static int64_t slot_bytes_for(int64_t bytes) {
    return divide_up(larger(bytes, 1), SLOT_ALIGNMENT) * SLOT_ALIGNMENT;
}

_Static_assert(SHARED_SLOTS <= 2 * RELAYS, "a rank's part of a shared board is no larger");

double board_bytes(int64_t bytes, bool on_gpu) {
    double slot = (double)bytes + SLOT_ALIGNMENT;
    return on_gpu ? GPU_SLOTS * slot : RELAYS * slot + sizeof(board);
}

double shared_board_bytes(int64_t bytes, int cols) {
    return SHARED_SLOTS * ((double)bytes + SLOT_ALIGNMENT) / cols + sizeof(board);
}

static axeb_status take_own_slots(board *b, queue *q) {
    bool is_alone = b->network->base.shape.cols == 1;
    b->kind = is_on_gpu(q) ? &gpu_board : is_alone ? &lone_board : &relayed_board;
    TRY(arena_take(&b->memory, &b->slots, b->kind->slots, (size_t)b->slot_bytes));
    if (!is_on_gpu(q))
        return AXEB_OK;
    /* A notice travels with the gaps between its columns, which CUDA's initcheck would report. */
    TRY(q->backend->zero(q, b->slots, (size_t)(b->kind->slots * b->slot_bytes)));
    return q->backend->wait(q);
}

static axeb_status create(network *n, queue *q, int64_t bytes, board **out) {
    TRY(NEW_OWNER(n->base.host, *out));
    board *b = *out;
    b->network = n, b->memory.heap = q->memory, b->slot_bytes = slot_bytes_for(bytes);
    return AXEB_OK;
}

static axeb_status furnish(network *n, queue *q, int64_t bytes, board **out) {
    axeb_status status = create(n, q, bytes, out);
    if (!is_on_gpu(q) && n->base.transport == BY_SHARED_MEMORY) {
        TRY(network_agree(n, status, NULL, 0));
        TRY(status);
        TRY(shared_board_open(*out));
        if ((*out)->kind)
            return AXEB_OK;
        n->base.transport = BY_MPI;
    }
    return network_agree(n, status == AXEB_OK ? take_own_slots(*out, q) : status, NULL, 0);
}

axeb_status board_open(comm *c, queue *q, int64_t bytes, board **out) {
    network *n = network_of(c);
    double start = clock_seconds();
    board *b = NULL;
    axeb_status status = network_leave(n, start, furnish(n, q, bytes, &b));
    if (status != AXEB_OK)
        board_close(b);
    *out = status == AXEB_OK ? b : NULL;
    return status;
}

void board_close(board *b) {
    if (!b)
        return;
    shared_board_close(b);
    arena_clear(&b->memory);
    arena_clear(&b->self);
}

/* Once a failure has been agreed on, the other ranks have left the board. */
static axeb_status still_stands(const board *b) {
    return b->network->agreed == AXEB_OK ? AXEB_OK : network_agree(b->network, AXEB_OK, NULL, 0);
}

axeb_status board_claim(board *b, void **room) {
    double start = clock_seconds();
    TRY(still_stands(b));
    *room = address_of_notice(b, b->posted);
    return b->kind->claim ? network_leave(b->network, start, b->kind->claim(b, b->posted))
                          : AXEB_OK;
}

axeb_status board_post(board *b, queue *lane, int author, int64_t bytes) {
    comm *c = &b->network->base;
    double start = clock_seconds();
    TRY(still_stands(b));
    int64_t k = b->posted++;
    b->postings[slot_of_notice(b, k)] = (posting){lane, author, bytes};
    if (c->shape.cols == 1 || bytes == 0)
        return AXEB_OK;
    count_traffic(author == c->place.col ? &c->sent : &c->received, bytes);
    return network_leave(b->network, start, b->kind->post(b, k));
}

axeb_status board_read(board *b, queue *lane, void **notice) {
    double start = clock_seconds();
    TRY(still_stands(b));
    int64_t k = b->read++;
    *notice = address_of_notice(b, k);
    return b->kind->read ? network_leave(b->network, start, b->kind->read(b, k, lane)) : AXEB_OK;
}

bool board_needs_nudging(const board *b) {
    return b->kind == &relayed_board;
}

axeb_status board_nudge(board *b) {
    double start = clock_seconds();
    TRY(still_stands(b));
    return network_leave(b->network, start, relays_serve(b->network));
}

axeb_status board_finish(board *b) {
    double start = clock_seconds();
    TRY(still_stands(b));
    return b->kind->finish ? network_leave(b->network, start, b->kind->finish(b)) : AXEB_OK;
}
