/* A call of one of the CPU's sparse kernels, kept for later. */
#ifndef AXEB_TEST_CHORES_H
#define AXEB_TEST_CHORES_H

#include "device.h"

/* The arguments that a chore does not take stay zero. */
typedef struct chore {
    axeb_status (*run)(queue *cpu, const struct chore *c);
    csr a;
    const void *x, *b;
    void *y;
    scalar alpha, beta;
    axeb_type type, x_type;
    int64_t length, number;
    step step;
    combination combination;
    basis basis;
    merge merge;
    excerpt excerpt;
    void *handle;
    device *device;
} chore;

/* When its turn comes, each of its arrays must start in the device's memory. */
axeb_status queue_chore(queue *q, chore c);
/* For an entry with a host result: checks the chore's arrays and waits for earlier work, so that
 * the CPU's kernel may run at once. */
axeb_status await_turn(queue *q, chore c);

/* The entries for vectors and matrices, and those that keep an order of their own. */
void add_sparse_entries(backend *b);
void add_ordered_entries(backend *b);

#endif
