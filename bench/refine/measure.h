#ifndef BENCH_REFINE_MEASURE_H
#define BENCH_REFINE_MEASURE_H

#include "common/output.h"
#include "peer.h"
#include "problem.h"

typedef enum refine_phase { TOTAL, FALLBACK, REFINE_PHASES } refine_phase;

/* A result, and the text of its notes. */
typedef struct refine_result {
    result result;
    char tried[MOST_WAYS * 48];
} refine_result;

/* Times axeb's method "refine" against the peer's fastest way, or in the phase FALLBACK against
 * axeb's method "lu". */
void refine_measure(const lu_problem *p, refine_result *r);

#endif
