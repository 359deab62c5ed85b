/* The interface through which algorithms reach the other ranks of a grid.
 *
 * The host drives all communication: a call returns when its part is done, while work that was
 * queued on other lanes goes on. "Collective" means over the whole grid. */
#ifndef AXEB_COMM_H
#define AXEB_COMM_H

#include "cyclic.h"
#include "dense_backend.h"
#include "options.h"

/* How data in a queue's memory travels. Host data takes plain MPI whatever this says. */
typedef enum transport {
    BY_NOTHING, /* none has been chosen */
    BY_MPI,
    BY_SHARED_MEMORY, /* plain MPI, but each grid row keeps one board for all its ranks */
    BY_NCCL,
    BY_CUDA_AWARE_MPI,
    BY_PINNED_RING
} transport;

/* The pinned ring's memory. Fragment k is guarded by the GPU's mark k. */
typedef struct fragments {
    char *first;
    int64_t count, bytes;
} fragments;

typedef struct traffic {
    int64_t messages, bytes;
} traffic;

/* An implementation's own state follows this in memory. */
typedef struct comm {
    grid_shape shape;
    int rank;
    grid_place place;
    int node_rank, node_size; /* among all the job's ranks on this machine, as far as is known */
    struct message *message;
    heap *host;
    enum transport transport;
    fragments ring;         /* the caller sets it before anything goes BY_PINNED_RING */
    traffic sent, received; /* parcels and notices, however they are cut on their way */
    int64_t reductions;     /* by comm_add_up() */
    double seconds;         /* spent in the calls below */
} comm;

/* ---- Beginning and ending a collective call ---- */

/* Collective. It begins each call, and costs nothing unless the grid is new. */
axeb_status comm_connect(comm *c);

/* Collective. Every rank gets the status and message of the lowest that brought a machine fault, or
 * else another failure. The message names that rank, unless all brought the same. A machine fault
 * ends every wait on every rank, which then returns the agreed failure.
 *
 * That failure ends the call: no message uses the callers' buffers any more, and until
 * comm_connect() every collective call returns it at once. Only a status below AXEB_BAD_ARGUMENT
 * that all ranks brought lets the call go on. */
axeb_status comm_agree(comm *c, axeb_status status);

/* The same, as the last step of a call. Until the next, comm_exchange() heeds no rank's failure. */
axeb_status comm_conclude(comm *c, axeb_status status);

/* Goes on with a call, after a callback that may have made whole calls of its own. It returns the
 * failure if one of those has ended in one, since the other ranks may then be gone. */
axeb_status comm_resume(comm *c);

/* Collective, with an outcome that is agreed. Sets c->transport for q, which is on a GPU for all
 * ranks or for none, by the options "transport" and "message-bytes". */
axeb_status comm_choose_transport(comm *c, queue *q, const options *o);

/* ---- Host numbers. These are collective, and give every rank the same bits. ---- */

axeb_status comm_minimum(comm *c, int64_t *values, int64_t count);
axeb_status comm_sum(comm *c, axeb_type type, void *values, int64_t count);

/* For the sums of an iteration: it is one round of messages for each doubling of ranks. */
enum { MOST_ADDED_UP = 2048 }; /* the complex dot products of the longest restart */
axeb_status comm_add_up(comm *c, double *values, int count);

/* Both have a number for each rank: rank k gets out[k], and in[k] comes from it. */
axeb_status comm_trade(comm *c, const int64_t *out, int64_t *in);

/* ---- Parcels ---- */

typedef struct parcel {
    int peer; /* another rank of the grid */
    void *address;
    int64_t bytes; /* the same on both sides; an empty parcel is no message */
} parcel;

typedef struct parcels {
    const parcel *list;
    int count;
} parcels;

/* Sends and receives, all at once, in the memory of q, which may be a lane. Parcels between two
 * ranks, at most two each way, match in order. On a GPU their lengths are multiples of 4. It
 * follows what is on q, and what is queued there next follows it. Only the peers take part, and on
 * a CPU's queue it needs neither of the collective calls above. */
axeb_status comm_exchange(comm *c, queue *q, parcels out, parcels in);

/* The same on a queue that is no lane, with work that does not touch the parcels. That follows what
 * is on q, and what is queued there next follows it. */
axeb_status comm_exchange_beside(comm *c, queue *q, parcels out, parcels in, meanwhile work);

/* ---- The board: broadcasts along a grid row, which overlap a CPU's work too ----
 *
 * For each notice in turn, its author claims room and fills it, every rank of the row posts it, and
 * every rank reads it. The next may be claimed and posted while this one is in use. A board is
 * finished before another is used. */

typedef struct board board;

/* Collective, with an outcome that is agreed. `bytes` is the largest notice in this row. Addresses
 * are aligned as those from q's heap are. */
axeb_status board_open(comm *c, queue *q, int64_t bytes, board **out);
/* The most that it takes of the memory of a GPU or a CPU; and a rank's part if a row shares it. */
double board_bytes(int64_t bytes, bool on_gpu);
double shared_board_bytes(int64_t bytes, int cols);

axeb_status board_claim(board *b, void **room);
/* The notice follows what is on `lane`. `author` is a grid column. A notice may be empty. */
axeb_status board_post(board *b, queue *lane, int author, int64_t bytes);
/* Ends the use of the notice before. What is queued on `lane` next may read this one. The caller
 * sees to it that a lane has followed all work on a notice before it fills or posts the second
 * after it. */
axeb_status board_read(board *b, queue *lane, void **notice);

/* Whether a posted notice moves only during calls, and a call that does nothing else. */
bool board_needs_nudging(const board *b);
axeb_status board_nudge(board *b);

/* Ends the use of the last notice, and waits until this rank's have left. */
axeb_status board_finish(board *b);
/* Comes after comm_conclude(); or on all ranks, after board_finish() and a wait for the queue.
 * Accepts NULL. */
void board_close(board *b);
/* On all ranks. Frees the shared memory that a closed board has left for the next. */
void boards_release_spare(comm *c);

#endif
