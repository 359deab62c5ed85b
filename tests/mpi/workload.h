/* Calls for tests that make them fail half way. */
#ifndef AXEB_TEST_WORKLOAD_H
#define AXEB_TEST_WORKLOAD_H

#include "grid_suite.h"

enum { DENSE_WORKLOADS = 10, WORKLOADS = DENSE_WORKLOADS + 3 };

/* Makes one collective call on small matrices, or those of one solver. If that succeeds, its
 * result must be right. */
axeb_status run_workload(int k);
axeb_status run_sparse_workload(int k);

#endif
