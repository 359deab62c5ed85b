/* A caller's allocator that keeps count, and can refuse one call. */
#ifndef AXEB_TEST_LEDGER_H
#define AXEB_TEST_LEDGER_H

#include "harness.h"

typedef struct ledger {
    axeb_space space;
    int64_t calls, refused_call; /* counted from 1 */
    int64_t bytes, peak_bytes;
} ledger;

axeb_space device_space(void);
int64_t bytes_held(axeb_space space);

axeb_status draw_on(ledger *l);
/* Gives the test a context that draws on a new ledger, which outlives it. */
ledger *start_counting(axeb_space space);
/* A ledger of the calls for all the host memory that axeb asks the C library for, until the test
 * ends. It counts no bytes. */
ledger *start_intercepting(void);

/* Runs `work` in a new context with allocation 1, 2, ... refused, until it needs no more. Each
 * refusal must be reported and leak nothing, and the last run must succeed. */
void refuse_each_allocation(axeb_space space, axeb_status (*work)(void *), void *argument);

#endif
