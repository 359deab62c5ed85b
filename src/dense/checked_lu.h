/* The checked dense solve: LU of a copy of A, refinement, the condition estimate, and a verdict. */
#ifndef AXEB_CHECKED_LU_H
#define AXEB_CHECKED_LU_H

#include "condition.h"
#include "narrowed.h"
#include "options.h"
#include "refinement.h"

/* op(A) X = B, with the factors of A. */
typedef struct factored_system {
    axeb_op op;
    operand *a;
    view b;
    narrowed *narrow; /* the same as `a` if its factors are in single precision, or else NULL */
    bool fell_back;   /* from such factors, so X is to pass dsgesv's test all the same */
} factored_system;

typedef struct checked_lu {
    workspace *work;
    const options *options;
    axeb_report *report;
    factored_system system;
    gauge gauge;
    probes probes;
    refinement refinement;
    view residual;
    double *x_norms;
    double *column_norms, *moduli; /* of op(A), and of the entries in a column of X */
    int64_t first_column;          /* of the caller's B, among those at hand */
} checked_lu;

/* Takes room to solve op(A) X = B for as many columns at a time as system.b has, and tells how much
 * that is. The calls below fill what the report says of LU, but for `setup_seconds`. */
axeb_status checked_lu_init(checked_lu *c, workspace *w, const options *o, factored_system system,
                            axeb_report *report);
double checked_lu_bytes(view b);

/* An operand is factored once, and may then serve many. */
axeb_status checked_lu_factor(checked_lu *c);

/* For B's columns from `first_column` on. Once there is a best iterate, whatever the status, *x is
 * set to it; it lies in the workspace. */
axeb_status checked_lu_solve(checked_lu *c, view b, int64_t first_column, view *x);

#endif
