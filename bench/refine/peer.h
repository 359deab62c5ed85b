/* What a peer implements to take part in the refinement suite: its ways to solve A x = b. */
#ifndef BENCH_REFINE_PEER_H
#define BENCH_REFINE_PEER_H

#include "lu/contender.h"

enum { MOST_WAYS = 5 };

/* Only solve() is timed. It may overwrite A, and return before its work has run. */
typedef struct gesv_peer {
    /* Prepares one solve of a task that holds A and b. close() follows even a failure. */
    outcome (*open)(const lu_task *task, int way);
    outcome (*solve)(const lu_task *task, int way, double *iterations);
    void (*close)(void);

    int way_count, plain_count; /* The first ways are plain LU, and the others refine. */
    const char *way_names[MOST_WAYS];
    int64_t most_refined_entries; /* of A */
} gesv_peer;

#endif
