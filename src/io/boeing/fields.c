#include "fields.h"

#include <math.h>
#include <string.h>

#include "number.h"
#include "span.h"

enum { WIDEST_FIELD = 100, HUGE_COUNT = 1 << 20, SERIAL_AT = 72, CARD_COLUMNS = 80 };

static bool take_one_of(line *l, const char *set) {
    bool found = l->at < l->end && is_one_of(*l->at, set);
    l->at += found;
    return found;
}

/* Gives `absent` if no digit comes. */
static int64_t take_count(line *l, int64_t absent) {
    int64_t count = l->at < l->end && is_digit(*l->at) ? 0 : absent;
    for (; l->at < l->end && is_digit(*l->at); l->at++)
        count = smaller(10 * count + (*l->at - '0'), HUGE_COUNT);
    return count;
}

static int64_t take_signed_count(line *l, int64_t absent) {
    bool negative = l->at < l->end && *l->at == '-';
    (void)take_one_of(l, "+-");
    return (negative ? -1 : 1) * take_count(l, absent);
}

/* ---- Formats ---- */

/* What follows the letter: the 24.16E3 of E24.16E3. */
static void take_descriptor(line *l, bool is_real, field_format *f) {
    (void)take_one_of(l, "SNsn");
    skip_blanks(l);
    f->width += take_count(l, 0);
    int64_t decimals = take_one_of(l, ".") ? take_count(l, 0) : 0;
    f->decimals = is_real ? decimals : 0;
    if (take_one_of(l, "Ee"))
        (void)take_count(l, 0);
}

/* A skip within a repeated group widens the field, and one before it indents the line. */
static bool parse_format(line *l, field_format *f) {
    int depth = 1, descriptors = 0;
    while (depth > 0 && descriptors <= 1) {
        skip_blanks(l);
        int64_t count = take_signed_count(l, 1);
        skip_blanks(l);
        bool is_real = is_one_of(*l->at, "EDFGedfg"), is_group = *l->at == '(';
        if (count < 1 && !is_one_of(*l->at, "Pp"))
            return false;
        if (take_one_of(l, "Pp")) {
            f->scale = count;
        } else if (take_one_of(l, "Xx")) {
            *(depth > 1 ? &f->width : &f->indent) += descriptors && depth == 1 ? 0 : count;
        } else if (take_one_of(l, "(IEDFGiedfg")) {
            f->per_line = smaller(f->per_line * count, HUGE_COUNT);
            depth += is_group, descriptors += !is_group;
            if (!is_group)
                take_descriptor(l, is_real, f);
        } else if (take_one_of(l, ")")) {
            depth--;
        } else if (!take_one_of(l, ",")) {
            return false;
        }
    }
    return descriptors == 1 && f->width > 0 && f->width <= WIDEST_FIELD;
}

axeb_status take_field_format(const input *in, line *l, const char *what, field_format *format) {
    skip_blanks(l);
    line start = *l;
    *format = (field_format){.per_line = 1};
    if (l->at == l->end)
        return REFUSE(in, "the line ends before the format of the %s", what);
    if (!take_one_of(l, "(") || !parse_format(l, format))
        return REFUSE(in, "the format of the %s, \"%s\", is not like (16I5) or (1P,4E20.12)", what,
                      take_word(&start).text);
    return AXEB_OK;
}

/* ---- Fields ---- */

static line trimmed(line l) {
    while (l.at < l.end && is_blank(*l.at))
        l.at++;
    return without_final_blanks(l);
}

/* A minus after an exponent starts the next number. */
static line cut_word(line *l) {
    line w = trimmed(*l);
    bool has_exponent = false;
    for (w.end = w.at; w.end < l->end && !is_blank(*w.end); w.end++) {
        if (has_exponent && *w.end == '-' && is_digit(w.end[-1]))
            break;
        has_exponent |= *w.end == 'E';
    }
    l->at = w.end;
    return w;
}

/* Some writers, SciPy among them, declare one width and use another. */
static bool has_a_word_for_each_field(line l, int64_t count, int64_t width) {
    for (; l.at < l.end; count--) {
        line w = cut_word(&l);
        if (w.end - w.at > width)
            return false;
    }
    return count == 0;
}

/* Punched cards had one in their last columns. */
static bool has_serial_number(line card) {
    return card.end - card.at == CARD_COLUMNS && !strpbrk(card.at + SERIAL_AT, ".+-");
}

