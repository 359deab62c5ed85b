/* The published matrices in the folder AXEB_DATA. Without it, a test that asks is skipped. */
#ifndef AXEB_TEST_PUBLISHED_H
#define AXEB_TEST_PUBLISHED_H

#include "matrices.h"

const char *published_path(const char *name, const char *ending);

/* Makes its type the one under test, and its name the subject. */
matrix published(const char *name);

/* A times a vector of ones. */
vector row_sums(matrix a);

#endif
