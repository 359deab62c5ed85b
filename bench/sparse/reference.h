/* Plain host code that results are checked against. It shares nothing with the library.
 * Matrices are as in a sparse_task, but on the host; vectors are of their type. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "contender.h"

void reference_multiply(const axeb_csr *a, const void *x, void *y);

/* |x - expected| / |expected| in the 2-norm. */
double reference_distance(const axeb_csr *a, const void *x, const void *expected);

/* |b - A x| / |b|. Sets *noise to the part of it that rounding in A x may account for. */
double reference_residual(const axeb_csr *a, const void *b, const void *x, double *noise);

bool reference_is_symmetric(const axeb_csr *a);

/* No entry of the diagonal is missing or zero. */
bool reference_has_full_diagonal(const axeb_csr *a);

/* Hermitian to rounding, with a diagonal of one sign. Only a solve can tell more. */
bool reference_looks_definite(const axeb_csr *a);

/* z = (L U)^-1 r, for the ILU(0) of the diagonal blocks of `ranks` ranks. Sets *sensitivity to the
 * distance that z moves when the factors change by FP32's rounding. May return ZERO_PIVOT. */
outcome reference_apply(const axeb_csr *a, int ranks, const void *r, void *z, double *sensitivity);

/* The distance that this z moves, for one rank, when A's diagonal grows by FP32's epsilon. Rows
 * that are alike round alike, so that is what FP32 values or an FP32 elimination may do to it. */
outcome reference_fp32_drift(const axeb_csr *a, const void *r, const void *z, double *drift);

#endif
