/* The state behind a comm, and the steps that the files of this folder share. */
#ifndef AXEB_NETWORK_H
#define AXEB_NETWORK_H

#include "clock.h"
#include "ranks.h"
#include "relay.h"
#include "segment.h"

enum { PARCELS_PER_PEER = 4 };

/* Tags on the grid's own communicator. Each relay has one. */
enum { ALARM_TAG, PARCEL_TAG, RELAY_TAG };

typedef enum alarm_state {
    QUIET,
    SOUNDING, /* raised here, or heard */
    OBEYED    /* this rank has failed only because of it */
} alarm_state;

/* What the ranks have learnt of their GPUs. It holds while each keeps its device. */
typedef struct gpu_facts {
    char device[sizeof((queue *)0)->name];
    bool suit_nccl, mpi_reads_them;
} gpu_facts;

typedef struct network {
    comm base;

    MPI_Group origin; /* of the caller's communicator */
    MPI_Comm ranks;   /* the caller's, and from comm_connect() on the grid's own */
    MPI_Comm row;
    int parcel_tag;
    bool is_connected, launcher_named_node, row_shares_node;
    int64_t message_bytes;

    batch exchange;
    meanwhile pending; /* until the exchange at hand has begun it */
    queue *pending_lane;
    relay relays[RELAYS];
    /* MPI messages begun on the grid's own communicator, so that strays can be counted. */
    int64_t *sends_to, receives;

    bool is_in_call; /* only then is an alarm this rank's concern */
    alarm_state alarm;
    axeb_status agreed; /* the failure that has ended this call */
    message agreed_message;

    gpu_facts gpus;
    device_id *gpu_names; /* room for each rank's */
    struct nccl *nccl;
    segment spare_segment;
} network;

static inline network *network_of(comm *c) {
    return (network *)c;
}

static inline int rank_in_row(const network *n, int col) {
    return grid_rank(n->base.shape, n->base.place.row, col);
}

static inline void count_traffic(traffic *t, int64_t bytes) {
    t->messages += bytes > 0;
    t->bytes += bytes;
}

/* Turns what an MPI call returned into a status. */
axeb_status mpi_check(message *m, int code);

#define TRY_MPI(n, call) TRY(mpi_check((n)->base.message, (call)))

/* Parcels in memory that MPI can reach. */
axeb_status network_exchange(network *n, parcels out, parcels in);

/* Begins any pending work. A transport calls it once its messages are under way. */
axeb_status network_do_pending(network *n);

/* Waits for a GPU's queue, so that MPI may use its memory. Fails unless MPI is CUDA-aware. */
axeb_status network_show_to_mpi(network *n, queue *q);

/* ---- Waits ---- */

typedef axeb_status wait_condition(void *argument, bool *holds);

/* Keeps every flow moving until the condition holds. Fails if the alarm comes first. */
axeb_status network_wait(network *n, wait_condition *condition, void *argument);
axeb_status network_wait_for_batch(network *n, batch *b);
/* One pause in a wait. */
void network_pause(network *n, int64_t turn);

void alarm_raise(network *n);
void alarm_listen(network *n);
/* Fails if an alarm has been heard. */
axeb_status alarm_check(network *n);

/* ---- Agreement ---- */

enum { MOST_RIDERS = 44 };

/* comm_agree(), which also takes the minimum of up to MOST_RIDERS values. Every collective step
 * begins with it, so a rank that has failed meets the others wherever they are. Once it succeeds
 * all ranks are at the same step, and blocking collectives are safe. */
axeb_status network_agree(network *n, axeb_status status, int64_t *riders, int count);

/* Ends a call of comm.h that began at `start`. A machine fault is agreed on at once, while the
 * buffers of unfinished messages still exist. */
axeb_status network_leave(network *n, double start, axeb_status status);

#endif
