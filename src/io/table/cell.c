#include "cell.h"

#include <math.h>
#include <string.h>

#include "number.h"

static const char digits[] = "0123456789";

bool starts_with_error_value(const char *text) {
    if (*text++ != '#')
        return false;
    size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return (length >= 3 && is_one_of(text[length], "!?")) ||
           (length == 3 && strncmp(text, "N/A", 3) == 0) ||
           (length == 2 && strncmp(text, "NV", 2) == 0);
}

/* ---- Where a cell ends ---- */

static line trimmed(line l) {
    static const char no_break_space[] = "\xc2\xa0";
    while (l.at < l.end && (is_blank(*l.at) || BEGINS_WITH(l, no_break_space)))
        l.at += is_blank(*l.at) ? 1 : 2;
    l = without_final_blanks(l);
    while (l.end - l.at >= 2 && memcmp(l.end - 2, no_break_space, 2) == 0)
        l.end -= 2;
    return l;
}

/* Quotes, and the brackets of (1.5, 2), hide delimiters. */
static char *past_enclosure(line l) {
    if (*l.at == '(') {
        char *close = l.at + 1 + strcspn(l.at + 1, "();");
        return *close == ')' ? close : l.at;
    }
    if (*l.at == '"')
        for (char *at = l.at + 1; (at = memchr(at, '"', (size_t)(l.end - at))); at += 2)
            if (at[1] != '"')
                return at;
    return l.at;
}

/* MATLAB shows a complex number as 1 + 2i. */
static char *end_of_word(line l) {
    for (;;) {
        while (l.at < l.end && !is_blank(*l.at))
            l.at++;
        line next = l;
        skip_blanks(&next);
        if (!is_one_of(*next.at, "+-") || !is_blank(next.at[1]))
            return l.at;
        l.at = next.at + 1;
        skip_blanks(&l);
    }
}

static line cut_cell(line *rest, char delimiter) {
    line l = *rest, scan = *rest;
    while (is_blank(*scan.at) && (*scan.at != '\t' || delimiter != '\t'))
        scan.at++;
    scan.at = past_enclosure(scan);
    if (delimiter == ' ') {
        l.end = rest->at = end_of_word(scan);
        skip_blanks(rest);
        rest->at = rest->at == rest->end ? NULL : rest->at;
        return l;
    }
    char *stop = memchr(scan.at, delimiter, (size_t)(scan.end - scan.at));
    rest->at = stop ? stop + 1 : NULL;
    return (line){l.at, stop ? stop : l.end};
}

/* ---- What it holds ---- */

/* A cell's text with ASCII signs and blanks. A longer one is no number. */
typedef struct spelling {
    char text[1024];
} spelling;

static bool respell(line l, spelling *s) {
    static const struct {
        const char *from;
        char to;
    } twins[] = {{"\xe2\x88\x92", '-'}, {"\xe2\x80\x93", '-'},  {"\xc2\xa0", ' '},
                 {"\xe2\x80\xaf", ' '}, {"\xe2\x80\x99", '\''}, {"\xe2\x80\x89", ' '}};
    size_t length = 0;
    for (; l.at < l.end && *l.at && length < sizeof s->text - 1; length++, l.at++) {
        s->text[length] = *l.at;
        if (l.end - l.at >= 3 && BEGINS_WITH(l, "\xef\xbc")) /* the full-width forms of ! to _ */
            l.at += 2, s->text[length] = (char)(' ' + (*l.at & 0x3f));
        for (size_t k = 0; (*l.at & 0x80) && k < sizeof twins / sizeof *twins; k++)
            if (begins_with(l, twins[k].from, strlen(twins[k].from))) {
                s->text[length] = twins[k].to, l.at += strlen(twins[k].from) - 1;
                break;
            }
    }
    s->text[length] = '\0';
    return l.at == l.end;
}

static char *past_blanks(char *text) {
    return text + strspn(text, " ");
}

/* What follows a first number: nothing, "j", "+2j", " - 2i", or an older NumPy's "+-2j". */
static char *parse_imaginary(char *at, locale_t c_locale, cell *c) {
    if (is_one_of(*at, "ij")) {
        c->value = (scalar){0, c->value.re}, c->is_complex = true;
        return at + 1;
    }
    char *sign = past_blanks(at);
    if (!is_one_of(*sign, "+-"))
        return at;
    at = parse_real(past_blanks(sign + 1), c_locale, &c->value.im);
    c->value.im *= *sign == '-' ? -1 : 1, c->is_complex = true;
    return at && is_one_of(*at, "ij") ? at + 1 : NULL;
}

