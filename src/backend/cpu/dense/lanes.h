/* The steps of a factorization, as jobs that threads share. */
#ifndef AXEB_CPU_LANES_H
#define AXEB_CPU_LANES_H

#include "leaves.h"
#include "team.h"

typedef struct dense_job {
    kernel *run;
    int64_t items, grain; /* a lane cuts the items at multiples of the grain */
    int64_t work;
    const leaves *leaf;
    view l, b;
    union {
        struct { /* LU */
            span strip;
            struct swaps swaps;
            bool backward;
        };
        struct { /* b from products and copies */
            multiplicand x, y;
            assignment how;
            origins parts;
        };
        struct { /* reflectors */
            view r;
            void *tau;
            axeb_op op;
            bool ends;
        };
    };
} dense_job;

/* A lane keeps the job for later. Any other queue runs it now. */
void submit(queue *q, dense_job job);

/* Likewise, for work that is not shared. */
static inline void submit_whole(queue *q, dense_job job) {
    job.items = job.grain = 1;
    submit(q, job);
}

/* Whether no other lane holds work that this queue's could run beside. */
bool is_alone(const queue *q);

/* Runs all that a lane and its fellows hold, and returns the queue whose threads they use. Any
 * other queue is its own. */
queue *drained(queue *q);

#endif
