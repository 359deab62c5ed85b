#include "generate.h"

#include <stdlib.h>
#include <string.h>

#include "number.h"
#include "sizes.h"

static const char prefix[] = "gen:";

/* A sparse problem's rows number the product of (size - margin)^power over its sizes. A dense
 * problem's sizes are its rows and its columns, and one size stands for both. */
typedef struct generator {
    const char *usage;
    int sizes, margin, power;
    axeb_layout layout;
    axeb_symmetry symmetry;
    int row_length; /* of a sparse problem, away from its edges */
    axeb_status (*fill)(axeb_data *d, const int64_t *sizes, int64_t first); /* if it is sparse */
    axeb_status (*fill_portion)(axeb_data *part, const portion *p);         /* if it is dense */
} generator;

enum { GENERATORS = 8, MOST_SIZES = 3 };

static const generator generators[GENERATORS] = {
    {"gen:poisson5:N", 1, 0, 2, AXEB_COORDINATE, AXEB_SYMMETRIC, 5, .fill = generate_poisson5},
    {"gen:poisson7:N", 1, 0, 3, AXEB_COORDINATE, AXEB_SYMMETRIC, 7, .fill = generate_poisson7},
    {"gen:poisson27:N", 1, 0, 3, AXEB_COORDINATE, AXEB_SYMMETRIC, 27, .fill = generate_poisson27},
    {"gen:convdiff7:N", 1, 0, 3, AXEB_COORDINATE, AXEB_GENERAL, 7, .fill = generate_convdiff7},
    {"gen:sphere:NRxNTxNP", 3, 2, 1, AXEB_COORDINATE, AXEB_SYMMETRIC, 7, .fill = generate_sphere},
    {"gen:mesh:ROWS", 1, 0, 1, AXEB_COORDINATE, AXEB_SYMMETRIC, 15, .fill = generate_mesh},
    {"gen:random:N or gen:random:MxN", 2, 0, 1, AXEB_ARRAY, AXEB_GENERAL,
     .fill_portion = generate_random},
    {"gen:flipped:N", 1, 0, 1, AXEB_ARRAY, AXEB_GENERAL, .fill_portion = generate_flipped},
};

bool names_generator(const char *name) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* The length of "gen:poisson7", up to the colon before the sizes. */
static size_t kind_length(const char *name) {
    return strlen(prefix) + strcspn(name + strlen(prefix), ":");
}

bool lacks_generator_prefix(const char *name) {
    for (const generator *g = generators; g < generators + GENERATORS; g++) {
        const char *kind = g->usage + strlen(prefix);
        if (strncmp(name, kind, strcspn(kind, ":") + 1) == 0)
            return true;
    }
    return false;
}

static axeb_status find_generator(const char *name, message *m, const generator **found) {
    size_t length = kind_length(name);
    for (*found = generators; *found < generators + GENERATORS; ++*found)
        if (kind_length((*found)->usage) == length && !strncmp(name, (*found)->usage, length))
            return AXEB_OK;
    message_set(m, "%.200s: no such generator; there are %s", name, generators[0].usage);
    for (int k = 1; k < GENERATORS; k++)
        message_set(m, "%s, %s", m->text, generators[k].usage);
    return AXEB_BAD_ARGUMENT;
}

/* Reads ":20x30x40". */
static bool parse_sizes(const generator *g, const char *text, int64_t *sizes) {
    for (int k = 0; k < g->sizes; k++) {
        if (text[0] != (k == 0 ? ':' : 'x') || !is_digit(text[1]))
            return false;
        char *end = NULL;
        sizes[k] = strtoll(text + 1, &end, 10);
        if (sizes[k] <= g->margin)
            return false;
        text = end;
        if (g->layout == AXEB_ARRAY && *text == '\0')
            break;
    }
    return *text == '\0';
}

static double sparse_rows(const generator *g, const int64_t *sizes) {
    double rows = 1;
    for (int k = 0; k < g->sizes * g->power; k++)
        rows *= (double)(sizes[k % g->sizes] - g->margin);
    return rows;
}

static axeb_status outline(axeb_data *d, const char *name, const generator **found,
                           int64_t *sizes) {
    message *m = d->arena.heap->message;
    TRY(find_generator(name, m, found));
    const generator *g = *found;
    if (!parse_sizes(g, name + kind_length(name), sizes))
        return FAIL(m, AXEB_BAD_ARGUMENT, "%.200s: write %s, with whole numbers of %d or more",
                    name, g->usage, g->margin + 1);

    bool is_dense = g->layout == AXEB_ARRAY;
    double rows = is_dense ? (double)sizes[0] : sparse_rows(g, sizes);
    double cols = is_dense && sizes[1] ? (double)sizes[1] : rows;
    if (rows > INT32_MAX || cols > INT32_MAX)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%.200s: that is more than the limit of %d %s", name,
                    INT32_MAX, rows > INT32_MAX ? "rows" : "columns");

    d->rows = (int64_t)rows, d->cols = (int64_t)cols;
    d->width = 1;
    d->format = (axeb_format){g->layout, AXEB_FIELD_REAL, g->symmetry};
    return AXEB_OK;
}

axeb_status generate_outline(axeb_data *d, const char *name) {
    const generator *g = NULL;
    return outline(d, name, &g, (int64_t[MOST_SIZES]){0});
}

axeb_status generate_portion(axeb_data *part, const char *name, const portion *p) {
    const generator *g = NULL;
    TRY(find_generator(name, part->arena.heap->message, &g));
    return g->fill_portion(part, p);
}

axeb_status generate_rows(axeb_data *part, const char *name, int64_t first, double fraction) {
    const generator *g = NULL;
    int64_t sizes[MOST_SIZES] = {0};
    axeb_data whole = {.arena = {.heap = part->arena.heap}};
    TRY(outline(&whole, name, &g, sizes));
    TRY(data_check_sparse_room(&whole, g->row_length * whole.rows, fraction));
    size_t row_bytes = (size_t)g->row_length * (sizeof *part->columns + sizeof *part->values);
    TRY(require_memory(part->arena.heap, (double)part->rows * (double)row_bytes));
    return g->fill(part, sizes, first);
}

static cyclic undivided(int64_t length) {
    return (cyclic){length, length, length, .processes = 1};
}

axeb_status generate(axeb_data *d, const char *name) {
    const generator *g = NULL;
    TRY(outline(d, name, &g, (int64_t[MOST_SIZES]){0}));
    if (g->fill)
        return generate_rows(d, name, 0, 1);
    TRY(data_take_unset_dense(d));
    return g->fill_portion(d, &(portion){.rows = undivided(d->rows), .cols = undivided(d->cols)});
}
