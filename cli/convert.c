/* axeb convert */
#include <fnmatch.h>
#include <string.h>

#include "matrix.h"

enum { LAYOUT, FIELD, SYMMETRY, SIDES };

static const char *word_for(int flag, int value) {
    if (flag == LAYOUT)
        return axeb_layout_name((axeb_layout)value);
    if (flag == FIELD)
        return axeb_field_name((axeb_field)value);
    return axeb_symmetry_name((axeb_symmetry)value);
}

/* The value that a flag names, or 0 without the flag. */
static axeb_status read_choice(cli *c, int flag, int *value) {
    const axeb_option_info *option = &c->command->flags[flag];
    if (!c->flags[flag])
        return AXEB_OK;
    for (*value = 1; word_for(flag, *value); ++*value)
        if (strcmp(word_for(flag, *value), c->flags[flag]) == 0)
            return AXEB_OK;
    return FAIL(c, AXEB_BAD_ARGUMENT, "%s takes one of %s, not \"%s\"", option->key, option->values,
                c->flags[flag]);
}

static bool is_named_like(const char *path, const char *pattern) {
    return fnmatch(pattern, path, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

/* Only Matrix Market has a choice of forms. */
static bool has_one_form(const char *path) {
    return is_named_like(path, "*.@(npy|npz|csv|txt)?(.gz)");
}

/* What is written unless a flag says otherwise. */
static axeb_format form_for(const char *path, axeb_format source) {
    if (!has_one_form(path))
        return source;
    return (axeb_format){is_named_like(path, "*.npz?(.gz)") ? source.layout : AXEB_ARRAY,
                         source.field == AXEB_FIELD_COMPLEX ? source.field : AXEB_FIELD_REAL,
                         AXEB_GENERAL};
}

static axeb_status write_as(cli *c, axeb_data *data, const char *path, axeb_format format) {
    if (axeb_data_format(data).layout == AXEB_ARRAY) {
        axeb_dense dense;
        TRY(library(c, axeb_data_dense(data, &dense)));
        return library(c, axeb_write_dense(c->context, path, &dense, &format));
    }
    matrix a;
    TRY(view_matrix(c, data, &a));
    return write_matrix(c, &a, path, format);
}

static axeb_status convert(cli *c, axeb_data *data, const int *chosen) {
    const char *path = c->operands[1];
    if (!data)
        return FAIL(c, AXEB_BAD_ARGUMENT, "%s has no right-hand sides", c->operands[0]);
    axeb_format f = form_for(path, axeb_data_format(data));
    f.layout = chosen[LAYOUT] ? (axeb_layout)chosen[LAYOUT] : f.layout;
    f.field = chosen[FIELD] ? (axeb_field)chosen[FIELD] : f.field;
    f.symmetry = chosen[SYMMETRY] ? (axeb_symmetry)chosen[SYMMETRY] : f.symmetry;
    axeb_status status = write_as(c, data, path, f);

    /* Summed duplicates, huge integers and the zeros of an array outgrow the source's field. */
    if (status == AXEB_BAD_ARGUMENT && !chosen[FIELD] &&
        (f.field == AXEB_FIELD_PATTERN || f.field == AXEB_FIELD_INTEGER)) {
        c->message[0] = '\0';
        f.field = AXEB_FIELD_REAL;
        status = write_as(c, data, path, f);
    }
    TRY(status);

    if (!is_standard_output(path))
        report_line(c, "written", "%s: %s %s %s", path, axeb_layout_name(f.layout),
                    axeb_field_name(f.field), axeb_symmetry_name(f.symmetry));
    if (axeb_data_sides(data))
        report_line(c, "left out", "the right-hand sides in A's file; --sides writes those");
    if (report_json(c, AXEB_OK)) {
        json_text(&c->json, "output", path);
        json_text(&c->json, "layout", axeb_layout_name(f.layout));
        json_text(&c->json, "field", axeb_field_name(f.field));
        json_text(&c->json, "symmetry", axeb_symmetry_name(f.symmetry));
    }
    return AXEB_OK;
}

static axeb_status run(cli *c) {
    int chosen[SYMMETRY + 1] = {0};
    for (int flag = LAYOUT; flag <= SYMMETRY; flag++)
        TRY(read_choice(c, flag, &chosen[flag]));
    if (has_one_form(c->operands[1]) && (chosen[LAYOUT] || chosen[FIELD] || chosen[SYMMETRY]))
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "--layout, --field and --symmetry apply only to Matrix Market files");
    TRY(claim_output(c, c->operands[1]));
    axeb_data *data = NULL;
    TRY(load_input(c, c->operands[0], 0, &data));
    axeb_status status = convert(c, c->flags[SIDES] ? axeb_data_sides(data) : data, chosen);
    axeb_data_destroy(data);
    return status;
}

const command convert_command = {
    .name = "convert",
    .usage = "convert A OUT",
    .summary = "write a matrix, in another form if asked",
    .details =
        "Writes A to OUT, whose name gives the format: .mtx, .npy, .csv or .txt, each with .gz\n"
        "to compress, or SciPy's .npz; - is standard output. Entries are sorted and duplicates\n"
        "summed. A choice that would lose values is refused.\n",
    .least_operands = 2,
    .most_operands = 2,
    .flags = {[LAYOUT] = {"layout", "coordinate|array", "as A", "list entries, or all values"},
              [FIELD] = {"field", "real|complex|integer|pattern", "as A, or real if need be",
                         "the kind of value"},
              [SYMMETRY] = {"symmetry", "general|symmetric|skew-symmetric|hermitian", "as A",
                            "all but general store one triangle"},
              [SIDES] = {"sides", NULL, NULL, "write the right-hand sides in A's file, and not A"}},
    .run = run,
};
