/* Reductions of host numbers. */
#include "network.h"

/* An all-reduce may add in another order on each rank, so one rank adds and tells the others. */
static axeb_status reduce(network *n, void *values, int64_t count, MPI_Datatype type, MPI_Op op) {
    int size = 0;
    TRY(network_agree(n, AXEB_OK, NULL, 0));
    TRY_MPI(n, MPI_Type_size(type, &size));
    int64_t most = n->message_bytes / size;
    for (int64_t done = 0; done < count; done += most) {
        void *piece = (char *)values + done * size;
        int length = (int)smaller(most, count - done);
        TRY_MPI(n, n->base.rank == 0
                       ? MPI_Reduce(MPI_IN_PLACE, piece, length, type, op, 0, n->ranks)
                       : MPI_Reduce(piece, NULL, length, type, op, 0, n->ranks));
        TRY_MPI(n, MPI_Bcast(piece, length, type, 0, n->ranks));
    }
    return AXEB_OK;
}

axeb_status comm_minimum(comm *c, int64_t *values, int64_t count) {
    network *n = network_of(c);
    double start = clock_seconds();
    return network_leave(n, start,
                         count <= MOST_RIDERS ? network_agree(n, AXEB_OK, values, (int)count)
                                              : reduce(n, values, count, MPI_INT64_T, MPI_MIN));
}

axeb_status comm_sum(comm *c, axeb_type type, void *values, int64_t count) {
    network *n = network_of(c);
    double start = clock_seconds();
    int64_t reals = type_is_complex(type) ? 2 * count : count;
    MPI_Datatype real = type_is_single(type) ? MPI_FLOAT : MPI_DOUBLE;
    return network_leave(n, start, reduce(n, values, reals, real, MPI_SUM));
}

static axeb_status trade(network *n, const int64_t *out, int64_t *in) {
    TRY(network_agree(n, AXEB_OK, NULL, 0));
    return mpi_check(n->base.message,
                     MPI_Alltoall(out, 1, MPI_INT64_T, in, 1, MPI_INT64_T, n->ranks));
}

axeb_status comm_trade(comm *c, const int64_t *out, int64_t *in) {
    double start = clock_seconds();
    return network_leave(network_of(c), start, trade(network_of(c), out, in));
}

/* ---- Sums within an iteration ---- */

enum { GIVES = 1, TAKES = 2, ADDS = 4 };

typedef struct summands {
    double *own;
    int count;
    double *theirs; /* after a failure they may still arrive, until it is agreed */
} summands;

static axeb_status deal(network *n, int peer, int how, summands *s) {
    int64_t bytes = s->count * (int64_t)sizeof *s->own;
    parcel out = {peer, s->own, how & GIVES ? bytes : 0},
           in = {peer, s->theirs, how & (TAKES | ADDS) ? bytes : 0};
    TRY(network_exchange(n, (parcels){&out, 1}, (parcels){&in, 1}));
    for (int k = 0; k < s->count && in.bytes > 0; k++)
        s->own[k] = how & ADDS ? s->own[k] + s->theirs[k] : s->theirs[k];
    return AXEB_OK;
}

/* Pairs of ranks add each other's numbers, and so get the same bits. Ranks beyond the greatest
 * power of two leave theirs with a deputy. Plain messages, unlike a collective, heed the alarm. */
static axeb_status butterfly(network *n, summands *s) {
    if (n->agreed != AXEB_OK)
        return network_agree(n, AXEB_OK, NULL, 0);
    int size = grid_size(n->base.shape), rank = n->base.rank, wings = 1;
    while (wings <= size / 2)
        wings *= 2;
    if (rank >= wings) {
        TRY(deal(n, rank - wings, GIVES, s));
        return deal(n, rank - wings, TAKES, s);
    }
    bool is_deputy = rank + wings < size;
    if (is_deputy)
        TRY(deal(n, rank + wings, ADDS, s));
    for (int distance = 1; distance < wings; distance *= 2)
        TRY(deal(n, rank ^ distance, GIVES | ADDS, s));
    return is_deputy ? deal(n, rank + wings, GIVES, s) : AXEB_OK;
}

axeb_status comm_add_up(comm *c, double *values, int count) {
    double start = clock_seconds();
    double theirs[MOST_ADDED_UP];
    summands s = {values, count, theirs};
    c->reductions++;
    return network_leave(network_of(c), start, butterfly(network_of(c), &s));
}
