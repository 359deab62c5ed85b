/* Numbers as text, exactly and in any locale. */
#ifndef AXEB_NUMBER_H
#define AXEB_NUMBER_H

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Adds an exponent such as e-5 or D+03, if there is one, and returns the text after it. */
static inline char *parse_exponent(char *text, int64_t *exponent) {
    const int64_t huge = (int64_t)1 << 40;
    if ((*text | 0x21) != 'e') /* d, D, e or E */
        return text;
    bool is_negative = text[1] == '-';
    char *at = text + 1 + (is_negative | (text[1] == '+'));
    if (!is_digit(*at))
        return text;
    int64_t size = 0;
    for (; is_digit(*at); at++)
        size = size < huge ? 10 * size + (*at - '0') : size;
    *exponent += (1 - 2 * is_negative) * size;
    return at;
}

/* Reads a decimal number, whose exponent may have Fortran's D, and returns the text after it; NULL
 * if there is none. The value is the nearest double, or infinite. The text must be writable. */
char *parse_real(char *text, locale_t c_locale, double *value);

enum { NUMBER_BYTES = 32 };

/* These write at most NUMBER_BYTES, with no final NUL, and return the end. A real must be finite,
 * and reads back as the same bits. */
char *print_count(char *text, uint64_t value);
char *print_real(char *text, double value);

#endif
