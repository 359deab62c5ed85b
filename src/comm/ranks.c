/* The life of a comm. */
#include <stdlib.h>

#include "by_nccl.h"
#include "node.h"

enum { DEFAULT_MESSAGE_BYTES = 1 << 30 };

axeb_status ranks_count(MPI_Comm ranks, message *m, int *count) {
    int has_begun = false, has_ended = false, is_inter = false;
    (void)MPI_Initialized(&has_begun), (void)MPI_Finalized(&has_ended);
    if (!has_begun || has_ended)
        return FAIL(m, AXEB_BAD_ARGUMENT, "a grid needs MPI, but %s",
                    has_ended ? "MPI_Finalize() has been called" : "MPI_Init() was not called");
    if (ranks == MPI_COMM_NULL)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the communicator is MPI_COMM_NULL");
    TRY(mpi_check(m, MPI_Comm_test_inter(ranks, &is_inter)));
    if (is_inter)
        return FAIL(m, AXEB_BAD_ARGUMENT, "a grid cannot be made on an intercommunicator");
    return mpi_check(m, MPI_Comm_size(ranks, count));
}

/* MPI_Comm_dup() would also copy the caller's attributes. */
axeb_status ranks_copy(MPI_Comm ranks, message *m, MPI_Comm *copy) {
    TRY(mpi_check(m, MPI_Comm_split(ranks, 0, 0, copy)));
    return mpi_check(m, MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN));
}

/* A bad tag would go to the caller's error handler, which aborts unless it was changed. */
static axeb_status check_tag(message *m, int tag) {
    enum { ALWAYS_ALLOWED = 32767 };
    int *bound = NULL, is_known = false;
    TRY(mpi_check(m, MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &is_known)));
    int largest = is_known ? *bound : ALWAYS_ALLOWED;
    if (tag < 0 || tag > largest)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the tag is %d, but MPI's are 0 to %d", tag, largest);
    return AXEB_OK;
}

bool ranks_match(const comm *a, const comm *b) {
    int likeness = MPI_UNEQUAL;
    (void)MPI_Group_compare(((const network *)a)->origin, ((const network *)b)->origin, &likeness);
    return likeness == MPI_IDENT;
}

/* ---- Opening ---- */

static axeb_status equip(network *n) {
    comm *c = &n->base;
    size_t size = (size_t)grid_size(c->shape);
    n->exchange.flows = calloc(PARCELS_PER_PEER * size, sizeof(flow));
    n->sends_to = calloc(size, sizeof *n->sends_to);
    n->gpu_names = calloc(size, sizeof *n->gpu_names);
    if (!n->exchange.flows || !n->sends_to || !n->gpu_names)
        return FAIL(c->message, AXEB_OUT_OF_MEMORY, "out of host memory");
    for (int k = 0; k < RELAYS; k++)
        n->relays[k].batch.flows = n->relays[k].flows, n->relays[k].tag = RELAY_TAG + k;
    /* The launcher counts the whole job's ranks on this node, which one communicator cannot do. */
    n->launcher_named_node = ask_launcher(&c->node_rank, &c->node_size);
    TRY_MPI(n, MPI_Comm_rank(n->ranks, &c->rank));
    c->place = grid_place_of(c->shape, c->rank);
    return mpi_check(c->message, MPI_Comm_group(n->ranks, &n->origin));
}

axeb_status comm_open(MPI_Comm ranks, int tag, grid_shape shape, heap *host, comm **out) {
    TRY(check_tag(host->message, tag));
    network *n = malloc(sizeof *n);
    if (!n)
        return FAIL(host->message, AXEB_OUT_OF_MEMORY, "out of host memory");
    *n = (network){.base = {shape, .node_size = 1, .message = host->message, .host = host},
                   .origin = MPI_GROUP_NULL,
                   .ranks = ranks,
                   .row = MPI_COMM_NULL,
                   .parcel_tag = tag,
                   .message_bytes = DEFAULT_MESSAGE_BYTES};
    axeb_status status = equip(n);
    if (status == AXEB_OK)
        *out = &n->base;
    else
        comm_close(&n->base);
    return status;
}

/* ---- Connecting ---- */

/* Against the standard, Open MPI lets a pending receive for any tag take the messages of
 * MPI_Comm_create_group(). So that is used only if spare ranks rule out a collective call. */
static axeb_status create_communicator(network *n, MPI_Comm *out) {
    int count = 0;
    TRY_MPI(n, MPI_Comm_size(n->ranks, &count));
    if (count == grid_size(n->base.shape))
        return ranks_copy(n->ranks, n->base.message, out);
    MPI_Group members;
    int range[1][3] = {{0, grid_size(n->base.shape) - 1, 1}};
    TRY_MPI(n, MPI_Group_range_incl(n->origin, 1, range, &members));
    int code = MPI_Comm_create_group(n->ranks, members, n->parcel_tag, out);
    (void)MPI_Group_free(&members);
    TRY_MPI(n, code);
    return mpi_check(n->base.message, MPI_Comm_set_errhandler(*out, MPI_ERRORS_RETURN));
}

static axeb_status find_neighbours(network *n, MPI_Comm among, int *rank, int *size) {
    MPI_Comm node;
    TRY_MPI(n, MPI_Comm_split_type(among, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    (void)MPI_Comm_rank(node, rank), (void)MPI_Comm_size(node, size);
    return mpi_check(n->base.message, MPI_Comm_free(&node));
}

static axeb_status connect_ranks(network *n) {
    comm *c = &n->base;
    MPI_Comm own;
    TRY(create_communicator(n, &own));
    n->ranks = own, n->parcel_tag = PARCEL_TAG, n->is_connected = true;
    TRY_MPI(n, MPI_Comm_split(own, c->place.row, c->place.col, &n->row));

    int rank = 0, size = 0;
    TRY(find_neighbours(n, own, &rank, &size));
    if (!n->launcher_named_node)
        c->node_rank = rank, c->node_size = size;
    if (size < grid_size(c->shape))
        TRY(find_neighbours(n, n->row, &rank, &size));
    n->row_shares_node = size >= c->shape.cols;
    return AXEB_OK;
}

axeb_status comm_connect(comm *c) {
    network *n = network_of(c);
    double start = clock_seconds();
    if (!n->is_connected)
        TRY(connect_ranks(n));
    n->agreed = AXEB_OK, n->is_in_call = true;
    return network_leave(n, start, AXEB_OK);
}

/* ---- Closing ---- */

static void disconnect(network *n) {
    nccl_stop(n);
    if (n->row != MPI_COMM_NULL)
        (void)MPI_Comm_free(&n->row);
    if (n->is_connected)
        (void)MPI_Comm_free(&n->ranks);
    if (n->origin != MPI_GROUP_NULL)
        (void)MPI_Group_free(&n->origin);
}

void comm_close(comm *c) {
    if (!c)
        return;
    network *n = network_of(c);
    int mpi_has_ended = false;
    (void)MPI_Finalized(&mpi_has_ended);
    if (mpi_has_ended)
        nccl_abort(n); /* the other ranks may be gone */
    else
        disconnect(n);
    segment_release(&n->spare_segment);
    free(n->exchange.flows), free(n->sends_to), free(n->gpu_names);
    free(n);
}
