/* Stands between axeb's libraries and the C library, where no allocator of a caller's can. Calls
 * from any other library, and from the test itself, are left alone. */
#ifndef AXEB_TEST_INTERCEPT_H
#define AXEB_TEST_INTERCEPT_H

#include <stdbool.h>
#include <stdint.h>

/* From now on `refuses` decides each request of the loaded libraries for memory. One thread at a
 * time may use them. Returns NULL, or the name of an allocating function that they call and that
 * is not intercepted. */
const char *intercept_allocations(bool (*refuses)(void *user), void *user);
void stop_intercepting(void);

/* Taken less given back, while they were intercepted. */
int64_t intercepted_blocks(void);

/* While this is on, neither axeb nor OpenMP can start a thread. */
void refuse_threads(bool is_on);

#endif
