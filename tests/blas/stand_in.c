#include "stand_in.h"

#include <stdatomic.h>
#include <unistd.h>

static const char *pose;
static atomic_int patience, callers, most_callers;

void stand_in_pose(const char *configuration, int patience_ms) {
    pose = configuration, patience = patience_ms;
}

int stand_in_most_callers(void) {
    return most_callers;
}

AXEB_API const char *openblas_get_config(void) {
    return pose;
}

static void count_caller(void) {
    int inside = ++callers, most = most_callers;
    while (inside > most && !atomic_compare_exchange_weak(&most_callers, &most, inside))
        continue;
    while (most_callers < 2 && patience-- > 0)
        usleep(1000);
    callers--;
}

#define ROUTINE(name) AXEB_API void name(void) __attribute__((alias("count_caller")))

ROUTINE(sgemm_);
ROUTINE(dgemm_);
ROUTINE(cgemm_);
ROUTINE(zgemm_);
ROUTINE(sgemv_);
ROUTINE(dgemv_);
ROUTINE(cgemv_);
ROUTINE(zgemv_);
