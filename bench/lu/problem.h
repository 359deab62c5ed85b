/* A case of the LU suite, and the checks of its results. They use the peer's library, not axeb. */
#ifndef BENCH_LU_PROBLEM_H
#define BENCH_LU_PROBLEM_H

#include "common/suite.h"
#include "contender.h"

typedef struct lu_problem {
    const struct session *session;
    axeb_dense a, b, residual; /* on the device */
    double a_norm, b_norm;
} lu_problem;

/* `source` names a random matrix, or is one for axeb_data_load(). lu_problem_free() follows even a
 * failure. */
outcome lu_problem_load(lu_problem *p, const session *s, const char *source);
void lu_problem_free(lu_problem *p);

lu_task lu_task_new(const lu_problem *p);
void lu_task_free(lu_task *task);

/* Each puts back its phase's input, and clears what an earlier run left. */
void restore_a(const lu_problem *p, const lu_task *task);
void restore_b(const lu_problem *p, const lu_task *task);

/* Sets *error to the backward error of the peer's solve with the factors. */
outcome check_factors(const lu_problem *p, const lu_task *task, double *error);

/* The same for x, which leaves b - A x in the problem's residual. */
outcome check_solution(const lu_problem *p, const lu_task *task, double *error);

#endif
