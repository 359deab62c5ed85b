/* A watcher that keeps all that it hears, and may stop the call. */
#ifndef AXEB_TEST_ONLOOKER_H
#define AXEB_TEST_ONLOOKER_H

#include "harness.h"

typedef struct onlooker {
    axeb_progress *heard;
    int64_t count;
    int64_t stop_at; /* it asks only once, on hearing this one; they count from 0 */
} onlooker;

enum { NEVER = -1 };

/* Becomes the watcher of the test's context. */
onlooker *look_on(int64_t stop_at);

int64_t times_heard(const onlooker *o, axeb_stage stage);

/* Fails unless the shares of that stage are from 0 to 1 and never fall. Returns the last. */
double last_share(const onlooker *o, axeb_stage stage);

#endif
