/* Incomplete factors by the book, and a look at a solver's M^-1 from outside. */
#ifndef AXEB_TEST_PRECOND_CHECKS_H
#define AXEB_TEST_PRECOND_CHECKS_H

#include "suite.h"

typedef struct ilu_variant {
    int level;
    double relaxation, shift;
    bool hermitian; /* the pivots are real */
} ilu_variant;

/* L and U with every entry stored, by right-looking elimination of a full array. */
matrix full_ilu(matrix a, ilu_variant v);

/* Names GMRES, factors in full precision, and these. `steps` may have the words matching, scaling,
 * rcm and multicolor. */
void use_precond(const char *precond, const char *steps);

/* Some multiple of M^-1 b, which is what one step of GMRES gives. */
vector first_step(axeb_solver *solver, vector b);

/* Whether x is a multiple of `expected`, but for rounding. */
bool is_parallel(vector x, vector expected);

/* B(k, l) = a(rows[k], columns[l]). NULL is the identity. */
matrix rearranged(matrix a, const int64_t *rows, const int64_t *columns);
int64_t *shuffle(int64_t n, int64_t seed);

/* Its rows and columns times random powers of two, up to 2^range. A Hermitian matrix stays so. */
matrix badly_scaled(matrix a, int range);

#endif
