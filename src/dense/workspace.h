/* The memory that one dense call borrows, and gives back when it ends. */
#ifndef AXEB_WORKSPACE_H
#define AXEB_WORKSPACE_H

#include "dense_backend.h"

typedef struct workspace {
    queue *queue;
    arena device, host;
} workspace;

workspace workspace_on(queue *q);
void workspace_start(workspace *w, queue *q); /* the same in place, and sooner */
void workspace_free(workspace *w);

/* Room on the device for a view of that type and shape: without gaps, or with a stride that suits
 * matrix products. */
axeb_status workspace_take_packed(workspace *w, view like, view *taken);
axeb_status workspace_take_padded(workspace *w, view like, view *taken);

/* What they take. Sums of these may be beyond any integer. */
double packed_bytes(view like);
double padded_bytes(view like);

#endif