/* Fortran ignores what follows the fields, but a number that runs past them would be cut. */
static axeb_status next_line(fields *f) {
    const field_format *format = &f->format;
    line l;
    TRY(input_raw_line(f->in, &l));
    if (!l.at)
        return REFUSE(f->in, "the file ends before %s %lld of %lld", f->what,
                      (long long)f->taken + 1, (long long)f->count);
    int64_t due = smaller(format->per_line, f->count - f->taken), length = l.end - l.at;
    int64_t full = format->indent + format->per_line * format->width;
    if (l.end == f->in->end && length < format->indent + due * (format->width - f->is_narrow))
        return REFUSE(f->in, "the file ends within this line; if that is whole, add a line break");
    f->is_narrow = length == full - format->per_line;
    if (full <= SERIAL_AT && has_serial_number(l))
        length = SERIAL_AT, l.end = l.at + SERIAL_AT;
    f->rest = trimmed(l);
    f->by_words = has_a_word_for_each_field(f->rest, due, format->width);
    if (f->by_words)
        return AXEB_OK;
    if (length > full && !is_blank(l.at[full]))
        return REFUSE(f->in, "the line is longer than its format's %lld columns", (long long)full);
    f->rest = without_final_blanks(
        (line){l.at + smaller(format->indent, length), l.at + smaller(length, full)});
    return AXEB_OK;
}

/* The field without the blanks around it. */
static axeb_status next_field(fields *f, line *field) {
    while (!f->rest.at || f->rest.at >= f->rest.end)
        TRY(next_line(f));
    f->taken++;
    if (f->by_words) {
        *field = cut_word(&f->rest);
        return AXEB_OK;
    }
    char *start = f->rest.at;
    f->rest.at += smaller(f->format.width, f->rest.end - start);
    *field = trimmed((line){start, f->rest.at});
    return AXEB_OK;
}

static axeb_status refuse_field(const fields *f, line field, const char *fault) {
    char text[WIDEST_FIELD + 1] = {0};
    for (int64_t k = 0; k < field.end - field.at; k++)
        text[k] = (char)(field.at[k] >= ' ' && field.at[k] <= '~' ? field.at[k] : '?');
    return REFUSE(f->in, "the %s \"%s\" %s", f->what, text, fault);
}

axeb_status fields_take_whole(fields *f, int64_t *value) {
    line field;
    TRY(next_field(f, &field));
    line l = field;
    (void)take_one_of(&l, "+");
    *value = take_decimal(&l);
    if (l.at < l.end || field.at == field.end)
        return refuse_field(f, field, "is not a positive whole number of its format's width");
    return AXEB_OK;
}

/* Respells a field as C would. An exponent may lack its letter, as in 1.5-120, or have a blank for
 * its sign, as in 1.5E 03. */
static bool respell(line l, const field_format *format, char *text) {
    const char *first = l.at;
    (void)take_one_of(&l, "+-");
    while (l.at < l.end && (is_digit(*l.at) || *l.at == '.'))
        l.at++;
    size_t length = (size_t)(l.at - first);
    memcpy(text, first, length);
    int64_t exponent = -format->scale;
    if (l.at < l.end) {
        if (take_one_of(&l, "EDQedq"))
            (void)take_one_of(&l, " ");
        exponent = take_signed_count(&l, 0);
        if (l.at < l.end || !is_digit(l.end[-1]))
            return false;
    }
    exponent -= memchr(first, '.', length) ? 0 : format->decimals;
    text[length] = 'E', text[length + 1] = exponent < 0 ? '-' : '+';
    *print_count(text + length + 2, (uint64_t)larger(exponent, -exponent)) = '\0';
    return true;
}

/* A blank field among others is zero. */
axeb_status fields_take_real(fields *f, double *value) {
    char text[WIDEST_FIELD + NUMBER_BYTES] = {0};
    line field;
    TRY(next_field(f, &field));
    *value = 0;
    if (field.at == field.end)
        return AXEB_OK;
    const char *end =
        respell(field, &f->format, text) ? parse_real(text, f->in->c_locale, value) : NULL;
    if (!end || *end)
        return refuse_field(f, field, "is not a finite number of its format's width");
    return isfinite(*value) ? AXEB_OK : refuse_field(f, field, "overflows double precision");
}
