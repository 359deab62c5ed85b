/* A case of the sparse suite: its data on the host and on the device, and its checks. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "contender.h"

typedef struct sparse_problem {
    sparse_task task;

    /* On the host. */
    axeb_context *context; /* not the one that is measured, so that the data is not in its peak */
    axeb_data *data;
    axeb_csr a;
    void *b, *x;
    void *product, *applied; /* A b and M^-1 b */
    double apply_tolerance, dropin_tolerance;
    int blocks; /* of M */
} sparse_problem;

/* Reads or generates `source`, and exits if that fails. Returns NOT_SQUARE or UNSUPPORTED if there
 * is nothing to measure. The problem is to be freed either way. */
outcome problem_load(sparse_problem *p, const device *d, const char *source);
void problem_free(sparse_problem *p);

/* From now on, M is block Jacobi with one block for each rank. May return ZERO_PIVOT. */
outcome problem_expect_ranks(sparse_problem *p, int ranks);

/* From now on, M is one ILU(0), and the drop-in's phases can be checked. */
outcome problem_expect_dropin(sparse_problem *p);

/* From now on, b is A times the seeded vector. No phase but a solve can be checked then. */
void problem_put_b_in_range(sparse_problem *p);

/* Checks the task's x as the result of a phase: DONE or WRONG. */
outcome problem_check(sparse_problem *p, sparse_phase phase, double *error);

/* The least that a phase reads and writes. Only a solve depends on `iterations`. */
double problem_least_bytes(const sparse_problem *p, sparse_phase phase, double iterations);
/* The same for the method that axeb last chose. NaN if there is no model of that. */
double problem_least_chosen_bytes(const sparse_problem *p, double iterations);

#endif
