/* What the executable and the peer modules both need. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* How a step of a benchmark ended. */
typedef enum outcome {
    NOT_RUN,
    DONE,
    WRONG,  /* The result failed its check. */
    FAILED, /* A call returned an error, which has been printed. */
    UNSUPPORTED,
    NOT_SQUARE,
    ZERO_PIVOT,
    NOT_CONVERGED,
    TOO_SLOW /* It was stopped at its time limit. */
} outcome;

#define TRY(step)                                                                                  \
    do {                                                                                           \
        outcome outcome_ = (step);                                                                 \
        if (outcome_ != DONE)                                                                      \
            return outcome_;                                                                       \
    } while (0)

enum { EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_MACHINE = 3 };

/* Prints a line on standard error. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Prints a line on standard error, and exits. */
__attribute__((format(printf, 2, 3))) _Noreturn void die(int exit_code, const char *format, ...);

/* Zeroed host memory, for free(). Dies if there is none. */
void *allocate(size_t bytes);

/* A monotonic clock. */
double now_ms(void);

#endif
