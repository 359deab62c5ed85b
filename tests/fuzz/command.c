/* The command's arguments, and the way that messages quote them. No command is run. */
#include <stdlib.h>
#include <string.h>

#include "../../cli/arguments.h"
#include "../../cli/text.h"
#include "fuzz.h"

enum { MOST_ARGUMENTS = 16 };

static bool has_controls(const char *text) {
    while ((unsigned char)*text >= ' ' && *text != 0x7f)
        text++;
    return *text != '\0';
}

static void check_quoting(const char *text) {
    printable p;
    CHECK(!has_controls(make_printable(&p, text)));
    bytes quoted = {0};
    FILE *file = open_memstream(&quoted.at, &quoted.count);
    CHECK(file);
    print_json_string(file, text);
    CHECK(fclose(file) == 0 && !has_controls(quoted.at));
    const char *at = quoted.at + 1;
    while (*at && *at != '"')
        at += 1 + (*at == '\\');
    CHECK(*quoted.at == '"' && at == quoted.at + quoted.count - 1);
    free(quoted.at);
}

/* NULs set the arguments apart. */
void fuzz_arguments(bytes given) {
    char *arguments[MOST_ARGUMENTS + 1] = {NULL};
    for (size_t k = 0, at = 0; k < MOST_ARGUMENTS && at < given.count; k++)
        arguments[k] = given.at + at, at += strlen(given.at + at) + 1;
    cli c = {0};
    scan_common_flags(&c, arguments);
    axeb_status status = parse_arguments(&c, arguments);
    CHECK(status == (*c.message ? AXEB_BAD_ARGUMENT : AXEB_OK));
    if (status == AXEB_OK && !c.wants_help) {
        CHECK(c.operand_count >= c.command->least_operands);
        CHECK(c.operand_count <= c.command->most_operands);
        CHECK(c.grid_rows >= 0 && (c.grid_rows > 0) == (c.grid_cols > 0));
    }
    check_quoting(c.message);
    axeb_context_destroy(c.context);
}
