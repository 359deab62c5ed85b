#include "meter.h"

int64_t blocks_run;

void __sanitizer_cov_trace_pc(void) {
    blocks_run++;
}
