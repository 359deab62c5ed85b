/* The phase auto: axeb's own choices, against the fastest of the peer's variants. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "common/output.h"
#include "problem.h"

/* Prints a result like `r` for each --set, or one. `loaded` is what problem_load() returned. */
void run_auto(output *out, sparse_problem *p, outcome loaded, result r);

#endif
