/* Usage: axeb_manual TEMPLATE OUTPUT
 * Copies the template, and puts a part of parts.h in place of each line such as @man_title@. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "parts.h"

#define PART(name)                                                                                 \
    { "@" #name "@\n", name }

static const struct part {
    const char *line;
    void (*print)(void);
} parts[] = {PART(man_title),          PART(man_synopsis),   PART(man_matrices), PART(man_commands),
             PART(man_common_options), PART(man_exit_codes), PART(bash_tables),  PART(zsh_commands),
             PART(zsh_arguments),      PART(zsh_generators), PART(fish_rules)};

static bool print_part(const char *line) {
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        if (strcmp(parts[k].line, line) == 0) {
            parts[k].print();
            return true;
        }
    fprintf(stderr, "axeb_manual: there is no part %s", line);
    return false;
}

static bool fill_template(void) {
    char line[256];
    while (fgets(line, sizeof line, stdin))
        if (line[0] == '@' ? !print_part(line) : fputs(line, stdout) == EOF)
            return false;
    return !ferror(stdin) && fflush(stdout) == 0 && !ferror(stdout);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: axeb_manual TEMPLATE OUTPUT\n", stderr);
        return 2;
    }
    if (freopen(argv[1], "r", stdin) && freopen(argv[2], "w", stdout) && fill_template())
        return 0;
    fprintf(stderr, "axeb_manual: cannot make %s from %s\n", argv[2], argv[1]);
    return 1;
}
