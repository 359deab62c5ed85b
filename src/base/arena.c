#include "arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* A huge page takes less time to fault in than half of it does in small ones. */
static void *host_allocate(void *user, size_t bytes) {
    (void)user;
    void *block = NULL;
    if (bytes < HUGE_PAGE)
        return posix_memalign(&block, CACHE_LINE, bytes) == 0 ? block : NULL;
    size_t rounded = (bytes + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE;
    if (posix_memalign(&block, HUGE_PAGE, rounded > bytes ? rounded : bytes) != 0)
        return NULL;
    (void)madvise(block, rounded, MADV_HUGEPAGE);
    return block;
}

static void host_release(void *user, void *block, size_t bytes) {
    (void)user, (void)bytes;
    free(block);
}

axeb_allocator host_allocator(void) {
    return (axeb_allocator){.allocate = host_allocate, .release = host_release};
}

axeb_status arena_take(arena *a, void *slot, int64_t count, size_t size) {
    heap *h = a->heap;
    if (a->count == ARENA_BLOCKS)
        return FAIL(h->message, AXEB_OUT_OF_MEMORY, "an arena has no room for another block");

    int64_t bytes = 0;
    void *address = NULL;
    if (count >= 0 && !__builtin_mul_overflow(count ? count : 1, size, &bytes))
        address = h->allocator.allocate(h->allocator.user, (size_t)bytes);
    if (!address)
        return FAIL(h->message, AXEB_OUT_OF_MEMORY,
                    "out of %s memory: %.4g MB more were needed, with %.4g MB in use", h->name,
                    1e-6 * (double)count * (double)size, 1e-6 * (double)h->bytes);

    a->blocks[a->count].address = address;
    a->blocks[a->count++].bytes = (size_t)bytes;
    h->bytes += bytes;
    if (h->bytes > h->peak_bytes)
        h->peak_bytes = h->bytes;
    memcpy(slot, &address, sizeof address);
    return AXEB_OK;
}

static int find_block(const arena *a, const void *address) {
    int k = a->count - 1;
    while (k >= 0 && a->blocks[k].address != address)
        k--;
    return k;
}

axeb_status arena_resize(arena *a, void *slot, int64_t count, size_t size) {
    void *old = NULL;
    memcpy(&old, slot, sizeof old);
    TRY(arena_take(a, slot, count, size));
    int k = find_block(a, old);
    if (k >= 0) {
        size_t had = a->blocks[k].bytes, has = a->blocks[a->count - 1].bytes;
        memcpy(a->blocks[a->count - 1].address, a->blocks[k].address, had < has ? had : has);
        arena_drop(a, old);
    }
    return AXEB_OK;
}

static void release(heap *h, void *address, size_t bytes) {
    h->bytes -= (int64_t)bytes;
    h->allocator.release(h->allocator.user, address, bytes);
}

void arena_drop(arena *a, const void *address) {
    int k = find_block(a, address);
    if (k < 0)
        return;
    release(a->heap, a->blocks[k].address, a->blocks[k].bytes);
    a->blocks[k] = a->blocks[--a->count];
}

void arena_clear(arena *a) {
    arena owned;
    const int count = a->count;
    owned.heap = a->heap, a->count = 0;
    memcpy(owned.blocks, a->blocks, (size_t)count * sizeof *a->blocks);
    for (int k = count - 1; k >= 0; k--)
        release(owned.heap, owned.blocks[k].address, owned.blocks[k].bytes);
}

axeb_status arena_new_owner(heap *host, void *slot, size_t size) {
    arena owner = {.heap = host};
    TRY(arena_take(&owner, slot, 1, size));
    memset(owner.blocks[0].address, 0, size);
    memcpy(owner.blocks[0].address, &owner, sizeof owner);
    return AXEB_OK;
}
