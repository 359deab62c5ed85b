/* Parses the command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli.h"

/* Finds --json, --quiet and --help first, so that they hold even if the rest is wrong.
 * Both functions take the NULL-ended arguments after the program's name. */
void scan_common_flags(cli *c, char **arguments);

/* Finds the command and its operands, and sets the options. With --help it finds only the command,
 * if there is one. */
axeb_status parse_arguments(cli *c, char **arguments);

/* NULL-ended. */
extern const command *const commands[];

#endif
