/* The textbook algorithms, written plainly, to compare axeb with. */
#ifndef AXEB_TEST_REFERENCE_H
#define AXEB_TEST_REFERENCE_H

#include "matrices.h"

vector times(matrix a, vector x);
/* |b - A x| */
double residual(matrix a, vector b, vector x);

vector substitute(matrix a, axeb_triangle triangle, vector b);

/* L and U on a's pattern, without the ones of L. */
matrix ilu0(matrix a);
vector lu_solve(matrix lu, vector r);

/* The preconditioner "none", "jacobi" or "ilu0", as factors for lu_solve(). */
matrix preconditioner(matrix a, const char *name);

/* M^-1 = join (L U)^-1 split, where the factors may be larger than A. */
typedef struct inverse {
    matrix split, lu, join;
} inverse;

inverse inverse_of(matrix lu);
vector inverse_times(inverse m, vector r);

/* |r| / |b| in each iteration of "cg", "bicgstab" or "gmres" with its default restart, from x = 0
 * until it is at most rtol. */
vector textbook_history(const char *method, matrix a, inverse m, vector b, double rtol);
vector gmres_history(matrix a, inverse m, vector b, double rtol, int64_t restart);

#endif
