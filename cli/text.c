#include "text.h"

#include <stdbool.h>
#include <string.h>

typedef struct character {
    unsigned code;
    int bytes;
    bool is_valid;
} character;

/* What is malformed, overlong or a surrogate gives one invalid byte. */
static character decode(const char *text) {
    static const unsigned least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const character invalid = {0xFFFD, 1, false};
    const unsigned char *s = (const unsigned char *)text;
    if (s[0] < 0x80)
        return (character){s[0], 1, true};
    if (s[0] < 0xC0 || s[0] > 0xF4)
        return invalid;
    int bytes = 2 + (s[0] >= 0xE0) + (s[0] >= 0xF0);
    unsigned code = s[0] & (0x7FU >> bytes);
    for (int k = 1; k < bytes; k++) {
        if ((s[k] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (s[k] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[bytes] || code > 0x10FFFF || is_surrogate ? invalid
                                                                  : (character){code, bytes, true};
}

static bool is_printable(character c) {
    bool is_control = c.code < ' ' || (c.code >= 0x7F && c.code <= 0x9F);
    bool breaks_or_reverses_lines =
        (c.code >= 0x2028 && c.code <= 0x202E) || (c.code >= 0x2066 && c.code <= 0x2069);
    bool is_barred_from_xml = c.code == 0xFFFE || c.code == 0xFFFF;
    return c.is_valid && !is_control && !breaks_or_reverses_lines && !is_barred_from_xml;
}

const char *make_printable(printable *p, const char *text) {
    enum { MOST_FOR_A_CHARACTER = sizeof "\\xef\\xbf\\xbf" };
    char *at = p->text;
    while (*text && at + MOST_FOR_A_CHARACTER <= p->text + sizeof p->text) {
        character c = decode(text);
        for (int k = 0; k < c.bytes; k++, text++)
            if (is_printable(c))
                *at++ = *text;
            else
                at += snprintf(at, sizeof "\\xff", "\\x%02x", (unsigned char)*text);
    }
    *at = '\0';
    return p->text;
}

void print_line_from(FILE *file, const char *prefix, const char *format, va_list arguments) {
    char line[LONGEST_TEXT];
    vsnprintf(line, sizeof line, format, arguments);
    printable p;
    fprintf(file, "%s%s\n", prefix, make_printable(&p, line));
}

void print_line(FILE *file, const char *prefix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line_from(file, prefix, format, arguments);
    va_end(arguments);
}

void print_json_string(FILE *file, const char *text) {
    fputc('"', file);
    while (*text) {
        character c = decode(text);
        if (!is_printable(c))
            fprintf(file, "\\u%04x", c.code);
        else
            fprintf(file, "%s%.*s", strchr("\"\\", *text) ? "\\" : "", c.bytes, text);
        text += c.bytes;
    }
    fputc('"', file);
}
