/* What the factorizations of axeb factor share. */
#ifndef CLI_FACTOR_H
#define CLI_FACTOR_H

#include <limits.h>

#include "matrix.h"

typedef enum part { LOWER, UPPER, PERMUTATION, PARTS } part;
enum { ORTHOGONAL, TRIANGLE }; /* the parts of QR */

typedef struct factoring {
    const char *name; /* of A */
    axeb_data *data;
    matrix a;
    placement placement;
    int64_t zero_pivot_row; /* from 1, or -1 */
    double orthogonality_error, relative_residual, factor_seconds, check_seconds; /* of QR */
    char paths[PARTS][PATH_MAX];
    bool written[PARTS];
} factoring;

/* Each finds the data loaded and the paths set. It views A, factors it and writes the parts. */
axeb_status factor_ilu(cli *c, factoring *f);
axeb_status factor_lu(cli *c, factoring *f);
axeb_status factor_qr(cli *c, factoring *f);

/* Views A, reports it, and makes it dense if it is not. */
axeb_status view_dense(cli *c, factoring *f, axeb_dense *a);

#endif
