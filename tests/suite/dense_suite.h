/* What a dense test includes, and short ways to make axeb's dense calls on host matrices. */
#ifndef AXEB_TEST_DENSE_SUITE_H
#define AXEB_TEST_DENSE_SUITE_H

#include <string.h>

#include "dense_checks.h"
#include "gpu.h"

/* How the caller holds its arguments. All zeros is the plainest way. */
typedef struct layout {
    int64_t before, after; /* rows and columns of a larger matrix around each one */
    bool wide_pivots;      /* of 64 bits */
    bool no_pivots;
    bool resident_info; /* in the memory under test, and not the host's */
} layout;

#define PLAINLY ((layout){0})

/* A matrix in the memory under test. Numbers and NaNs surround it. */
typedef struct window {
    axeb_dense part, whole;
    layout layout;
} window;

window window_on(dense a, layout l);
const char *flaw_in_surroundings(window w);
/* Fails if the surroundings have changed. */
dense read_window(window w);
/* The part of a window with no surroundings. */
axeb_dense *placed(dense a);
/* As arriving_late(). */
axeb_dense late(dense a);

/* Room for a matrix with a huge stride in the memory under test. Without it the test is skipped. */
axeb_dense far_apart(int64_t rows, int64_t cols, int64_t stride);
/* These two touch nothing between the columns. */
void copy_columns(axeb_dense to, axeb_dense from);
dense packed(axeb_dense a);

/* In the memory under test. NULL rows give blank pivots. */
axeb_pivots *placed_pivots(const int *rows, int64_t count, layout l);
int *read_pivots(const axeb_pivots *pivots, int64_t count);

factors getrf(dense a, layout l);

/* What a solve gave. */
typedef struct answer {
    axeb_status status;
    int info;
    dense x;
} answer;

/* Fails if the factors or the pivots change. */
answer getrs(axeb_op op, factors f, dense b, layout l);
answer gesv(dense a, dense b, layout l, factors *f);

/* What the checked solve gave. */
typedef struct checked {
    axeb_status status;
    axeb_report report;
    dense x; /* zero before the call */
} checked;

/* Fails if A or B changes. */
checked dense_solve(axeb_op op, dense a, dense b);

void resize_ring(int64_t fragments, int64_t fragment_bytes);
/* Starts the GPU, sets "device" to auto, and gives a matrix that pays for its way there. */
dense worth_a_gpu(void);

/* Each names the case as the subject, makes the call, checks all of its results, and gives back
 * what it took. */
void check_getrf(dense a, layout l);
void check_random_getrf(int64_t rows, int64_t cols, layout l);
void check_getrf_equals_lapack(dense a);
void check_getrs(dense a, int64_t columns, layout l); /* in each op, with LAPACK's factors */

/* Calls `check` with the file's sound_arguments(), but for one member. */
#define spoil(member, value, check)                                                                \
    do {                                                                                           \
        arguments changed = sound_arguments();                                                     \
        changed.member = (value);                                                                  \
        set_subject(#member " = " #value);                                                         \
        check(changed);                                                                            \
    } while (0)

/* Calls `check` with the sizes one below, at and one above each power of two in that range. */
void for_each_edge(int64_t first, int64_t last, void (*check)(int64_t));

#endif
