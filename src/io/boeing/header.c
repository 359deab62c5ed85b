#include "header.h"

#include <string.h>

#include "boeing.h"
#include "market/market.h"
#include "number.h"
#include "sizes.h"
#include "token.h"

static char upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static bool is_type(const char *text) {
    return text[0] && strchr("RCIPQ", upper(text[0])) && text[1] &&
           strchr("SUHZR", upper(text[1])) && text[2] && strchr("AE", upper(text[2])) &&
           (is_blank(text[3]) || !text[3]);
}

static bool is_integer_format(const char *text) {
    return text[0] == '(' && upper(text[1 + strspn(text + 1, "0123456789")]) == 'I';
}

/* The first word of the next line, or the NUL that ends the text. */
static const char *after_line(const char *text, const char *newline) {
    text += strcspn(text, newline);
    text += *text != '\0';
    return text + strspn(text, " \t");
}

/* Nothing follows counts of 14 columns. The file is cut short, but would pass for a table. */
static bool ends_in_counts(const char *title, const char *counts, const char *type) {
    enum { WIDTH = 14 };
    const char *start = title + strcspn(title, "\r\n");
    start += strspn(start, "\r\n");
    size_t digits = strspn(counts, "0123456789");
    bool is_first_field =
        counts + digits == start + WIDTH || (!counts[digits] && counts > start + WIDTH / 2);
    bool has_words = title + strspn(title, "0123456789+- \t\r\n") < start;
    return has_words && is_first_field && strnlen(type, 3) < 3 && !is_digit(*type);
}

/* A title, a line of counts, and then a type such as RUA. The format on the fourth line gives away
 * a file whose type is damaged. */
bool boeing_is_meant(line ahead) {
    const char *newline = strchr(ahead.at, '\n') ? "\n" : "\r";
    const char *counts = after_line(ahead.at, newline), *type = after_line(counts, newline);
    return is_digit(*counts) && counts + strspn(counts, "0123456789 \t\r\n") >= type &&
           (is_type(type) || is_integer_format(after_line(type, newline)) ||
            ends_in_counts(ahead.at, counts, type));
}

static axeb_status header_line(input *in, line *l) {
    TRY(input_raw_line(in, l));
    return l->at ? AXEB_OK : REFUSE(in, "the file ends within its Harwell-Boeing header");
}

/* A count that is left blank is zero. */
static axeb_status take_optional(const input *in, line *l, const char *what, int64_t *count) {
    *count = 0;
    return line_is_done(l) ? AXEB_OK : take_whole(in, l, what, count);
}

/* Writers often get the numbers of lines wrong, so only the fifth matters: that of the sides. */
static axeb_status read_line_counts(input *in, int *given, bool *has_sides) {
    line l;
    int64_t count = 0;
    TRY(header_line(in, &l));
    for (*given = 0; *given < 5 && !line_is_done(&l); ++*given)
        TRY(take_whole(in, &l, "number of lines", &count));
    *has_sides = *given == 5 && count > 0;
    return AXEB_OK;
}

static axeb_format format_of(const char *type) {
    axeb_format f = {AXEB_COORDINATE, AXEB_FIELD_PATTERN, AXEB_GENERAL};
    const char *letters = "RCI", *field = strchr(letters, upper(type[0]));
    if (field)
        f.field = (axeb_field)(AXEB_FIELD_REAL + (field - letters));
    char symmetry = upper(type[1]);
    if (symmetry == 'S' || symmetry == 'H')
        f.symmetry = AXEB_SYMMETRIC;
    if (symmetry == 'H' && f.field == AXEB_FIELD_COMPLEX)
        f.symmetry = AXEB_HERMITIAN;
    if (symmetry == 'Z')
        f.symmetry = AXEB_SKEW_SYMMETRIC;
    return f;
}

