/* Results, as JSON lines or as a table that ends with a summary. */
#ifndef BENCH_OUTPUT_H
#define BENCH_OUTPUT_H

#include "result.h"
#include "suite.h"

enum { MOST_PHASES = 9, MOST_GROUPS = MOST_SETS };

typedef struct output {
    const session *session;
    const suite *suite;
    int lines, failures;
    struct tally {
        const char *group;
        int compared, left_out;
        double sum_of_logs, least;
        const char *least_case;
    } tallies[MOST_PHASES][MOST_GROUPS];
} output;

/* The case's name must last until the summary. */
void output_result(output *out, const result *r);
void output_summary(const output *out);

#endif
