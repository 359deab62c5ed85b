/* The help's text, in the macros of man(7). */
#include <string.h>

#include "arguments.h"
#include "help.h"
#include "options.h"
#include "parts.h"

/* Roff would print a plain - or ^ as a hyphen or an accent, which a shell does not take. */
static void print_span(const char *text, size_t length) {
    for (size_t k = 0; k < length; k++) {
        const char *escape = text[k] == '-'    ? "\\-"
                             : text[k] == '^'  ? "\\(ha"
                             : text[k] == '\\' ? "\\e"
                                               : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(text[k]);
    }
}

/* `before` is roff, and `text` is not. */
static void print(const char *before, const char *text) {
    fputs(before, stdout);
    print_span(text, strlen(text));
}

/* With `has_items`, a line indented by two is an item of a list, and its first word is the tag. */
static void print_lines(const char *text, bool has_items) {
    while (*text) {
        size_t indent = strspn(text, " ");
        text += indent;
        if (has_items && indent == 2) {
            size_t tag = strcspn(text, " \n");
            fputs(".TP\n.B ", stdout);
            print_span(text, tag);
            putchar('\n');
            text += tag + strspn(text + tag, " ");
        }
        size_t length = strcspn(text, "\n");
        fputs("\\&", stdout); /* so that a line may start with a dot */
        print_span(text, length);
        putchar('\n');
        text += length + (text[length] == '\n');
    }
}

static void print_option(const axeb_option_info *option) {
    puts(".TP");
    if (short_name(option))
        printf("\\fB\\-%c\\fR, ", short_name(option));
    print("\\fB\\-\\-", option->key);
    if (option->values)
        print("\\fR \\fI", option->values);
    print("\\fR\n\\&", option->help);
    if (option->values && option->default_value) {
        print(" [", option->default_value);
        putchar(']');
    }
    putchar('\n');
}

static bool is_common(const command *cmd, const axeb_option_info *option) {
    return own_flag(cmd, option->key) < 0 && library_option(option->key) < 0;
}

void man_title(void) {
    printf(".TH AXEB 1 \"\" \"axeb %s\" \"User Commands\"\n", axeb_version());
}

void man_synopsis(void) {
    for (const command *const *cmd = commands; *cmd; cmd++) {
        print("\\fBaxeb\\fR ", (*cmd)->usage);
        puts(" [\\fIoptions\\fR]\n.br");
    }
}

void man_matrices(void) {
    print_lines(about_matrices, false);
    puts(".IP\n.nf");
    print_lines(generated_problems, false);
    puts(".fi");
}

static void print_command(const command *cmd) {
    print(".SS \"axeb ", cmd->usage);
    puts("\"");
    print_lines(cmd->details, true);
    listed_option options[MOST_LISTED];
    for (int k = 0, count = list_options(cmd, options); k < count; k++) {
        if (is_common(cmd, options[k].info))
            continue;
        if (options[k].heading)
            printf(".PP\n%s:\n", options[k].heading);
        print_option(options[k].info);
    }
}

void man_commands(void) {
    for (const command *const *cmd = commands; *cmd; cmd++)
        print_command(*cmd);
}

void man_common_options(void) {
    listed_option options[MOST_LISTED];
    for (int k = 0, count = list_options(commands[0], options); k < count; k++)
        if (is_common(commands[0], options[k].info))
            print_option(options[k].info);
}

void man_exit_codes(void) {
    print_lines(exit_codes, false);
}
