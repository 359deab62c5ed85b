/* strtod() and printf() are exact but slow, so they get only what 64 bits cannot settle. */
#include "number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decimal.h"

enum { EXACT_POWER = 27 };

static const long double powers_of_ten[EXACT_POWER + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static long double scale(long double x, int64_t exponent) {
    return exponent < 0 ? x / powers_of_ten[-exponent] : x * powers_of_ten[exponent];
}

/* A number's first EXACT_DIGITS digits after its leading zeros. */
typedef struct reading {
    decimal kept;
    int count;
    bool was_cut;
} reading;

static char *take_digits(char *text, reading *r) {
    for (; is_digit(*text); text++)
        if (r->count < EXACT_DIGITS) {
            r->kept.digits = 10 * r->kept.digits + (uint64_t)(*text - '0');
            r->count += r->kept.digits != 0;
        } else {
            r->kept.exponent++, r->was_cut = true;
        }
    return text;
}

/* strtod() knows no D, so an E stands in for it meanwhile. */
static double parse_slowly(char *text, char *letter, const char *end, locale_t c_locale) {
    if (letter == end || (*letter | 0x20) == 'e')
        return strtod_l(text, NULL, c_locale);
    char written = *letter;
    *letter = 'E';
    double value = strtod_l(text, NULL, c_locale);
    *letter = written;
    return value;
}

char *parse_real(char *text, locale_t c_locale, double *value) {
    reading r = {0};
    char *first = text + (*text == '-' || *text == '+'), *letter = take_digits(first, &r);
    if (letter == first && !(*first == '.' && is_digit(first[1])))
        return NULL;
    if (*letter == '.') {
        char *fraction = letter + 1;
        letter = take_digits(fraction, &r);
        r.kept.exponent -= letter - fraction;
    }
    char *end = parse_exponent(letter, &r.kept.exponent);
    if (nearest_double(r.kept, r.was_cut, value))
        *value = *text == '-' ? -*value : *value;
    else
        *value = parse_slowly(text, letter, end, c_locale);
    return end;
}

char *print_count(char *text, uint64_t value) {
    int length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    for (int k = length - 1; k >= 0; k--, value /= 10)
        text[k] = (char)('0' + value % 10);
    return text + length;
}

static decimal without_final_zeros(decimal d) {
    while (d.digits != 0 && d.digits % 10 == 0)
        d.digits /= 10, d.exponent++;
    return d;
}

/* Takes printf()'s digits and leaves its decimal point, which depends on the locale. */
static decimal seventeen_digits(double x) {
    char text[2 * NUMBER_BYTES], *at = text;
    (void)snprintf(text, sizeof text, "%.16e", x);
    decimal d = {.exponent = -16};
    for (; *at != 'e'; at++)
        if (is_digit(*at))
            d.digits = 10 * d.digits + (uint64_t)(*at - '0');
    (void)parse_exponent(at, &d.exponent);
    return without_final_zeros(d);
}

/* Proposes 15, 16 and 17 digits for x > 0, and takes the first that provably reads back. */
static decimal short_digits(double x) {
    int64_t leading = (int64_t)floor(log10(x));
    if (leading >= -EXACT_POWER && leading <= EXACT_POWER) {
        long double unit = scale(x, -leading);
        for (int places = DBL_DIG - 1; places < DBL_DECIMAL_DIG; places++) {
            decimal d = without_final_zeros(
                (decimal){(uint64_t)llrintl(scale(unit, places)), leading - places});
            double back = 0;
            if (nearest_double(d, false, &back) && back == x)
                return d;
        }
    }
    return seventeen_digits(x);
}

/* Writes the digits with a point after the first `whole` of them, if more follow. */
static char *print_with_point(char *text, const char *digits, int64_t count, int64_t whole) {
    for (int64_t k = 0; k < count; k++) {
        if (k == whole)
            *text++ = '.';
        *text++ = digits[k];
    }
    return text;
}

static char *print_decimal(char *text, decimal d) {
    enum { MOST_ZEROS = 4 };
    char padded[NUMBER_BYTES] = "0000", *digits = padded + MOST_ZEROS;
    int64_t count = print_count(digits, d.digits) - digits, leading = count - 1 + d.exponent;
    if (d.exponent <= 0 && leading >= 0)
        return print_with_point(text, digits, count, leading + 1);
    if (leading < 0 && leading >= -MOST_ZEROS)
        return print_with_point(text, digits + leading, count - leading, 1);
    text = print_with_point(text, digits, count, 1);
    *text++ = 'e';
    if (leading < 0)
        *text++ = '-';
    return print_count(text, (uint64_t)(leading < 0 ? -leading : leading));
}

char *print_real(char *text, double value) {
    if (signbit(value))
        *text++ = '-';
    double x = fabs(value);
    if (x < 0x1p53 && x == floor(x))
        return print_count(text, (uint64_t)x);
    return print_decimal(text, short_digits(x));
}
