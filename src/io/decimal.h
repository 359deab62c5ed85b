/* From a decimal number to the nearest double, in two integer multiplications. */
#ifndef AXEB_DECIMAL_H
#define AXEB_DECIMAL_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
} decimal;

enum { EXACT_DIGITS = 19, POWER_STEP = 28, LEAST_POWER = -12 * POWER_STEP };

/* The leading 64 bits of the product of two numbers whose top bits are set. *carry counts the
 * products that have 128 bits, not 127. */
static inline uint64_t leading_product(uint64_t a, uint64_t b, int64_t *carry) {
    __extension__ unsigned __int128 whole = (unsigned __int128)a * b;
    uint64_t high = (uint64_t)(whole >> 64), is_short = ~high >> 63;
    *carry += 1 - (int64_t)is_short;
    return high << is_short | ((uint64_t)whole >> 63 & is_short);
}

/* The leading 64 bits of 10^exponent, too small by less than 2^-62 of it. */
static inline uint64_t leading_power(int64_t exponent) {
    /* The leading bits of 10^(LEAST_POWER + k POWER_STEP), and all of 5^k. */
    static const uint64_t coarse[] = {
        0xe3e27a444d8d98b7, 0xe61acf033d1a45df, 0xe858ad248f5c22c9, 0xea9c227723ee8bcb,
        0xece53cec4a314ebd, 0xef340a98172aace4, 0xf18899b1bc3f8ca1, 0xf3e2f893dec3f126,
        0xf64335bcf065d37d, 0xf8a95fcf88747d94, 0xfb158592be068d2e, 0xfd87b5f28300ca0d,
        0x8000000000000000, 0x813f3978f8940984, 0x82818f1281ed449f, 0x83c7088e1aab65db,
        0x850fadc09923329e, 0x865b86925b9bc5c2, 0x87aa9aff79042286, 0x88fcf317f22241e2,
        0x8a5296ffe33cc92f, 0x8bab8eefb6409c1a, 0x8d07e33455637eb2, 0x8e679c2f5e44ff8f};
    static const uint64_t fine[POWER_STEP] = {1,
                                              5,
                                              25,
                                              125,
                                              625,
                                              3125,
                                              15625,
                                              78125,
                                              390625,
                                              1953125,
                                              9765625,
                                              48828125,
                                              244140625,
                                              1220703125,
                                              6103515625,
                                              30517578125,
                                              152587890625,
                                              762939453125,
                                              3814697265625,
                                              19073486328125,
                                              95367431640625,
                                              476837158203125,
                                              2384185791015625,
                                              11920928955078125,
                                              59604644775390625,
                                              298023223876953125,
                                              1490116119384765625,
                                              7450580596923828125};
    uint32_t k = (uint32_t)(exponent - LEAST_POWER);
    uint64_t five = fine[k % POWER_STEP];
    int64_t unused = 0;
    return leading_product(coarse[k / POWER_STEP], five << __builtin_clzll(five), &unused);
}

/* The place of the leading bit of 10^exponent: floor(exponent log2(10)). */
static inline int64_t leading_place(int64_t exponent) {
    return exponent * 217706 >> 16;
}

static inline bool has_power(int64_t exponent) {
    return exponent >= LEAST_POWER && exponent <= DBL_MAX_10_EXP;
}

/* For nonzero digits and their leading_power(). The 64 bits that this finds are short of the truth
 * by less than 6 in their last place, and by 19 more if digits beyond the 19th were cut off. It
 * fails if that could cross the midpoint between two doubles, and outside the normal range. */
static inline bool round_decimal(decimal d, uint64_t power, bool was_cut, double *value) {
    enum { SPARE = 64 - DBL_MANT_DIG, MIDPOINT = 1 << (SPARE - 1), BIAS = DBL_MAX_EXP - 1 };
    int zeros = __builtin_clzll(d.digits);
    int64_t binary = 63 - zeros + leading_place(d.exponent);
    uint64_t bits = leading_product(d.digits << zeros, power, &binary);
    uint64_t to_midpoint = (MIDPOINT - bits) % (1 << SPARE);
    if (to_midpoint <= (was_cut ? 25U : 6U) || binary <= -BIAS || binary >= BIAS)
        return false;
    /* The leading bit adds one to the exponent's field, and so may the rounding. */
    bits =
        ((uint64_t)(binary + BIAS - 1) << (DBL_MANT_DIG - 1)) + (((bits >> (SPARE - 1)) + 1) >> 1);
    memcpy(value, &bits, sizeof bits);
    return true;
}

static inline bool nearest_double(decimal d, bool was_cut, double *value) {
    *value = 0;
    return d.digits == 0 ||
           (has_power(d.exponent) && round_decimal(d, leading_power(d.exponent), was_cut, value));
}

#endif
