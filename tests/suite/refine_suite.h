/* What the tests of the method "refine" share. */
#ifndef AXEB_TEST_REFINE_SUITE_H
#define AXEB_TEST_REFINE_SUITE_H

#include "dense_suite.h"

/* Steps beyond these would hide factors that are wrong in some entries. */
enum { FEW_STEPS = 5 };

checked solve_by(const char *method, axeb_op op, dense a, dense b);

void destroy_dense_solver(void *solver);
/* A solver that ends with the test. A is in the memory under test. */
axeb_dense_solver *new_dense_solver(const axeb_dense *a);
/* As dense_solve(). */
checked solve_with_kept(axeb_dense_solver *solver, axeb_op op, dense b);

/* Factors in single precision gave an X that passes dsgesv's test, and the report says so. */
void check_refined(checked c, axeb_op op, dense a, dense b);
/* The report tells of a fallback whose cause has those words. */
void check_fell_back(axeb_report report, const char *cause);

#endif
