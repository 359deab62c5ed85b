/* SuperLU prints or exits when it is refused memory. Work in custody takes that memory from an
 * arena instead, and is broken off at the first refusal. */
#ifndef AXEB_SUPERLU_CUSTODY_H
#define AXEB_SUPERLU_CUSTODY_H

#include "arena.h"

typedef struct custody {
    arena *memory;
    int64_t budget;  /* for the whole arena */
    double expected; /* the bytes that the work is likely to take */
} custody;

/* What the work does not free stays in the arena, unless SuperLU has kept its own allocator. So on
 * success, it must go back through SuperLU's destructors, in custody of the same arena. */
axeb_status run_in_custody(custody c, void (*work)(void *), void *argument);

#endif
