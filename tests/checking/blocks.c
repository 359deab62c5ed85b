#include "blocks.h"

#include <stdlib.h>
#include <string.h>

typedef struct block {
    struct block *older;
    memory_kind kind;
    size_t bytes;
    char *start;
} block;

static _Thread_local block *newest;

void *block_allocate(memory_kind kind, size_t bytes) {
    block *b = malloc(sizeof *b);
    char *start = malloc(bytes > 0 ? bytes : 1);
    if (!b || !start)
        abort();
    *b = (block){newest, kind, bytes, memset(start, 0xFF, bytes)};
    newest = b;
    return start;
}

void block_free(void *start) {
    block **link = &newest;
    while ((*link)->start != start)
        link = &(*link)->older;
    block *b = *link;
    *link = b->older;
    free(b->start);
    free(b);
}

memory_kind kind_of(const void *start, size_t bytes) {
    for (const block *b = newest; b; b = b->older) {
        uintptr_t offset = (uintptr_t)start - (uintptr_t)b->start;
        if (offset <= b->bytes && bytes <= b->bytes - offset)
            return b->kind;
    }
    return PAGEABLE;
}
