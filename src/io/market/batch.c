#include "batch.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <math.h>

#include "decimal.h"

#define WIDE __attribute__((target("avx2,fma,bmi,popcnt")))

enum { LANES = 4, MOST_DIGITS = 24 };

/* A lane for each of four lines. It holds a number, or eight bytes of text with the first lowest.
 * Comparisons give all ones where they hold, so subtracting one counts it. */
typedef __m256i quad;
typedef uint64_t unsigned_quad __attribute__((vector_size(32)));

/* Whatever is wrong with a line, its cursor never passes the line's break. */
typedef struct cursors {
    char *at[BATCH_LINES];
    quad doubts[BATCH_LINES / LANES];
} cursors;

/* ---- Text in lanes ---- */

WIDE static inline quad load(const void *from) {
    return _mm256_loadu_si256(from);
}

WIDE static inline uint64_t bit_for_each_byte(quad marks) {
    return (uint32_t)_mm256_movemask_epi8(marks);
}

WIDE static inline bool any(quad holds) {
    return bit_for_each_byte(holds) != 0;
}

/* Among 32 bytes. */
WIDE static inline uint64_t places_of(char c, const char *text) {
    return bit_for_each_byte(_mm256_cmpeq_epi8(load(text), _mm256_set1_epi8(c)));
}

WIDE static inline __m128i two_words(const void *first, const void *second) {
    return (__m128i)_mm_loadh_pi((__m128)_mm_loadl_epi64(first), second);
}

WIDE static inline quad peek(char *const *at) {
    return _mm256_set_m128i(two_words(at[2], at[3]), two_words(at[0], at[1]));
}

WIDE static inline void advance(char **at, quad bytes) {
    _mm256_storeu_si256((quad *)at, load(at) + bytes);
}

WIDE static inline quad without_first(quad text, quad count) {
    return _mm256_srlv_epi64(text, count << 3);
}

/* These two mark bytes. A gap is a space, a tab or a CR, each of which the table has at the place
 * of its low four bits. */

WIDE static inline quad gaps_in(quad text) {
    const __m128i table = _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', 0, 0, 0, '\r', 0, 0);
    return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(_mm256_set_m128i(table, table), text), text);
}

WIDE static inline quad digits_in(quad text) {
    quad lowest = _mm256_add_epi8(text, _mm256_set1_epi8(0x80 - '0'));
    return _mm256_cmpgt_epi8(_mm256_set1_epi8(-0x80 + 10), lowest);
}

/* How many bytes are marked before the first that is not. */
WIDE static inline quad count_leading(quad marks) {
    quad run = marks & ~(quad)((unsigned_quad)marks + 1);
    return _mm256_sad_epu8(run & _mm256_set1_epi8(1), _mm256_setzero_si256());
}

/* Bytes that are digits or zero join into numbers of two digits, and then of four. */
WIDE static inline quad join_fours(quad text) {
    quad twos = _mm256_maddubs_epi16(text & _mm256_set1_epi8(15), _mm256_set1_epi16(10 + (1 << 8)));
    return _mm256_madd_epi16(twos, _mm256_set1_epi32(100 + (1 << 16)));
}

WIDE static inline quad value_of_first(quad text, quad count) {
    quad fours = join_fours(_mm256_sllv_epi64(text, 64 - (count << 3)));
    return _mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + _mm256_srli_epi64(fours, 32);
}

/* Returns the text that follows. */
WIDE static inline quad pass_gaps(char **at) {
    quad text = peek(at);
    while (__builtin_expect((bit_for_each_byte(gaps_in(text)) & 0x01010101) != 0, false)) {
        advance(at, count_leading(gaps_in(text)));
        text = peek(at);
    }
    return text;
}

/* Passes a field, and the first gap of the text after it. Returns where it does not end there. */
WIDE static inline quad pass_field(char **at, quad length, quad after) {
    quad is_gap = gaps_in(after) & 1;
    advance(at, length + is_gap);
    return (is_gap == 0) & ~((after & 0xff) == '\n');
}

/* ---- Lines and indices ---- */

/* Starts are written four at a time, whether or not there are so many, which saves a branch. */
WIDE static void find_lines(char *text, char **starts) {
    starts[0] = text;
    for (char **next = starts + 1; next <= starts + BATCH_LINES; text += 64) {
        uint64_t breaks = places_of('\n', text) | places_of('\n', text + 32) << 32;
        char **to = next;
        next += __builtin_popcountll(breaks);
        do
            for (int k = 0; k < LANES; k++, breaks &= breaks - 1)
                *to++ = text + _tzcnt_u64(breaks) + 1;
        while (__builtin_expect(breaks != 0, false));
    }
}

