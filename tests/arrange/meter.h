/* A measure of work that no other program can disturb. */
#ifndef AXEB_TEST_METER_H
#define AXEB_TEST_METER_H

#include <stdint.h>

/* The basic blocks that have run, of code compiled with -fsanitize-coverage=trace-pc. */
extern int64_t blocks_run;

#endif
