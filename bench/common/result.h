/* What one phase of one case came to, for axeb and for its peer. */
#ifndef BENCH_RESULT_H
#define BENCH_RESULT_H

#include "device.h"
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

/* The rate of its flops in that time. */
double teraflops(const result *r, double ms);

/* The peer's time over axeb's. */
double peer_ratio(const result *r);

/* Whether axeb was wrong, failed, or had no result where the peer did. */
bool is_failure(const result *r);

#endif
