/* Numbers read eight bytes at a time, so that their lengths cost few mispredicted branches. The
 * text must end in a byte that is no part of a number, with seven more that may be read. */
#ifndef AXEB_SCAN_H
#define AXEB_SCAN_H

#include <endian.h>
#include <math.h>

#include "decimal.h"
#include "number.h"

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Appends up to eight digits to *digits, which may wrap around, and returns how many. */
static inline int scan_eight(const char *text, uint64_t *digits) {
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    uint64_t bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    bytes = le64toh(bytes) ^ EACH_BYTE('0');
    uint64_t others = (bytes | (bytes + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
    int count = others ? __builtin_ctzll(others) / 8 : 8;
    bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
    bytes = (bytes * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    bytes = (bytes * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    *digits = *digits * tens[count] + (bytes * (1 + ((uint64_t)10000 << 32)) >> 32);
    return count;
}

/* Few numbers have more than sixteen digits in a row, and then only one or two. */
static inline char *scan_digits(char *text, uint64_t *digits) {
    int count = scan_eight(text, digits);
    if (count < 8)
        return text + count;
    count = scan_eight(text + 8, digits);
    if (count < 8)
        return text + 8 + count;
    for (text += 16; is_digit(*text); text++)
        *digits = 10 * *digits + (uint64_t)(*text - '0');
    return text;
}

/* The powers of ten that most files need, worked out once. */
enum { NEAR_POWER = 64 };

typedef struct scanner {
    uint64_t powers[2 * NEAR_POWER];
    locale_t c_locale;
} scanner;

static inline void scanner_init(scanner *s, locale_t c_locale) {
    for (int k = 0; k < 2 * NEAR_POWER; k++)
        s->powers[k] = leading_power(k - NEAR_POWER);
    s->c_locale = c_locale;
}

static inline char *scan_unusual(const scanner *s, char *text, double *value) {
    double found = 0;
    char *end = parse_real(text, s->c_locale, &found);
    *value = found;
    return isfinite(found) ? end : NULL;
}

/* Digits, with a point or without. NULL if none come first, or if they are too many to be exact. */
static inline char *scan_significand(char *first, decimal *d) {
    char *end = scan_digits(first, &d->digits);
    if (end == first)
        return NULL;
    int64_t count = end - first - (*first == '0');
    if (*end == '.') {
        char *fraction = end + 1;
        end = scan_digits(fraction, &d->digits);
        d->exponent = fraction - end, count += end - fraction;
    }
    return count > EXACT_DIGITS ? NULL : end;
}

/* As parse_real(), but NULL for an infinite value too. */
static inline char *scan_real(const scanner *s, char *text, double *value) {
    bool is_negative = *text == '-';
    decimal d = {0};
    char *end = scan_significand(text + is_negative, &d);
    if (!end)
        return scan_unusual(s, text, value);
    end = parse_exponent(end, &d.exponent);
    uint64_t k = (uint64_t)(d.exponent + NEAR_POWER);
    *value = 0;
    if (k / 2 >= NEAR_POWER || (d.digits && !round_decimal(d, s->powers[k], false, value)))
        return scan_unusual(s, text, value);
    uint64_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    bits |= (uint64_t)is_negative << 63;
    memcpy(value, &bits, sizeof bits);
    return end;
}

#endif
