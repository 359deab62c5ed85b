#include "meter.h"

int64_t blocks_run;

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __sanitizer_cov_trace_pc(void) {
    blocks_run++;
}
