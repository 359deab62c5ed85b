/* PETSc does not record the type of its values, and for each size there are two that it may be. */
#ifndef AXEB_PRECISION_H
#define AXEB_PRECISION_H

#include "numbers.h"

/* NULL, or why these big-endian values seem not to be of the type that they are taken for. */
const char *doubt_precision(const numbers *values);

/* Whether the first half of some big-endian doubles would explain these singles. */
bool may_be_cut_doubles(const numbers *singles);

#endif
