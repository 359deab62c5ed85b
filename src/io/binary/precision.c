/* A matrix's values are seldom huge or tiny, but the low half of one, read as a number, is zero or
 * has any exponent. */
#include "precision.h"

#include <math.h>
#include <stdlib.h>

#include "span.h"

enum { MOST_VALUES = 1 << 16, LEAST = 12 };

/* Of the different nonzero low halves of doubles, read as singles: how many are about as large as
 * their high halves, as one in five is by chance. */
typedef struct tally {
    int count, near;
} tally;

static tally tally_low_halves(const unsigned char *bytes, int64_t doubles) {
    enum { SAMPLE = 64, NEAR = 24 };
    uint64_t seen[SAMPLE];
    tally t = {0};
    for (int64_t k = 0; k < smaller(doubles, MOST_VALUES) && t.count < SAMPLE; k++) {
        uint64_t high = bits_at(bytes + 8 * k, 2, true), low = bits_at(bytes + 8 * k + 4, 2, true);
        bool is_new = low != 0;
        for (int n = 0; n < t.count && is_new; n++)
            is_new = seen[n] != low;
        if (!is_new)
            continue;
        seen[t.count++] = low;
        t.near += high == 0 || abs((int)(low >> 7U & 255U) - (int)(high >> 7U & 255U)) <= NEAR;
    }
    return t;
}

bool may_be_cut_doubles(const numbers *singles) {
    tally t = tally_low_halves(singles->bytes, singles->count / 2);
    return 2 * t.near <= t.count;
}

/* Fractions that use the whole of their high halves, and none of the low ones. */
static bool have_no_imaginary_parts(const numbers *doubles) {
    int64_t rounded = 0;
    for (int64_t k = 0; k < smaller(doubles->count, MOST_VALUES); k++) {
        uint64_t bits = bits_at(doubles->bytes + 8 * k, 8, true);
        double value = number_at(doubles, k).re;
        if ((uint32_t)bits != 0)
            return false;
        rounded += (bits >> 32U & 1U) && value != floor(value);
    }
    return rounded >= LEAST;
}

static bool looks_like_pairs(const numbers *doubles) {
    tally t = tally_low_halves(doubles->bytes, doubles->count);
    return (t.near >= LEAST && 10 * t.near >= 9 * t.count) || have_no_imaginary_parts(doubles);
}

/* Read as a double, the high half of a quadruple is near 2: from 1.5 to 3 for those from 2^-7 to
 * 2^9, and within a factor 2^32 for those from 2^-500 to 2^500. */
static bool looks_like_quadruples(const numbers *complexes) {
    bool has_noise = false, are_near_two = true, are_all_two = true;
    for (int64_t k = 0; k < smaller(complexes->count, MOST_VALUES); k++) {
        scalar value = number_at(complexes, k);
        double high = fabs(value.re), low = fabs(value.im);
        if (value_is_zero(value))
            continue;
        if (high < 0x1p-32 || high > 0x1p32)
            return false;
        has_noise |= low != 0 && !(low > 0x1p-200 && low < 0x1p200);
        are_near_two &= low == 0 && high > 1.5 && high < 3;
        are_all_two &= high == 2;
    }
    return has_noise || (are_near_two && !are_all_two);
}

const char *doubt_precision(const numbers *values) {
    if (values->size == 8 && looks_like_pairs(values))
        return "single-precision complex, which the format cannot tell from doubles";
    if (values->size == 16 && looks_like_quadruples(values))
        return "of quadruple precision, which the format cannot tell from complex ones";
    return NULL;
}
