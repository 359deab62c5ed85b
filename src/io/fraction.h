/* The digits after a decimal point, read with no branch on how many they are. */
#ifndef AXEB_FRACTION_H
#define AXEB_FRACTION_H

#include "decimal.h"
#include "number.h"

/* With one digit before the point, so many fit 64 bits. */
enum { FRACTION_PLACES = EXACT_DIGITS - 1 };

#ifdef __SSE2__
#include <emmintrin.h>

static inline __m128i sixteen_bytes(const char *text) {
    return _mm_loadu_si128((const __m128i *)text);
}

/* A bit for each byte that is no digit. The sum takes digits to the least signed values. */
static inline int non_digits(__m128i bytes) {
    __m128i shifted = _mm_add_epi8(bytes, _mm_set1_epi8(0x80 - '0'));
    return _mm_movemask_epi8(_mm_cmpgt_epi8(shifted, _mm_set1_epi8(-0x80 + 9)));
}

/* Neighbours join into numbers of two digits, then of four, and then of eight. */
static inline uint64_t value_of_sixteen(__m128i digits) {
    __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(1 + (10 << 8))), 8);
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(100 + (1 << 16)));
    __m128i eights =
        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(10000 + (1 << 16)));
    uint32_t halves[2];
    memcpy(halves, &eights, sizeof halves);
    return halves[0] * (uint64_t)100000000 + halves[1];
}

/* Appends a fraction to a number of one digit, with zeros to fill its places, and returns what
 * follows. For a longer fraction it returns NULL, and changes nothing. */
static inline char *scan_short_fraction(char *text, decimal *d) {
    static const char nibbles[2 * FRACTION_PLACES] = {15, 15, 15, 15, 15, 15, 15, 15, 15,
                                                      15, 15, 15, 15, 15, 15, 15, 15, 15};
    __m128i bytes = sixteen_bytes(text);
    int ends = non_digits(bytes) | non_digits(sixteen_bytes(text + 3)) << 3;
    if (!ends)
        return NULL;
    int count = __builtin_ctz((unsigned)ends);
    const char *kept = nibbles + FRACTION_PLACES - count;
    d->digits = d->digits * 1000000000000000000 +
                100 * value_of_sixteen(_mm_and_si128(bytes, sixteen_bytes(kept))) +
                (uint64_t)(10 * (text[16] & kept[16]) + (text[17] & kept[17]));
    d->exponent = -FRACTION_PLACES;
    return text + count;
}
#else
static inline char *scan_short_fraction(char *text, decimal *d) {
    (void)text, (void)d;
    return NULL;
}
#endif

#endif
