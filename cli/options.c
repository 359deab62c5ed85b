#include "options.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *const sparse_options[] = {"x0",        "relative-to", "max-iter",
                                      "no-direct", "max-memory",  NULL};
const char *const krylov_options[] = {"precond", "factor-precision", "restart",
                                      "overlap", "schwarz",          NULL};
const char *const ilu_options[] = {"ordering",       "matching", "scaling",    "fill-level",
                                   "drop-tolerance", "max-fill", "relaxation", NULL};
const char *const dense_options[] = {"block", "ring-fragments", "ring-fragment-bytes", NULL};
const char *const lu_options[] = {"no-pivot", NULL};
const char *const grid_options[] = {"transport", "message-bytes", NULL};
const char *const hidden_options[] = {"no-checks", NULL};

int library_option(const char *key) {
    for (int k = 0; k < MOST_OPTIONS && axeb_option_at(k); k++)
        if (strcmp(axeb_option_at(k)->key, key) == 0)
            return k;
    return -1;
}

int own_flag(const command *cmd, const char *key) {
    for (int k = 0; k < MOST_FLAGS && cmd->flags[k].key; k++)
        if (strcmp(cmd->flags[k].key, key) == 0)
            return k;
    return -1;
}

/* The value on the command line, or NULL. */
static const char *given(const cli *c, const char *key) {
    int flag = own_flag(c->command, key), option = library_option(key);
    return flag >= 0 ? c->flags[flag] : option >= 0 ? c->options[option] : NULL;
}

static const char *from_environment(const char *key) {
    char name[64];
    snprintf(name, sizeof name, "AXEB_%s", key);
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    return getenv(name);
}

static const char *asked_for(const cli *c, const char *key) {
    return given(c, key) ? given(c, key) : from_environment(key);
}

bool option_is(const cli *c, const char *key, const char *value) {
    const char *found = asked_for(c, key);
    return found && strcmp(found, value) == 0;
}

bool is_named(const cli *c, const char *key) {
    return asked_for(c, key) && !option_is(c, key, "auto");
}

bool names_lu(const cli *c) {
    return option_is(c, "method", "lu") || option_is(c, "method", "refine");
}

bool names_dense_method(const cli *c) {
    return names_lu(c) || option_is(c, "method", "qr");
}

bool names_sparse_method(const cli *c) {
    return is_named(c, "method") && !names_dense_method(c);
}

int cpu_threads(const cli *c) {
    const char *text = asked_for(c, "threads");
    int threads = text ? (int)strtol(text, NULL, 10) : 0;
    axeb_device_info cpu = {.size = sizeof cpu, .units = 1};
    if (threads == 0)
        (void)axeb_device_at(c->context, 0, &cpu);
    return threads > 0 ? threads : cpu.units;
}

/* Reads a number from 1 up that ends at `stop`, and moves past both. Gives 0 if there is none. */
static int take_count(const char **text, char stop) {
    char *end = NULL;
    long count = isdigit((unsigned char)**text) ? strtol(*text, &end, 10) : 0;
    if (count < 1 || count > INT_MAX || *end != stop)
        return 0;
    *text = end + 1;
    return (int)count;
}

axeb_status read_grid(cli *c) {
    const char *text = given(c, "grid"), *rest = text;
    if (!text || strcmp(text, "auto") == 0)
        return AXEB_OK;
    c->grid_rows = take_count(&rest, 'x');
    c->grid_cols = c->grid_rows ? take_count(&rest, '\0') : 0;
    if (!c->grid_cols)
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "--grid takes rows and columns of ranks, as in 2x3, not \"%s\"", text);
    return AXEB_OK;
}

axeb_status drop_hidden_options(cli *c) {
    TRY(refuse_options(c, hidden_options, "the command"));
    for (const char *const *key = hidden_options; *key; key++)
        TRY(library(c, axeb_set_option(c->context, *key, NULL)));
    return AXEB_OK;
}

bool is_listed(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys != NULL;
}

axeb_status refuse_sparse_options(cli *c, const char *work) {
    TRY(refuse_options(c, sparse_options, work));
    TRY(refuse_options(c, krylov_options, work));
    return refuse_options(c, ilu_options, work);
}

axeb_status refuse_options(cli *c, const char *const *keys, const char *work) {
    static const char *const asks_nothing[] = {"auto", "none", "off", "natural", NULL};
    for (; *keys; keys++) {
        const char *value = given(c, *keys);
        if (value && !is_listed(value, asks_nothing))
            return FAIL(c, AXEB_BAD_ARGUMENT, "--%s does not apply to %s", *keys, work);
    }
    return AXEB_OK;
}
