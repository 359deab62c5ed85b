#include "header.h"

#include <string.h>

#include "market.h"
#include "sizes.h"
#include "token.h"

#define NAME_IN(names, k)                                                                          \
    ((k) > 0 && (size_t)(k) <= sizeof(names) / sizeof *(names) ? (names)[(k)-1] : NULL)

const char *market_layout_name(int layout) {
    static const char *const names[] = {"coordinate", "array"};
    return NAME_IN(names, layout);
}

const char *market_field_name(int field) {
    static const char *const names[] = {"real", "complex", "integer", "pattern"};
    return NAME_IN(names, field);
}

const char *market_symmetry_name(int symmetry) {
    static const char *const names[] = {"general", "symmetric", "skew-symmetric", "hermitian"};
    return NAME_IN(names, symmetry);
}

const char *market_conflict(axeb_format format) {
    if (format.field == AXEB_FIELD_PATTERN && format.layout == AXEB_ARRAY)
        return "an array cannot be a pattern";
    if (format.field == AXEB_FIELD_PATTERN && format.symmetry == AXEB_SKEW_SYMMETRIC)
        return "a pattern cannot be skew-symmetric";
    return NULL;
}

static bool is_word(const input *in, const char *text, const char *name) {
    return strcasecmp_l(text, name, in->c_locale) == 0;
}

/* The value that has this name, or 0. */
static int look_up(const input *in, word w, const char *(*name_of)(int)) {
    for (int value = 1; name_of(value); value++)
        if (is_word(in, w.text, name_of(value)))
            return value;
    return 0;
}

static axeb_status refuse_word(const input *in, word w, const char *what, const char *choices) {
    if (!w.text[0])
        return REFUSE(in, "the banner lacks the %s: %s", what, choices);
    return REFUSE(in, "unknown %s \"%s\"; it must be %s", what, w.text, choices);
}

/* A table's comments start with % too, so a damaged or misplaced banner must not pass for one. */
bool market_is_meant(line ahead) {
    static const char *const signs[] = {"matrixmarket", "matrix coordinate", "matrix array "};
    for (skip_blanks(&ahead); ahead.at < ahead.end; skip_blanks(&ahead)) {
        char start[64] = "";
        size_t length = strcspn(ahead.at, "\r\n");
        for (size_t k = 0; k < length && k < sizeof start - 1; k++)
            start[k] = (char)(ahead.at[k] | (is_letter(ahead.at[k]) ? 0x20 : 0));
        for (size_t k = 0; k < sizeof signs / sizeof *signs; k++)
            if (strstr(start, signs[k]) && *start != '#')
                return true;
        if (*start != '%')
            return false;
        ahead.at += length;
    }
    return false;
}

static axeb_status refuse_banner(const input *in, line first) {
    return REFUSE(in,
                  "this is not a Matrix Market file: it starts with \"%s\", not with a banner such "
                  "as \"%%%%MatrixMarket matrix coordinate real general\"",
                  take_word(&first).text);
}

static axeb_status read_format(const input *in, line *l, axeb_format *format) {
    word w = take_word(l);
    format->layout = (axeb_layout)look_up(in, w, market_layout_name);
    if (!format->layout)
        return refuse_word(in, w, "layout", "coordinate or array");

    w = take_word(l);
    format->field = (axeb_field)look_up(in, w, market_field_name);
    if (is_word(in, w.text, "double"))
        format->field = AXEB_FIELD_REAL;
    if (is_word(in, w.text, "unsigned-integer"))
        format->field = AXEB_FIELD_INTEGER;
    if (!format->field)
        return refuse_word(in, w, "field", "real, complex, integer or pattern");

    w = take_word(l);
    format->symmetry = (axeb_symmetry)look_up(in, w, market_symmetry_name);
    if (!format->symmetry)
        return refuse_word(in, w, "symmetry", "general, symmetric, skew-symmetric or hermitian");
    if (format->symmetry == AXEB_HERMITIAN && format->field != AXEB_FIELD_COMPLEX)
        format->symmetry = AXEB_SYMMETRIC;

    if (!line_is_done(l))
        return REFUSE(in, "unexpected \"%s\" at the end of the banner", take_word(l).text);
    return market_conflict(*format) ? REFUSE(in, "%s", market_conflict(*format)) : AXEB_OK;
}

static axeb_status read_banner(input *in, axeb_format *format, bool *is_vector) {
    line first;
    TRY(input_line(in, &first));
    if (!first.at)
        return REFUSE(in, "the file is empty");
    line l = first;
    l.at += strspn(l.at, "%");
    if (!is_word(in, take_word(&l).text, "MatrixMarket"))
        return refuse_banner(in, first);

    word object = take_word(&l);
    *is_vector = is_word(in, object.text, "vector");
    if (!*is_vector && !is_word(in, object.text, "matrix"))
        return refuse_word(in, object, "object", "matrix or vector");
    return read_format(in, &l, format);
}

static axeb_status take_size(input *in, line *l, const char *what, int64_t most, int64_t *size) {
    TRY(take_whole(in, l, what, size));
    if (*size < 0)
        return REFUSE(in, "the %s is negative: %lld", what, (long long)*size);
    if (*size > most)
        return REFUSE(in, "the %s, %lld, is above the limit of %lld", what, (long long)*size,
                      (long long)most);
    return AXEB_OK;
}

static int64_t array_entries(const axeb_data *d) {
    if (d->format.symmetry == AXEB_GENERAL)
        return d->rows * d->cols;
    return d->rows * (d->rows + (d->format.symmetry == AXEB_SKEW_SYMMETRIC ? -1 : 1)) / 2;
}

static axeb_status read_sizes(input *in, axeb_data *d, market_header *header) {
    line l;
    TRY(input_data_line(in, &l));
    if (!l.at)
        return REFUSE(in, "the file ends before the line that gives its size");
    header->size_line = in->line_number;
    d->cols = 1;
    TRY(take_size(in, &l, "number of rows", INT32_MAX, &d->rows));
    if (!header->is_vector)
        TRY(take_size(in, &l, "number of columns", INT32_MAX, &d->cols));
    if (d->format.layout == AXEB_COORDINATE)
        TRY(take_size(in, &l, "number of entries", MOST_ENTRIES, &header->entries));
    else
        header->entries = array_entries(d);
    if (!line_is_done(&l))
        return REFUSE(in, "unexpected \"%s\" after the sizes of this %s file", take_word(&l).text,
                      market_layout_name((int)d->format.layout));
    return AXEB_OK;
}

axeb_status market_read_header(input *in, axeb_data *d, market_header *header) {
    TRY(read_banner(in, &d->format, &header->is_vector));
    d->width = d->format.field == AXEB_FIELD_COMPLEX ? 2 : 1;
    TRY(read_sizes(in, d, header));
    if (!data_set_sizes(d, d->rows, d->cols, header->entries))
        return REFUSE(in, "%s", in->arena.heap->message->text);
    return AXEB_OK;
}
