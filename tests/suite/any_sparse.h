/* Sparse problems drawn by chance, and what a solve must make of them. */
#ifndef AXEB_TEST_ANY_SPARSE_H
#define AXEB_TEST_ANY_SPARSE_H

#include "chance.h"
#include "suite.h"

/* Square, with a full diagonal, and with the values of revalued(). */
matrix any_pattern(int64_t most_rows);
/* Any base and widths of the indices. */
axeb_csr any_csr(matrix a);

/* What stays while the values change. */
typedef struct sparse_frame {
    matrix pattern;
    int64_t *order; /* row k is the pattern's row order[k]; NULL if they are not moved */
    bool is_symmetric;
} sparse_frame;

sparse_frame any_frame(int64_t most_rows);

typedef struct sparse_specimen {
    matrix a;
    int exponent;     /* of a power of two on the whole */
    bool is_regular;  /* and far from singular, once its rows and columns are in their units */
    bool is_dominant; /* on its diagonal, in the order and the units that it has */
    bool is_definite; /* that too, and Hermitian with a diagonal of one sign */
} sparse_specimen;

sparse_specimen any_values(sparse_frame frame);

/* What the options let a solve be asked to do. */
typedef enum reach { ONLY_HONEST, ANY_DEFINITE, ANY_DOMINANT, ANY_REGULAR } reach;

/* These set the options that shape a set-up. The first never names a direct solve. */
reach any_named_recipe(void);
reach any_recipe(void);

typedef struct goal {
    double rtol, atol;
    bool from_first_residual, has_low_limit;
} goal;

/* Sets the options that each solve reads. */
goal any_goal(void);

typedef struct task {
    vector b;
    vector guess;  /* without elements if there is none */
    vector answer; /* the same if none is known */
} task;

/* `a` is the specimen's matrix or a transpose. */
task any_task(matrix a, int exponent, bool has_guess);

/* Whether these options have no excuse to miss the goal. */
bool is_plainly_solvable(sparse_specimen s, reach r, goal g, matrix a, task t);

/* A claim of success is true. A failure has an excuse, and leaves no worse than the guess. */
const char *flaw_in_attempt(outcome o, goal g, matrix a, task t, bool must_solve);

#endif
