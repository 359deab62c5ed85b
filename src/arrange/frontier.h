/* The columns that a search for shortest paths has reached, nearest first: a binary heap. */
#ifndef AXEB_FRONTIER_H
#define AXEB_FRONTIER_H

#include <stdint.h>

typedef struct reached {
    int64_t distance;
    int32_t column;
} reached;

typedef struct frontier {
    reached *heap;
    int32_t *place; /* of each column that is in the heap */
    int32_t count;
} frontier;

static inline void frontier_put(frontier *f, int32_t place, reached r) {
    f->heap[place] = r;
    f->place[r.column] = place;
}

/* Puts `r` at that place or above it. */
static inline void frontier_raise(frontier *f, int32_t place, reached r) {
    for (; place > 0 && f->heap[(place - 1) / 2].distance > r.distance; place = (place - 1) / 2)
        frontier_put(f, place, f->heap[(place - 1) / 2]);
    frontier_put(f, place, r);
}

static inline reached frontier_pop(frontier *f) {
    reached nearest = f->heap[0], last = f->heap[--f->count];
    int32_t place = 0;
    while (place < f->count / 2) {
        int32_t child = 2 * place + 1;
        child += child + 1 < f->count && f->heap[child + 1].distance < f->heap[child].distance;
        if (f->heap[child].distance >= last.distance)
            break;
        frontier_put(f, place, f->heap[child]);
        place = child;
    }
    frontier_put(f, place, last);
    return nearest;
}

#endif
