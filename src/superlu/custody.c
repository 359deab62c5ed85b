/* This module comes before SuperLU in the loader's search, so its superlu_malloc() and
 * superlu_free() replace SuperLU's. They do not if the program has loaded this SuperLU already, or
 * if that was linked with -Bsymbolic-functions. */
#include "custody.h"

#include <setjmp.h>
#include <slu_ddefs.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

typedef struct keeper {
    custody custody;
    jmp_buf escape;
} keeper;

/* SuperLU passes no context. Outside custody, it serves some other part of the program. */
static _Thread_local keeper *current;

static int64_t bytes_in(const arena *a) {
    int64_t bytes = 0;
    for (int k = 0; k < a->count; k++)
        bytes += (int64_t)a->blocks[k].bytes;
    return bytes;
}

/* A count that has overflowed SuperLU's int arrives as a size beyond any budget. */
static axeb_status take(custody c, size_t bytes, void **block) {
    double needed = (double)bytes_in(c.memory) + (double)bytes;
    message *m = c.memory->heap->message;
    if (bytes > INT64_MAX)
        return FAIL(m, AXEB_OUT_OF_MEMORY, "the factors have more entries than SuperLU can count");
    if (needed > (double)c.budget)
        return FAIL(m, AXEB_OUT_OF_MEMORY,
                    "the sparse factors need %.4g MB or more, and may take %.4g MB", 1e-6 * needed,
                    1e-6 * (double)c.budget);
    return arena_take(c.memory, block, (int64_t)bytes, 1);
}

EXPORTED void *superlu_malloc(size_t bytes) {
    void *block = NULL;
    if (!current)
        return malloc(bytes);
    if (take(current->custody, bytes, &block) != AXEB_OK)
        longjmp(current->escape, 1);
    return block;
}

EXPORTED void superlu_free(void *block) {
    if (current)
        arena_drop(current->custody.memory, block);
    else
        free(block);
}

/* With SuperLU's own allocator, all that can be done is to see first that there is room. */
static axeb_status try_for_room(custody c) {
    void *room = NULL;
    TRY(take(c, (size_t)c.expected, &room));
    arena_drop(c.memory, room);
    return AXEB_OK;
}

static bool takes_from(const arena *memory) {
    SuperMatrix probe;
    int before = memory->count;
    dCreate_Dense_Matrix(&probe, 0, 0, NULL, 0, SLU_DN, SLU_D, SLU_GE);
    bool takes = memory->count > before;
    Destroy_SuperMatrix_Store(&probe);
    return takes;
}

static axeb_status run(keeper *k, void (*work)(void *), void *argument) {
    if (setjmp(k->escape))
        return AXEB_OUT_OF_MEMORY;
    if (k->custody.expected > 0 && !takes_from(k->custody.memory))
        TRY(try_for_room(k->custody));
    work(argument);
    return AXEB_OK;
}

axeb_status run_in_custody(custody c, void (*work)(void *), void *argument) {
    keeper k = {.custody = c};
    current = &k;
    axeb_status status = run(&k, work, argument);
    current = NULL;
    return status;
}
