/* Runs a step that may crash, or never end. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include "common/support.h"

/* Runs it silently in a child process. Returns its outcome, TOO_SLOW after that time, or FAILED. */
outcome run_in_child(outcome (*step)(void), double limit_ms);

#endif
