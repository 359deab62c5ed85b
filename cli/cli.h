/* What the commands share: their description, their arguments, and how they fail and report. */
#ifndef CLI_H
#define CLI_H

#include <axeb/axeb.h>
#include <stdio.h>

#include "json.h"

typedef struct cli cli;

enum { MOST_OPERANDS = 2, MOST_FLAGS = 5, MOST_OPTIONS = 64 };

typedef struct command {
    const char *name, *usage, *summary, *details;
    int least_operands, most_operands;
    axeb_option_info flags[MOST_FLAGS];   /* its own options; a NULL key ends them */
    bool (*uses_option)(const char *key); /* which of the library's to list in its help */
    axeb_status (*run)(cli *c);
    void (*report_nothing)(json *j); /* its fixed JSON keys, when it failed before its report */
} command;

extern const command solve_command, factor_command, info_command, convert_command, devices_command;

struct cli {
    const command *command;
    axeb_context *context;

    int operand_count;
    const char *operands[MOST_OPERANDS];
    const char *flags[MOST_FLAGS];     /* the values of the command's own options, or NULL */
    const char *options[MOST_OPTIONS]; /* and of the library's, by their index */
    bool wants_json, quiet, wants_help, wants_version;
    int grid_rows, grid_cols; /* of --grid, or 0 */

    struct ranks *ranks; /* NULL unless MPI is running */

    struct {
        void (*hear)(void *user, const axeb_progress *p); /* all that the watcher does; or NULL */
        void *user;
    } listener;
    struct {
        axeb_stage stage; /* 0 once the call has ended */
        int64_t column;
    } heard;               /* last, by the watcher */
    bool finishes_writing; /* even after a signal, since a result would be lost or half replaced */

    FILE *report; /* for the readable report; NULL with --json or --quiet */
    json json;
    char message[4096];
    const char *file_warning; /* the latest about an input, or NULL */
};

#define TRY(call)                                                                                  \
    do {                                                                                           \
        axeb_status tried = (call);                                                                \
        if (tried != AXEB_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

/* Adds to the message, after a semicolon if there is one already. */
void explain(cli *c, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define FAIL(c, status, ...) (explain((c), __VA_ARGS__), (status))

/* Passes on the status of a library call, clears its progress line, and keeps the message of a
 * failure. */
axeb_status library(cli *c, axeb_status status);

/* Reads an input, and passes on its warning, if it has one. `length` is 0 but for vectors. */
axeb_status load_input(cli *c, const char *name, int64_t length, axeb_data **data);
void warn_of_file(cli *c, const char *name, const char *warning);

/* Zeroed memory for free(), or NULL and a message. */
void *allocate(cli *c, int64_t count, size_t size);

/* Keeps reports off standard output if `path` is that. The second also checks that a matrix can be
 * written there. */
axeb_status claim_standard_output(cli *c, const char *path);
axeb_status claim_output(cli *c, const char *path);

bool is_standard_input(const char *name);
bool is_standard_output(const char *path);

/* Prints one line of the readable report. */
void report_line(const cli *c, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Opens the JSON object with its status and message. NULL without --json. */
json *report_json(cli *c, axeb_status status);

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

double seconds_now(void);

#endif
