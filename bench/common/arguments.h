/* The command line, which every suite shares. */
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include <stdbool.h>

typedef struct words {
    const char **at;
    int count;
} words;

bool contains(const words *list, const char *word);

/* A grid of ranks, and the side of a square block. What is left to choose is 0. */
typedef struct layout {
    int rows, cols, block;
} layout;

enum { MOST_SETS = 32 };

typedef struct arguments {
    const char *suite, *device;
    words files, cases, phases, sets;
    int repeat, threads, peer_seconds; /* 0 unless given */
    layout layout, peer_layout;
    bool json, no_peer, no_irs, peer_only;
} arguments;

/* Exits after --help, and on bad usage. */
arguments arguments_parse(int argc, char **argv);
void arguments_free(arguments *args);

/* Exits if --phase named something that is not among the suite's phases. */
void arguments_check_phases(const arguments *args, const char *const *phases, int count);

bool has_grid_options(const arguments *args);

/* Whether a value of --case takes that case: a shape only itself, other text any that has it. */
bool selects_case(const char *text, const char *name);
bool wants_case(const arguments *args, const char *name);
bool wants_phase(const arguments *args, const char *phase);

#endif
