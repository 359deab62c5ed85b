/* A race within the library, which ThreadSanitizer must report. */
#include <pthread.h>

#include "harness.h"

static void *set_an_option(void *context) {
    axeb_set_option(context, "max-iter", "5");
    return NULL;
}

TEST(race_comes_of_two_threads_in_one_context, IN_DOUBLE) {
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, set_an_option, test.context), 0);
    set_an_option(test.context);
    assert_int_equal(pthread_join(other, NULL), 0);
}
