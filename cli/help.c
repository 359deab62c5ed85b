#include <string.h>

#include "arguments.h"
#include "options.h"

static const char matrices[] =
    "A matrix is a file, gzipped or not, whose content tells its format: Matrix Market,\n"
    "Harwell- or Rutherford-Boeing, a SuiteSparse .tar.gz, .npy, .npz, PETSc's binary, or a\n"
    "table in plain text or CSV. It may also be - for standard input, or one of\n"
    "  gen:poisson5:N  gen:poisson7:N  gen:poisson27:N  gen:convdiff7:N\n"
    "  gen:sphere:NRxNTxNP  gen:mesh:ROWS\n"
    "  gen:random:N  gen:random:MxN  gen:flipped:N  (dense)\n";

static const char exit_codes[] =
    "Exit codes: 0 done; 1 valid input, not solved; 2 bad usage or input;\n"
    "3 out of memory, no such device, or output not writable.\n";

static const axeb_option_info common_flags[] = {
    {"json", NULL, NULL, "print one JSON object, also on failure"},
    {"quiet", NULL, NULL, "print only errors"},
    {"help", NULL, NULL, "print this"},
};

enum { COMMON_FLAGS = sizeof common_flags / sizeof *common_flags };

static void print_option(const axeb_option_info *option) {
    enum { HELP_COLUMN = 24 };
    int width =
        printf("  %s--%s%s%s", strcmp(option->key, "output") == 0 ? "-o, " : "", option->key,
               option->values ? " " : "", option->values ? option->values : "");
    if (width >= HELP_COLUMN - 1)
        putchar('\n'), width = 0;
    printf("%*s%s", HELP_COLUMN - width, "", option->help);
    if (option->values && option->default_value)
        printf(" [%s]", option->default_value);
    putchar('\n');
}

typedef struct group {
    const char *title;
    const char *const *lists[3]; /* NULL-ended */
} group;

/* The first takes the options that no other lists. */
static const group groups[] = {
    {"Options, with their defaults in brackets", {NULL}},
    {"For sparse solves", {sparse_options}},
    {"For Krylov methods", {krylov_options}},
    {"For incomplete factors", {ilu_options}},
    {"For dense LU and QR", {dense_options, lu_options}},
    {"Across ranks", {grid_options}},
    {NULL, {NULL}},
};

static const group *group_of(const char *key) {
    for (const group *g = groups; g->title; g++)
        for (const char *const *const *list = g->lists; *list; list++)
            if (is_listed(key, *list))
                return g;
    return groups;
}

static void print_group(const command *cmd, const group *g) {
    const axeb_option_info *options[MOST_FLAGS + MOST_OPTIONS + COMMON_FLAGS];
    int count = 0, printed = 0;
    for (int k = 0; k < MOST_FLAGS && cmd->flags[k].key; k++)
        options[count++] = &cmd->flags[k];
    for (int k = 0; cmd->uses_option && k < MOST_OPTIONS && axeb_option_at(k); k++)
        if (cmd->uses_option(axeb_option_at(k)->key))
            options[count++] = axeb_option_at(k);
    for (int k = 0; k < COMMON_FLAGS; k++)
        options[count++] = &common_flags[k];

    for (int k = 0; k < count; k++) {
        if (group_of(options[k]->key) != g)
            continue;
        if (printed++ == 0)
            printf("\n%s:\n", g->title);
        print_option(options[k]);
    }
}

static void print_command_help(const command *cmd) {
    printf("Usage: axeb %s [options]\n\n%s", cmd->usage, cmd->details);
    if (cmd->most_operands > 0)
        printf("\n%s", matrices);
    for (const group *g = groups; g->title; g++)
        print_group(cmd, g);
    printf("\n%s", exit_codes);
}

void print_help(const command *about) {
    if (about) {
        print_command_help(about);
        return;
    }
    puts("axeb solves Ax = b on a CPU or a GPU.\n");
    for (const command *const *cmd = commands; *cmd; cmd++)
        printf("  axeb %-30s %s\n", (*cmd)->usage, (*cmd)->summary);
    printf("  axeb %-30s %s\n", "COMMAND --help", "describe a command and its options");
    printf("  axeb %-30s %s\n", "--version", "print the version");
    printf("\n%s\nTry: axeb solve gen:poisson7:50\n\n%s", matrices, exit_codes);
}
