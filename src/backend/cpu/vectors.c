/* Vector work that runs once in a solve, or that only memory traffic bounds. */
#include <string.h>

#include "cpu.h"
#include "inner.h"
#include "random.h"

typedef struct vector_job {
    const void *x, *d;
    void *y;
    const int32_t *order;
    double scale;
    uint64_t seed;
    axeb_type x_type;
} vector_job;

#define KERNELS "vectors.inc"
#include "each_type.h"

static void copy_bytes(const void *job, span bytes, tally *found) {
    (void)found;
    const vector_job *v = job;
    memmove((char *)v->y + bytes.begin, (const char *)v->x + bytes.begin,
            (size_t)span_length(bytes));
}

static void zero_bytes(const void *job, span bytes, tally *found) {
    (void)found;
    memset((char *)((const vector_job *)job)->y + bytes.begin, 0, (size_t)span_length(bytes));
}

/* Threads share the page faults too, and each gets pages near its own core. */
axeb_status cpu_copy(queue *q, void *to, const void *from, size_t bytes) {
    vector_job job = {.x = from, .y = to};
    bool apart =
        (uintptr_t)to - (uintptr_t)from >= bytes && (uintptr_t)from - (uintptr_t)to >= bytes;
    if (bytes > 0 && to != from)
        team_share(q, (int64_t)bytes, apart ? (int64_t)(bytes / sizeof(double)) : 0, copy_bytes,
                   &job);
    return AXEB_OK;
}

axeb_status cpu_zero(queue *q, void *to, size_t bytes) {
    vector_job job = {.y = to};
    if (bytes > 0)
        team_share(q, (int64_t)bytes, (int64_t)(bytes / sizeof(double)), zero_bytes, &job);
    return AXEB_OK;
}

/* A plain sum runs at the speed of memory, and mostly shows that no careful pass is needed. */
static double sum_of_squares(queue *q, axeb_type type, int64_t length, const void *x) {
    combine_job job = {.y = (void *)x, .x = x, .summed = true};
    return team_share(q, length, length, loops_for(q, type).combine, &job).sums.square;
}

axeb_status cpu_norm(queue *q, axeb_type type, int64_t length, const void *x, double *norm) {
    vector_job job = {.x = x};
    double sum = sum_of_squares(q, type, length, x);
    if (sum > 0x1p-900 && isfinite(sum))
        *norm = sqrt(sum);
    else
        *norm =
            squares_norm(team_share(q, length, length, FOR_TYPE(type, add_squares), &job).squares);
    return AXEB_OK;
}

axeb_status cpu_find_non_finite(queue *q, axeb_type type, int64_t length, const void *x,
                                int64_t *position) {
    vector_job job = {.x = x};
    *position = NOWHERE;
    if (!isfinite(sum_of_squares(q, type, length, x)))
        *position = team_share(q, length, length, FOR_TYPE(type, find_non_finite), &job).first[0];
    return AXEB_OK;
}

axeb_status cpu_gather(queue *q, axeb_type type, int64_t length, const int32_t *order, double scale,
                       const void *x, void *y) {
    vector_job job = {.x = x, .y = y, .order = order, .scale = scale};
    team_share(q, length, length, FOR_TYPE(type, gather), &job);
    return AXEB_OK;
}

axeb_status cpu_scatter_add(queue *q, axeb_type type, int64_t length, const int32_t *order,
                            const void *x, void *y) {
    vector_job job = {.x = x, .y = y, .order = order};
    team_share(q, length, length, FOR_TYPE(type, scatter_add), &job);
    return AXEB_OK;
}

axeb_status cpu_convert(queue *q, int64_t length, axeb_type x_type, const void *x, axeb_type y_type,
                        void *y) {
    vector_job job = {.x = x, .y = y, .x_type = x_type};
    team_share(q, length, length, FOR_TYPE(y_type, convert), &job);
    return AXEB_OK;
}

axeb_status cpu_randomize(queue *q, axeb_type type, int64_t length, uint64_t seed, void *x) {
    vector_job job = {.y = x, .seed = seed};
    team_share(q, length, length, FOR_TYPE(type, randomize), &job);
    return AXEB_OK;
}

axeb_status cpu_look_up(queue *q, int64_t count, const int32_t *table, int32_t *indices) {
    (void)q;
    for (int64_t k = 0; k < count; k++)
        indices[k] = table[indices[k]];
    return AXEB_OK;
}

axeb_status cpu_scale(queue *q, axeb_type type, int64_t length, const void *d, const int32_t *order,
                      const void *x, void *y, const int32_t *gate) {
    vector_job job = {.x = x, .d = d, .y = y, .order = order};
    if (!gate_is_shut(gate))
        team_share(q, length, length, FOR_TYPE(type, scale), &job);
    return AXEB_OK;
}