static axeb_status read_type(const input *in, const char *type, axeb_data *d, boeing_header *h) {
    if (!is_type(type))
        return REFUSE(in, "\"%s\" is not a Harwell-Boeing type such as RUA or CSA", type);
    d->format = format_of(type);
    d->width = d->format.field == AXEB_FIELD_COMPLEX ? 2 : 1;
    h->is_elemental = upper(type[2]) == 'E';
    if (h->is_elemental && d->format.field == AXEB_FIELD_PATTERN)
        return REFUSE(in, "%s is an elemental pattern, which has no values to assemble", type);
    if (h->is_elemental && upper(type[1]) == 'R')
        return REFUSE(in, "%s is a rectangular elemental matrix; assemble it first", type);
    return market_conflict(d->format) ? REFUSE(in, "%s", market_conflict(d->format)) : AXEB_OK;
}

static axeb_status read_type_and_sizes(input *in, axeb_data *d, boeing_header *h, bool *is_lower) {
    line l;
    int64_t rows = 0;
    TRY(header_line(in, &l));
    word type = take_word(&l);
    *is_lower = type.text[0] != upper(type.text[0]);
    TRY(read_type(in, type.text, d, h));
    TRY(take_whole(in, &l, "number of rows", &rows));
    TRY(take_whole(in, &l, h->is_elemental ? "number of elements" : "number of columns", &h->runs));
    TRY(take_optional(in, &l, "number of entries", &h->indices));
    if (h->is_elemental)
        TRY(take_whole(in, &l, "number of the elements' values", &h->element_values));
    if (!data_set_sizes(d, rows, h->is_elemental ? rows : h->runs, h->indices))
        return REFUSE(in, "%s", in->arena.heap->message->text);
    if (h->runs < 0 || h->runs > INT32_MAX || h->indices > INT64_MAX / 4)
        return REFUSE(in, "the number of elements or of entries is negative or too large");
    return AXEB_OK;
}

/* A pattern may leave the third format blank, so that of the sides is the last one given. */
static axeb_status read_formats(input *in, const axeb_data *d, boeing_header *h, bool has_sides) {
    line l;
    TRY(header_line(in, &l));
    TRY(take_field_format(in, &l, "pointers", &h->pointer_format));
    TRY(take_field_format(in, &l, "indices", &h->index_format));
    if (d->format.field != AXEB_FIELD_PATTERN || has_sides)
        TRY(take_field_format(in, &l, "values", &h->value_format));
    h->side_format = h->value_format;
    if (has_sides && !line_is_done(&l))
        TRY(take_field_format(in, &l, "right-hand sides", &h->side_format));
    return AXEB_OK;
}

/* F for full or M for sparse; then G if guesses follow, and X if solutions do. */
static axeb_status read_sides_line(input *in, boeing_header *h) {
    line l;
    TRY(header_line(in, &l));
    skip_blanks(&l);
    char form = upper(*l.at);
    if (form != 'F' && form != 'M')
        return REFUSE(in, "line 2 declares right-hand sides, but their type \"%s\" is not F or M",
                      take_word(&l).text);
    for (; l.at < l.end && !is_digit(*l.at); l.at++)
        h->more_follows |= upper(*l.at) == 'G' || upper(*l.at) == 'X';
    h->sides_are_sparse = form == 'M';
    if (h->sides_are_sparse && h->is_elemental)
        return REFUSE(in, "the right-hand sides are elemental; assemble them first");
    TRY(take_whole(in, &l, "number of right-hand sides", &h->sides));
    TRY(take_optional(in, &l, "number of their entries", &h->side_indices));
    if (h->sides > INT32_MAX || h->side_indices < 0 || h->side_indices > INT64_MAX / 4)
        return REFUSE(in, "the number of right-hand sides or of their entries is out of range");
    return AXEB_OK;
}

axeb_status boeing_read_header(input *in, axeb_data *d, boeing_header *h) {
    line title;
    int counts = 0;
    bool has_sides = false, is_lower = false;
    TRY(header_line(in, &title));
    TRY(read_line_counts(in, &counts, &has_sides));
    TRY(read_type_and_sizes(in, d, h, &is_lower));
    d->file = is_lower && counts < 5 ? FILE_RUTHERFORD : FILE_HARWELL;
    TRY(read_formats(in, d, h, has_sides));
    return has_sides ? read_sides_line(in, h) : AXEB_OK;
}
