/* QR on one device, in LAPACK's format, and the uses of its reflectors. */
#ifndef AXEB_QR_H
#define AXEB_QR_H

#include "guard.h"
#include "reflectors.h"
#include "stopwatch.h"
#include "wide_gram.h"

/* The most that the calls below will be given. */
typedef struct qr_size {
    view shape;    /* of the matrix that is factored, or holds the reflectors */
    int64_t lines; /* the columns of qr_apply()'s C, or on the right its rows */
    int64_t block; /* the width of panels, or 0 to let the back end choose */
    bool is_thin;  /* qr_thin() will get that very shape, and may have room for a faster route */
} qr_size;

typedef struct qr_room {
    queue *queue;
    bool in_order;   /* there is no look-ahead, so the queue may be changed to one of its lanes */
    bool takes_fair; /* the matrix is so wide that gram.h's FAIR is good enough */
    int64_t block, widest;
    view t[2], r[2];         /* of a panel, and of the next */
    view spare, gram, taken; /* of a strip */
    struct products products;
    void *tau;
    struct wide_gram wide_gram;
    /* If set, the next factorization has it refuse a matrix that is not finite, before anything is
     * written. That is free where the first Gram matrix shows every entry. */
    struct guard *guard;
    stopwatch *profile;  /* may be NULL */
    struct watch *watch; /* likewise */
} qr_room;

/* Takes room, and tells how much that is. */
axeb_status qr_room_init(qr_room *room, workspace *w, qr_size size);
double qr_room_bytes(qr_size size);

/* The back end's plan, within what the room holds. */
qr_plan qr_room_plan(const qr_room *room, view trailing);

/* Asks room->guard, if there is one, and then forgets it. */
axeb_status qr_check_input(qr_room *room, view a);

/* These allocate nothing. The first three wait for the verdicts of their Gram passes. */

/* geqrf */
axeb_status qr_factor(qr_room *room, view a, void *tau);

/* The first min(rows, cols) columns of `a` become Q, and r, which has so many rows, becomes R. */
axeb_status qr_thin(qr_room *room, view a, view r);
/* The same, but `a` is yet to be divided by an upper triangle in the room, unless that is empty. */
axeb_status qr_thin_undivided(qr_room *room, view a, view r, view *divisor);

/* orgqr */
axeb_status qr_form_q(const qr_room *room, view a, int64_t count, const void *tau);

/* ormqr, with all the reflectors in `qr` */
axeb_status qr_apply(const qr_room *room, axeb_side side, axeb_op op, view qr, const void *tau,
                     view c);

#endif