/* Brackets are for complex numbers only: an accountant's (5) is negative. */
static bool parse_number(char *text, locale_t c_locale, cell *c) {
    bool bracketed = *text == '(';
    char *at = parse_real(past_blanks(text + bracketed), c_locale, &c->value.re);
    if (at && bracketed && *past_blanks(at) == ',') {
        at = parse_real(past_blanks(past_blanks(at) + 1), c_locale, &c->value.im);
        c->is_complex = true;
    } else if (at) {
        at = parse_imaginary(at, c_locale, c);
    }
    return at && (bracketed ? c->is_complex && strcmp(past_blanks(at), ")") == 0 : !*at);
}

static bool parse_with_either_mark(spelling *s, locale_t c_locale, cell *c) {
    c->mark = strchr(s->text, '.') ? '.' : 0;
    if (parse_number(s->text, c_locale, c))
        return true;
    if (c->mark)
        return false;
    for (char *comma = s->text; (comma = strchr(comma, ',')) && is_digit(comma[1]);)
        *comma = '.';
    c->mark = ',', c->is_complex = false, c->value.im = 0;
    return parse_number(s->text, c_locale, c);
}

static bool is_missing(const char *text, locale_t c_locale) {
    static const char *const names[] = {"nan", "na", "n/a", "inf", "infinity", "null", "none", ""};
    const char *bare = text + strspn(text, "+-*?");
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (strcasecmp_l(bare, names[k], c_locale) == 0)
            return *bare || strlen(text) == 1 || *text == '*'; /* ---- is a rule */
    return starts_with_error_value(text);
}

static bool is_grouped(const char *text) {
    const char *at = text + is_one_of(*text, "+-");
    size_t first = strspn(at, digits);
    if (first < 1 || first > 3 || *at == '0' || !is_one_of(at[first], ".,' "))
        return false;
    at += first;
    const char *start = at;
    while (*at == *start && strspn(at + 1, digits) == 3)
        at += 4;
    if (at > start && *at != *start && is_one_of(*at, ".,"))
        at += 1 + strspn(at + 1, digits);
    return at > start && !*at;
}

/* Such as 1.O5, 12%, $5 and l.5, but not x1 or "3 bars". */
static bool resembles_number(const char *text) {
    int figures = 0, others = 0;
    for (const char *at = text; *at; at++) {
        figures += is_digit(*at);
        bool is_exponent =
            at > text && is_digit(at[-1]) && is_one_of(*at, "eE") && is_one_of(at[1], "+-");
        others +=
            !is_digit(*at) && !is_exponent && !is_one_of(*at, "+-.,' ") && (*at & 0xc0) != 0x80;
    }
    if (figures == 0)
        return false;
    if (is_digit(*text) || is_one_of(*text, "+-.,('"))
        return others <= 3;
    bool has_mark = strpbrk(text, ".,");
    return others == 1 &&
           (has_mark || !is_letter(*text) || (is_one_of(*text, "OolI") && figures > 1));
}

static cell_kind classify_other(line text, locale_t c_locale) {
    spelling s;
    if (!respell(text, &s))
        return CELL_TEXT;
    if (is_missing(s.text, c_locale))
        return CELL_MISSING;
    if (is_grouped(s.text))
        return CELL_GROUPED;
    return resembles_number(s.text) ? CELL_MISTYPED : CELL_TEXT;
}

static cell_kind classify(cell *c, locale_t c_locale) {
    if (c->text.at == c->text.end)
        return CELL_EMPTY;
    spelling s;
    if (parse_real(c->text.at, c_locale, &c->value.re) == c->text.end)
        c->mark = memchr(c->text.at, '.', (size_t)(c->text.end - c->text.at)) ? '.' : 0;
    else if (!respell(c->text, &s) || !parse_with_either_mark(&s, c_locale, c))
        return classify_other(c->text, c_locale);
    return isfinite(c->value.re) && isfinite(c->value.im) ? CELL_NUMBER : CELL_MISSING;
}

cell take_cell(line *rest, char delimiter, locale_t c_locale) {
    line whole = cut_cell(rest, delimiter);
    cell c = {.text = trimmed(whole)};
    c.is_padded = c.text.at != whole.at;
    c.is_quoted = c.text.end - c.text.at >= 2 && *c.text.at == '"' && c.text.end[-1] == '"';
    if (c.is_quoted)
        c.text = trimmed((line){c.text.at + 1, c.text.end - 1});
    c.kind = classify(&c, c_locale);
    return c;
}

bool cell_is_count(cell c) {
    return c.kind == CELL_NUMBER && c.text.at + strspn(c.text.at, digits) == c.text.end;
}

bool cell_may_be_grouped(cell c) {
    spelling s;
    return respell(c.text, &s) && is_grouped(s.text);
}
