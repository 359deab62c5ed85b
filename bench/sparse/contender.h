/* What axeb and each peer implement to take part in the sparse suite. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "common/device.h"
#include "common/support.h"

#include <stdbool.h>

typedef enum sparse_phase {
    SETUP, /* analyses and factors: M = L U */
    APPLY, /* x = M^-1 b */
    SPMV,  /* x = A b */
    TOTAL, /* sets up, and solves A x = b from a zero guess */

    /* In these four, the sides take turns. */
    DROPIN_LOAD,  /* SETUP, from FP32 values */
    DROPIN_APPLY, /* x = M^-1 x, with those factors */
    RANKS_CG,     /* TOTAL, from the rows that each MPI rank holds */
    RANKS_BICGSTAB,

    AUTO, /* solves A x = b in any way. It comes last, because it may change b. */
    SPARSE_PHASES
} sparse_phase;

/* The setting that stands for axeb. A peer's count from 0. */
enum { OUR_SIDE = -1 };

typedef struct sparse_task {
    /* In the device's memory. A is square, 0-based and sorted, with 32-bit indices, and its type
     * is AXEB_DOUBLE or AXEB_COMPLEX_DOUBLE. */
    const device *device;
    axeb_csr a;
    const void *b;
    void *x;

    double rtol;
    int max_iterations;
    double useless_after_ms; /* A solve may give up then: another has been faster. */
    int setting;             /* whose turn it is */
    bool is_symmetric;       /* known in the phases on ranks only */
    bool is_warm_up;         /* The run is neither timed nor checked. */

    /* In AUTO only. */
    const char *options; /* axeb's, as set_options() takes them */
    bool has_full_diagonal, looks_definite;

    /* Set by the contender, where it knows them. */
    int64_t iterations, peak_bytes;
    const char *factor_precision, *method, *precond, *ordering;
    double setup_ms;
} sparse_task;

/* Only run() is timed. */
typedef struct sparse_contender {
    /* The task lasts until close(), which is called even if this fails. */
    outcome (*open)(sparse_task *task);
    /* Discards whatever earlier runs made, and makes what the phase starts from. Returns
     * UNSUPPORTED, and discards nothing, if the task's setting does not suit the phase. */
    outcome (*prepare)(sparse_phase phase);
    /* The applies and SPMV run many times after one prepare(), the others once. */
    outcome (*run)(sparse_phase phase);
    /* Leaves the run's result in x, in A's row order. That of a set-up is M^-1 b. */
    outcome (*collect)(sparse_phase phase);
    void (*close)(void);
} sparse_contender;

/* One of a peer's ways to run AUTO. */
typedef struct variant {
    const char *name;
    int setting;
    bool is_fallback; /* It could win only if the others all fail. */
} variant;

enum { MOST_VARIANTS = 6 };

typedef struct sparse_racer {
    sparse_contender contender;
    /* Counts and lists those that suit the task: the likely winner first, and fallbacks last. */
    int (*list_variants)(const sparse_task *task, variant list[MOST_VARIANTS]);
    bool is_direct;
} sparse_racer;

extern const sparse_contender axeb_contender, dropin_contender;

static inline bool is_on_ranks(sparse_phase phase) {
    return phase == RANKS_CG || phase == RANKS_BICGSTAB;
}

static inline bool is_solve(sparse_phase phase) {
    return phase == TOTAL || phase == AUTO || is_on_ranks(phase);
}

static inline size_t scalar_bytes(const axeb_csr *a) {
    return (a->type == AXEB_COMPLEX_DOUBLE ? 2 : 1) * sizeof(double);
}

static inline size_t vector_bytes(const axeb_csr *a) {
    return (size_t)a->rows * scalar_bytes(a);
}

/* Where the rows of one MPI rank begin. */
static inline int32_t first_row(int64_t rows, int rank, int ranks) {
    return (int32_t)(rows * rank / ranks);
}

#endif
