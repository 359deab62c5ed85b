/* The best rates of a device, which give the floors. */
#ifndef BENCH_CEILINGS_H
#define BENCH_CEILINGS_H

#include "suite.h"

/* The bytes read and written per millisecond by a copy larger than the caches. */
double copy_bandwidth(const device *d);

/* The flops per millisecond of the peer library's product of n x depth by depth x n. */
double measure_product(const session *s, axeb_type type, int64_t n, int64_t depth);

/* An n at which it runs at its best, with a quarter of that for the depth. */
int64_t large_product_size(const device *d);

/* That best rate. Measured once a type. */
double product_rate(const session *s, axeb_type type);

/* The same for floats multiplied as three products of FP16 halves; 0 without FP16. */
double split_product_rate(const session *s);

#endif
