#include "help.h"

#include <string.h>

#include "arguments.h"
#include "options.h"

const char about_matrices[] =
    "A matrix is a file, gzipped or not, whose content tells its format: Matrix Market,\n"
    "Harwell- or Rutherford-Boeing, a SuiteSparse .tar.gz, .npy, .npz, PETSc's binary, or a\n"
    "table in plain text or CSV. It may also be - for standard input, or one of\n";

const char generated_problems[] =
    "  gen:poisson5:N  gen:poisson7:N  gen:poisson27:N  gen:convdiff7:N\n"
    "  gen:sphere:NRxNTxNP  gen:mesh:ROWS\n"
    "  gen:random:N  gen:random:MxN  gen:flipped:N  (dense)\n";

const char exit_codes[] = "Exit codes: 0 done; 1 valid input, not solved; 2 bad usage or input;\n"
                          "3 out of memory, no such device, or output not writable; 130 Ctrl-C.\n";

static const axeb_option_info common_flags[] = {
    {"json", NULL, NULL, "print one JSON object, also on failure"},
    {"quiet", NULL, NULL, "print only errors"},
    {"help", NULL, NULL, "print the help"},
};

_Static_assert(sizeof common_flags / sizeof *common_flags == COMMON_FLAGS, "count them in help.h");

char short_name(const axeb_option_info *option) {
    return strcmp(option->key, "output") == 0 ? 'o' : '\0';
}

static void print_option(const axeb_option_info *option) {
    enum { HELP_COLUMN = 24 };
    int width = short_name(option) ? printf("  -%c, ", short_name(option)) : printf("  ");
    width += printf("--%s%s%s", option->key, option->values ? " " : "",
                    option->values ? option->values : "");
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

int list_options(const command *cmd, listed_option listed[MOST_LISTED]) {
    const axeb_option_info *options[MOST_LISTED];
    int count = 0;
    for (int k = 0; k < MOST_FLAGS && cmd->flags[k].key; k++)
        options[count++] = &cmd->flags[k];
    for (int k = 0; cmd->uses_option && k < MOST_OPTIONS && axeb_option_at(k); k++)
        if (cmd->uses_option(axeb_option_at(k)->key))
            options[count++] = axeb_option_at(k);
    for (int k = 0; k < COMMON_FLAGS; k++)
        options[count++] = &common_flags[k];

    listed_option *next = listed;
    for (const group *g = groups; g->title; g++) {
        const listed_option *first = next;
        for (int k = 0; k < count; k++)
            if (group_of(options[k]->key) == g) {
                *next = (listed_option){options[k], next == first ? g->title : NULL};
                next++;
            }
    }
    return (int)(next - listed);
}

static void print_command_help(const command *cmd) {
    printf("Usage: axeb %s [options]\n\n%s", cmd->usage, cmd->details);
    if (cmd->most_operands > 0)
        printf("\n%s%s", about_matrices, generated_problems);
    listed_option options[MOST_LISTED];
    for (int k = 0, count = list_options(cmd, options); k < count; k++) {
        if (options[k].heading)
            printf("\n%s:\n", options[k].heading);
        print_option(options[k].info);
    }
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
    printf("\n%s%s\nTry: axeb solve gen:poisson7:50\n\n%s", about_matrices, generated_problems,
           exit_codes);
}
