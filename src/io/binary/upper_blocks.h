/* PETSc writes only the upper blocks of an SBAIJ matrix, and does not say so. */
#ifndef AXEB_UPPER_BLOCKS_H
#define AXEB_UPPER_BLOCKS_H

#include "data.h"

/* Whether a sparse matrix is square, and has blocks of some size above the diagonal but none below
 * it. */
bool has_only_upper_blocks(const axeb_data *d);

#endif
