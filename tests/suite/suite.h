/* What a test file includes, and short ways to make axeb's handles, which end with the test. */
#ifndef AXEB_TEST_SUITE_H
#define AXEB_TEST_SUITE_H

#include <string.h>

#include "gpu.h"
#include "reference.h"

axeb_csr csr_with(matrix a, int base, int offset_bits, int column_bits);
axeb_csr csr_of(matrix a);

axeb_sparse *import_csr(axeb_csr csr);
axeb_sparse *import(matrix a);
axeb_triangular *new_triangular(const axeb_sparse *a, axeb_triangle triangle);
void destroy_ilu(void *handle);
axeb_ilu *analysed(const axeb_sparse *a);
axeb_ilu *factored(const axeb_sparse *a);
axeb_solver *new_solver(const axeb_sparse *a);

/* A new array that holds the result. */
void *multiplied(const axeb_sparse *a, vector x);
void *applied(axeb_ilu *ilu, vector r);

/* What a solve gave. */
typedef struct outcome {
    axeb_status status;
    axeb_report report;
    vector x;
} outcome;

outcome solve(matrix a, vector b);
outcome solve_from(matrix a, vector b, const void *guess);
outcome solve_with(axeb_solver *solver, vector b);

double default_rtol(void);

/* Whether the status, the report and a residual computed here agree that rtol was met. */
bool is_solved(outcome o, matrix a, vector b, double rtol);

#define assert_solved_to(o, a, b, rtol) expect_solved(o, a, b, rtol, __FILE__, __LINE__)
#define assert_solved(o, a, b) assert_solved_to(o, a, b, default_rtol())
void expect_solved(outcome o, matrix a, vector b, double rtol, const char *file, int line);

/* Sets the options to each method with each preconditioner in turn, and calls `check` with a
 * system that suits the method. */
typedef struct trial {
    const char *method, *precond;
    matrix a;
    vector b;
} trial;

void for_each_solver(void (*check)(trial));
/* The same on a mesh of side x side points. */
void for_each_solver_on(int64_t side, void (*check)(trial));

#endif
