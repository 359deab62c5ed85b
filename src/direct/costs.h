/* A model of what factoring costs, with its condition estimate and a solve or two. Its figures are
 * fixed, so that choices are repeatable. */
#ifndef AXEB_DIRECT_COSTS_H
#define AXEB_DIRECT_COSTS_H

#include "direct.h"
#include "sparse_lu.h"

forecast dense_cost(const queue *q, const csr *a);
forecast sparse_cost(const csr *a, fill f);

/* Of matching and ordering, which dense factors do without. */
double seconds_to_order(const csr *a);

#endif
