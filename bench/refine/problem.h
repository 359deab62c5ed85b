/* What the refinement suite adds to a problem of the LU suite. None of it uses axeb. */
#ifndef BENCH_REFINE_PROBLEM_H
#define BENCH_REFINE_PROBLEM_H

#include "lu/problem.h"

/* Overwrites a drawn A with (G^H G + d I) P, for a random permutation P and a random G that has
 * three quarters as many rows as columns. So a quarter of its singular values are d, its rows and
 * columns all have about one length, and the first three quarters of its pivots are harmless. */
outcome make_nearly_singular(lu_problem *p, double condition);

/* The largest sum of the moduli in a row, which is NaN if any sum is. */
double infinity_norm(const device *d, axeb_dense a);

/* The LU suite's check and then dsgesv's, which sets *error to |b - A x| / (|A| |x|) in the
 * infinity norm. */
outcome check_refined(const lu_problem *p, const lu_task *task, double a_norm, double *error);

#endif