WIDE static void take_indices(cursors *c, int64_t size, int32_t *indices) {
    for (int k = 0; k < BATCH_LINES; k += LANES) {
        quad text = pass_gaps(c->at + k), length = count_leading(digits_in(text));
        quad index = value_of_first(text, length), after = without_first(text, length);
        if (__builtin_expect(any(length == 8), false)) {
            advance(c->at + k, length);
            text = peek(c->at + k), length = count_leading(digits_in(text));
            quad scale = (1 & (length == 0)) | (10 & (length == 1)) | (100 & (length == 2));
            index = (index * scale + value_of_first(text, length)) & (length <= 2);
            after = without_first(text, length);
        }
        c->doubts[k / LANES] |=
            pass_field(c->at + k, length, after) | (index == 0) | (index > size);
        quad packed =
            _mm256_permutevar8x32_epi32(index - 1, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
        _mm_storeu_si128((__m128i *)(indices + k), _mm256_castsi256_si128(packed));
    }
}

WIDE static uint64_t end_lines(cursors *c, char *const *starts) {
    uint64_t doubts = 0;
    for (int k = 0; k < BATCH_LINES; k += LANES) {
        quad breaks = load(starts + k + 1) - 1;
        if (any(load(c->at + k) != breaks))
            pass_gaps(c->at + k);
        quad in_lanes = c->doubts[k / LANES] | (load(c->at + k) != breaks);
        doubts |= (uint64_t)_mm256_movemask_pd((__m256d)in_lanes) << k;
    }
    return doubts;
}

/* ---- Values ---- */

/* Each is padded with zeros to MOST_DIGITS. */
typedef struct significands {
    quad signs[BATCH_LINES / LANES]; /* as a double has them */
    quad digits[BATCH_LINES];        /* as text, without the point */
    int64_t whole[BATCH_LINES];      /* the digits before the point */
} significands;

WIDE static inline quad first_bytes(uint64_t count) {
    static const int64_t edge[2 * LANES] = {-1, -1, -1, -1};
    return load((const char *)edge + sizeof(quad) - count);
}

WIDE static void take_signs(cursors *c, significands *s) {
    for (int k = 0; k < BATCH_LINES; k += LANES) {
        quad first = pass_gaps(c->at + k) & 0xff, is_minus = first == '-';
        s->signs[k / LANES] = is_minus & INT64_MIN;
        advance(c->at + k, -(is_minus | (first == '+')));
    }
}

/* A significand fills a vector by itself. */
WIDE static void take_significands(cursors *c, significands *s) {
    for (int k = 0; k < BATCH_LINES; k++) {
        char *at = c->at[k];
        uint64_t stops = ~bit_for_each_byte(digits_in(load(at)));
        uint64_t point = places_of('.', at) & stops & -stops, whole = _tzcnt_u64(stops);
        uint64_t length = _tzcnt_u64(stops ^ point), count = length - (point != 0);
        if (__builtin_expect(count - 1 >= MOST_DIGITS, false))
            c->doubts[k / LANES][k % LANES] = -1, count = 0;
        quad text = _mm256_blendv_epi8(load(at + 1), load(at), first_bytes(whole));
        s->digits[k] = text & first_bytes(count);
        s->whole[k] = (int64_t)whole, c->at[k] = at + length;
    }
}

/* Turns the counts of whole digits into places in the table of powers. */
WIDE static void take_exponents(cursors *c, int64_t *whole) {
    for (int k = 0; k < BATCH_LINES; k += LANES) {
        quad text = peek(c->at + k), second = text & 0xff00;
        quad is_minus = second == '-' << 8, prefix = 1 - (is_minus | (second == '+' << 8));
        quad digits = without_first(text, prefix);
        quad count = count_leading(digits_in(digits)) & ((text & 0xde) == 'D'); /* or d, E or e */
        quad length = (prefix & (count > 0)) + count;
        quad exponent = (value_of_first(digits, count) ^ is_minus) - is_minus;
        quad place = load(whole + k) + exponent + (BATCH_POWERS / 2 - MOST_DIGITS);
        quad within = place & (BATCH_POWERS - 1);
        c->doubts[k / LANES] |=
            pass_field(c->at + k, length, without_first(text, length)) | (within != place);
        _mm256_storeu_si256((quad *)(whole + k), within);
    }
}

/* A sum of two doubles, where the tail is within a few units of the head's last place. */
typedef struct precise {
    __m256d head, tail;
} precise;

WIDE static inline precise times(precise x, __m256d factor) {
    __m256d head = x.head * factor;
    return (precise){head, _mm256_fmadd_pd(x.tail, factor, _mm256_fmsub_pd(x.head, factor, head))};
}

WIDE static inline precise append_eight(precise x, __m128i digits) {
    precise shifted = times(x, _mm256_set1_pd(1e8));
    __m256d term = _mm256_cvtepi32_pd(digits), head = shifted.head + term;
    return (precise){head, shifted.tail + (term - (head - shifted.head))};
}

/* Of two significands: the first two numbers of eight digits of each, and then their last two. */
WIDE static inline __m256 join_eights(const quad *digits) {
    quad fours = _mm256_packs_epi32(join_fours(digits[0]), join_fours(digits[1]));
    return (__m256)_mm256_madd_epi16(fours, _mm256_set1_epi32(10000 + (1 << 16)));
}

WIDE static inline precise value_of_digits(const quad *digits) {
    __m256 low = join_eights(digits), high = join_eights(digits + 2);
    quad even = (quad)_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
    quad odd = (quad)_mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
    precise x = {_mm256_cvtepi32_pd(_mm256_castsi256_si128(even)), _mm256_setzero_pd()};
    x = append_eight(x, _mm256_castsi256_si128(odd));
    return append_eight(x, _mm256_extracti128_si256(even, 1));
}

WIDE static inline precise powers_at(const batch_parser *p, const int64_t *places) {
    __m256d even = _mm256_loadu2_m128d(p->powers[places[2]], p->powers[places[0]]);
    __m256d odd = _mm256_loadu2_m128d(p->powers[places[3]], p->powers[places[1]]);
    return (precise){_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
}

/* A power errs by less than 2^-62 of itself, and the arithmetic by about 2^-100. So a value is the
 * nearest double if it rounds alike at both ends of a margin of 2^-61. */
WIDE static void take_values(const batch_parser *p, cursors *c, double *values) {
    const int64_t width = p->data->width;
    significands s;
    take_signs(c, &s);
    take_significands(c, &s);
    take_exponents(c, s.whole);
    for (int k = 0; k < BATCH_LINES; k += LANES) {
        precise digits = value_of_digits(s.digits + k), power = powers_at(p, s.whole + k);
        precise x = times(digits, power.head);
        __m256d tail = _mm256_fmadd_pd(digits.head, power.tail, x.tail), margin = x.head * 0x1p-61;
        __m256d value = x.head + (tail + margin);
        c->doubts[k / LANES] |= (quad)(value != x.head + (tail - margin));
        value = (__m256d)((quad)value | s.signs[k / LANES]);
        for (int lane = 0; lane < LANES; lane++)
            values[(k + lane) * width] = value[lane];
    }
}

WIDE void batch_parse(const batch_parser *p, char *text, list_piece to, batch *b) {
    const axeb_data *d = p->data;
    cursors c;
    find_lines(text, b->starts);
    for (int k = 0; k < BATCH_LINES; k += LANES) {
        _mm256_storeu_si256((quad *)(c.at + k), load(b->starts + k));
        c.doubts[k / LANES] = _mm256_setzero_si256();
    }
    if (d->format.layout == AXEB_COORDINATE) {
        take_indices(&c, d->rows, to.rows);
        take_indices(&c, d->cols, to.cols);
    }
    if (d->format.field == AXEB_FIELD_PATTERN)
        for (int k = 0; k < BATCH_LINES; k++)
            to.values[k] = 1;
    else
        for (int k = 0; k < d->width; k++)
            take_values(p, &c, to.values + k);
    b->doubts = end_lines(&c, b->starts);
}

bool batch_parser_init(batch_parser *p, const axeb_data *d) {
    enum { SPARE = 64 - DBL_MANT_DIG };
    p->data = d;
    for (int k = 0; k < BATCH_POWERS; k++) {
        int64_t exponent = k - BATCH_POWERS / 2;
        uint64_t bits = leading_power(exponent), tail = bits % (1 << SPARE);
        double unit = ldexp(1, (int)leading_place(exponent) - 63);
        p->powers[k][0] = unit * (double)(bits - tail), p->powers[k][1] = unit * (double)tail;
    }
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && _MM_GET_ROUNDING_MODE() == _MM_ROUND_NEAREST;
}

#else

bool batch_parser_init(batch_parser *p, const axeb_data *d) {
    (void)p, (void)d;
    return false;
}

void batch_parse(const batch_parser *p, char *text, list_piece to, batch *b) {
    (void)p, (void)text, (void)to, (void)b;
}

#endif
