/* Results, as JSON lines or as a table that ends with a summary. */
#ifndef BENCH_OUTPUT_H
#define BENCH_OUTPUT_H

#include "suite.h"
#include "support.h"

/* One side's figures for a phase. What does not apply is NaN or NULL. */
typedef struct figures {
    outcome outcome;
    double ms, error, iterations;
    const char *factor_precision, *setting;
} figures;

const char *outcome_name(outcome o);

/* An outcome with no figures. */
figures no_figures(outcome why);

/* The fastest run that passed counts. If none did, the first says why. */
void keep_best(figures *best, figures next);

/* Adds "name=ms", or the run's ending in place of its time, to the text of the note peer_tried. */
void append_tried(char *text, size_t size, const char *name, figures f);

/* A further key of a result. Its value is the text, or without one the number. */
typedef struct note {
    const char *key, *text;
    double number;
} note;

enum { MOST_NOTES = 16 };

typedef struct result {
    const char *case_name;
    const char *group; /* of the cases that share a mean */
    int phase, note_count;
    figures ours, peer;
    double floor_ms, flops, peak_bytes, matrix_bytes;
    const char *peer_name; /* if it is not the session's peer */
    const device *device;  /* likewise */
    note notes[MOST_NOTES];
} result;

void note_text(result *r, const char *key, const char *text);
void note_number(result *r, const char *key, double number);

/* A phase that has not run. */
result no_result(const char *case_name, int phase);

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
