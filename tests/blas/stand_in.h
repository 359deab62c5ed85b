/* A library that passes for OpenBLAS. Its products do nothing but count their callers. */
#ifndef AXEB_TESTS_BLAS_STAND_IN_H
#define AXEB_TESTS_BLAS_STAND_IN_H

#include <axeb/axeb.h>

/* Sets what openblas_get_config() says. The first product waits so long for a second caller. */
AXEB_API void stand_in_pose(const char *configuration, int patience_ms);

/* The most that have been inside at once. */
AXEB_API int stand_in_most_callers(void);

#endif
