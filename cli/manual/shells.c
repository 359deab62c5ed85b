/* The commands, options and values that bash, zsh and fish complete. */
#include <string.h>

#include "arguments.h"
#include "help.h"
#include "parts.h"

typedef enum value { NO_VALUE, CHOICE, PATH, FREE_TEXT } value;

static value value_of(const axeb_option_info *option) {
    const char *values = option->values;
    if (!values)
        return NO_VALUE;
    if (strstr(values, "FILE") || strstr(values, "PREFIX"))
        return PATH;
    return strchr(values, '|') ? CHOICE : FREE_TEXT;
}

/* The words of "a|b|c" up to a blank, without patterns such as cuda:K, which have capitals. */
static void print_choices(const char *text) {
    for (const char *gap = "";; text++) {
        size_t length = strcspn(text, "| ");
        if (strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == length) {
            printf("%s%.*s", gap, (int)length, text);
            gap = " ";
        }
        text += length;
        if (*text != '|')
            return;
    }
}

/* Where the usage lists the words of the first operand, as in "factor lu|qr A"; or NULL. */
static const char *first_operand_choices(const command *cmd) {
    const char *operand = strchr(cmd->usage, ' ');
    return operand && operand[1 + strcspn(operand + 1, "| ")] == '|' ? operand + 1 : NULL;
}

/* Each up to its last colon, where the size follows. */
static void print_generators(void) {
    const char *last = "";
    for (const char *name = generated_problems; (name = strstr(name, "gen:")); name++) {
        size_t length = strlen("gen:") + strcspn(name + strlen("gen:"), ":") + 1;
        if (strncmp(name, last, length) != 0)
            printf("%s%.*s", *last ? " " : "", (int)length, name);
        last = name;
    }
}

/* For use within single quotes. The characters of `special` get a backslash. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void for_each_option(const command *cmd,
                            void (*print)(const command *, const axeb_option_info *)) {
    listed_option options[MOST_LISTED];
    for (int k = 0, count = list_options(cmd, options); k < count; k++)
        print(cmd, options[k].info);
}

/* ---- bash ---------------------------------------------------------------------------------- */

static void bash_name(const command *cmd, const axeb_option_info *option) {
    (void)cmd;
    printf(" --%s", option->key);
}

static void bash_values(const command *cmd, const axeb_option_info *option) {
    if (value_of(option) == NO_VALUE)
        return;
    printf("    '%s --%s'", cmd->name, option->key);
    if (short_name(option))
        printf(" | '%s -%c'", cmd->name, short_name(option));
    printf(") words='%s", value_of(option) == PATH ? "FILE" : "");
    if (value_of(option) == CHOICE)
        print_choices(option->values);
    puts("' ;;");
}

void bash_tables(void) {
    fputs("    commands) words='", stdout);
    for (const command *const *cmd = commands; *cmd; cmd++)
        printf("%s%s", cmd == commands ? "" : " ", (*cmd)->name);
    fputs("' ;;\n    generators) words='", stdout);
    print_generators();
    puts("' ;;");

    for (const command *const *cmd = commands; *cmd; cmd++) {
        const char *choices = first_operand_choices(*cmd);
        for (int k = 0; k < (*cmd)->most_operands; k++) {
            printf("    '%s %d') words='", (*cmd)->name, k + 1);
            if (k == 0 && choices)
                print_choices(choices);
            else
                fputs("MATRIX", stdout);
            puts("' ;;");
        }
        printf("    '%s options') words='", (*cmd)->name);
        for_each_option(*cmd, bash_name);
        puts("' ;;");
        for_each_option(*cmd, bash_values);
    }
}

/* ---- zsh ----------------------------------------------------------------------------------- */

static void zsh_option(const command *cmd, const axeb_option_info *option) {
    (void)cmd;
    const char *equals = option->values ? "=" : "";
    if (short_name(option))
        printf(" \\\n        {-%c,--%s%s}'[", short_name(option), option->key, equals);
    else
        printf(" \\\n        '--%s%s[", option->key, equals);
    print_quoted(option->help, "[]\\");
    putchar(']');
    if (value_of(option) == CHOICE) {
        printf(":%s:(", option->key);
        print_choices(option->values);
        putchar(')');
    } else if (option->values) {
        putchar(':');
        print_quoted(option->values, ":");
        fputs(value_of(option) == PATH ? ":_files" : ": ", stdout);
    }
    putchar('\'');
}

void zsh_commands(void) {
    for (const command *const *cmd = commands; *cmd; cmd++) {
        printf("    '%s:", (*cmd)->name);
        print_quoted((*cmd)->summary, "");
        puts("'");
    }
}

void zsh_arguments(void) {
    for (const command *const *cmd = commands; *cmd; cmd++) {
        const char *choices = first_operand_choices(*cmd);
        printf("%s)\n    _arguments -S", (*cmd)->name);
        if (choices) {
            fputs(" ':kind:(", stdout);
            print_choices(choices);
            fputs(")'", stdout);
        }
        for (int k = choices != NULL; k < (*cmd)->most_operands; k++)
            fputs(" ':matrix:_axeb_matrix'", stdout);
        for_each_option(*cmd, zsh_option);
        puts(" ;;");
    }
}

void zsh_generators(void) {
    fputs("        ", stdout);
    print_generators();
    putchar('\n');
}

/* ---- fish ---------------------------------------------------------------------------------- */

static void fish_describe(const char *help) {
    fputs(" -d '", stdout);
    print_quoted(help, "\\");
    puts("'");
}

static void fish_option(const command *cmd, const axeb_option_info *option) {
    printf("complete -c axeb -n '__axeb_in %s' -l %s", cmd->name, option->key);
    if (short_name(option))
        printf(" -s %c", short_name(option));
    if (option->values)
        fputs(value_of(option) == PATH ? " -r -F" : " -x", stdout);
    if (value_of(option) == CHOICE) {
        fputs(" -a '", stdout);
        print_choices(option->values);
        putchar('\'');
    }
    fish_describe(option->help);
}

static void fish_operands(const command *cmd) {
    const char *choices = first_operand_choices(cmd);
    if (cmd->most_operands == 0)
        return;
    printf("complete -c axeb -n '__axeb_in %s", cmd->name);
    if (choices) {
        fputs("; and not __fish_seen_subcommand_from ", stdout);
        print_choices(choices);
        fputs("' -a '", stdout);
        print_choices(choices);
        printf("'\ncomplete -c axeb -n '__axeb_in %s; and __fish_seen_subcommand_from ", cmd->name);
        print_choices(choices);
    }
    fputs("' -F -a '", stdout);
    print_generators();
    puts("'");
}

void fish_rules(void) {
    for (const command *const *cmd = commands; *cmd; cmd++) {
        printf("\ncomplete -c axeb -n __fish_use_subcommand -a %s", (*cmd)->name);
        fish_describe((*cmd)->summary);
        fish_operands(*cmd);
        for_each_option(*cmd, fish_option);
    }
}
