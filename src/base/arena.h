/* Memory: a heap hands it out and keeps count, and an arena owns blocks that are freed together. */
#ifndef AXEB_ARENA_H
#define AXEB_ARENA_H

#include "watch.h"

/* The memory of one space. */
typedef struct heap {
    axeb_allocator allocator;
    const char *name; /* "host", "GPU" or "pinned" */
    struct message *message;
    int64_t bytes, peak_bytes;
    struct watch *watch; /* the host's heap has one while the caller has a watcher */
} heap;

/* Aligned to a cache line, and backed by huge pages where the system offers them. */
axeb_allocator host_allocator(void);

enum { ARENA_BLOCKS = 48 };

/* Starts as {.heap = h}. May be moved by assignment. */
typedef struct arena {
    struct heap *heap;
    int count;
    struct {
        void *address;
        size_t bytes;
    } blocks[ARENA_BLOCKS];
} arena;

/* Starts it in place, which takes less time than that initializer. */
static inline void arena_start(arena *a, heap *h) {
    a->heap = h, a->count = 0;
}

/* Stores the address of `count` uninitialised elements of `size` bytes in the pointer at `slot`. */
axeb_status arena_take(arena *a, void *slot, int64_t count, size_t size);

#define TAKE(a, pointer, count) arena_take((a), &(pointer), (count), sizeof *(pointer))

/* Host memory only: moves the block at *slot, which may be NULL, to one of a new size. */
axeb_status arena_resize(arena *a, void *slot, int64_t count, size_t size);

/* Frees one block early. Accepts NULL. */
void arena_drop(arena *a, const void *address);

/* Frees every block, and leaves the arena ready for use. It may live in one of them. */
void arena_clear(arena *a);

/* Makes a zeroed host object of `size` bytes that starts with an arena, which owns the object:
 * arena_clear() on that member destroys it. */
axeb_status arena_new_owner(heap *host, void *slot, size_t size);

#define NEW_OWNER(host, pointer) arena_new_owner((host), &(pointer), sizeof *(pointer))

#endif
