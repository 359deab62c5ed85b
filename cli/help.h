/* What --help says. The man page and the shells' completions are made from the same parts. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli.h"

/* The help of one command, or with NULL of the program. */
void print_help(const command *about);

extern const char about_matrices[], generated_problems[], exit_codes[];

enum { COMMON_FLAGS = 3, MOST_LISTED = MOST_FLAGS + MOST_OPTIONS + COMMON_FLAGS };

typedef struct listed_option {
    const axeb_option_info *info;
    const char *heading; /* of the group that it opens, or NULL */
} listed_option;

/* The options that apply to a command, group by group. Returns their number. */
int list_options(const command *cmd, listed_option listed[MOST_LISTED]);

/* The o of -o, or 0 for an option that has only its long name. */
char short_name(const axeb_option_info *option);

#endif
