/* The parts of the templates that come from the command's tables. Each prints its lines. */
#ifndef CLI_MANUAL_PARTS_H
#define CLI_MANUAL_PARTS_H

void man_title(void);
void man_synopsis(void);
void man_matrices(void);
void man_commands(void);
void man_common_options(void);
void man_exit_codes(void);

void bash_tables(void);
void zsh_commands(void);
void zsh_arguments(void);
void zsh_generators(void);
void fish_rules(void);

#endif
