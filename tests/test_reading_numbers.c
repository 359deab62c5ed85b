/* The three parsers of decimal numbers give the bits and the end that strtod() gives. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "market/batch.h"
#include "market/scan.h"
#include "random.h"

enum { TEXT_BYTES = 1024 };

typedef struct parsers {
    scanner numbers;
    bool has_batches;
    batch_parser batches;
    char lines[(BATCH_LINES + 1) * TEXT_BYTES];
    int count, length; /* of the lines that wait for a batch */
    int doubts;
} parsers;

static bool are_same(double a, double b) {
    return a == b && signbit(a) == signbit(b);
}

static void check_batch(parsers *p) {
    double found[BATCH_LINES];
    batch b;
    batch_parse(&p->batches, p->lines, (list_piece){.values = found}, &b);
    assert_ptr_equal(b.starts[BATCH_LINES], p->lines + p->length);
    for (int k = 0; k < BATCH_LINES; k++) {
        char *end = NULL;
        double expected = strtod(b.starts[k], &end);
        if (b.doubts >> k & 1)
            p->doubts++;
        else if (*end != '\n' || !are_same(found[k], expected))
            fail_msg("a batch read %.40s as %a, not %a", b.starts[k], found[k], expected);
    }
    p->count = p->length = 0;
}

static void add_to_batch(parsers *p, const char *text) {
    p->length += snprintf(p->lines + p->length, TEXT_BYTES, "%s\n", text);
    if (++p->count == BATCH_LINES)
        check_batch(p);
}

static void check(parsers *p, char *text) {
    const scanner *s = &p->numbers;
    char *end = NULL;
    double expected = strtod(text, &end), found[2] = {0};
    end = end == text ? NULL : end;
    char *ends[] = {parse_real(text, s->c_locale, &found[0]), scan_real(s, text, &found[1])};
    for (int k = 0; k < 2; k++)
        if (k == 1 && isinf(expected) ? ends[k] != NULL
                                      : ends[k] != end || !are_same(found[k], expected))
            fail_msg("parser %d read %s as %a, not %a", k, text, found[k], expected);
    if (p->has_batches)
        add_to_batch(p, text);
}

/* Repeats the text until its batch is done, and returns the doubts since the last call. */
static int finish_batch(parsers *p, char *text) {
    do
        check(p, text);
    while (p->count > 0);
    int doubts = p->doubts;
    p->doubts = 0;
    return doubts;
}

static double any_double(uint64_t k) {
    uint64_t bits = random_bits(1, k);
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return isfinite(x) ? x : 1;
}

static void random_digits_at_every_exponent(void **state) {
    char text[TEXT_BYTES] = "";
    for (uint64_t k = 0; k < 2000000; k++) {
        uint64_t choice = random_bits(2, k), digits = random_bits(3, k);
        int count = 1 + (int)(choice % 24), point = (int)((choice >> 8) % 27);
        char *at = text;
        if (choice >> 16 & 1)
            *at++ = '-';
        for (int place = 0; place < count; place++, digits = digits * 6364136223846793005U + 1) {
            if (place == point % (k % 2 ? 2 : 27))
                *at++ = '.';
            *at++ = (char)('0' + (digits >> 40) % 10);
        }
        int range = k % 3 ? 40 : 350, exponent = (int)((choice >> 24) % 700) % (2 * range) - range;
        *at++ = 'e', *at++ = exponent < 0 ? '-' : '+';
        *print_count(at, (uint64_t)abs(exponent)) = '\0';
        check(*state, text);
    }
}

static void printed_doubles(void **state) {
    char text[TEXT_BYTES] = "";
    for (uint64_t k = 0; k < 300000; k++) {
        double x = k % 2 ? any_double(k) : random_unit(4, k) - 0.5;
        (void)snprintf(text, sizeof text, "%.*g", 15 + (int)(k % 7), x);
        check(*state, text);
    }
}

/* Here a few units in the 64th bit decide. */
static void numbers_near_the_midpoint_of_two_doubles(void **state) {
    char text[TEXT_BYTES] = "";
    for (uint64_t k = 0; k < 200000; k++) {
        double x = k % 2 ? any_double(k) : ldexp(random_unit(5, k), (int)(k % 140) - 70);
        long double midpoint = ((long double)x + nextafter(x, 0)) / 2;
        (void)snprintf(text, sizeof text, "%.*Le", k % 101 ? 17 + (int)(k % 5) : 800, midpoint);
        check(*state, text);
    }
}

static void edges_of_the_range_and_of_the_syntax(void **state) {
    char list[] = "0 -0 -0.0e5 0e999999999999999999999 1e-999999999999999999999 1e309 5. .5 +.5e+1 "
                  "1e 1e+ 1.5f 1.e2 1..2 00000000000000000000001.5 0.00000000000000000000001234 "
                  "9007199254740993 9007199254740995 18446744073709551616 9999999999999999999 "
                  "1.7976931348623158e308 1.7976931348623159e308 2.2250738585072011e-308 "
                  "2.2250738585072014e-308 2.4703282292062328e-324 2.4703282292062327e-324 1e23 "
                  "- + . -. +-5 e5 1e5e5 1e+-5 1e00005 1e-000005 1e0000005 1e-105 1e150 1e151 "
                  "123456789012345678901234 1234567890123456789012345 .000000000000000000000001 "
                  "0.99999999999999999 1234567/8 1234567:8 1.2345678\xb9";
    char *rest = list;
    for (char *item = NULL; (item = strsep(&rest, " "));) {
        char text[TEXT_BYTES] = "";
        (void)snprintf(text, sizeof text, "%s", item);
        finish_batch(*state, text);
    }
}

static void batches_doubt_few_numbers_in_common_formats(void **state) {
    enum { COUNT = 6400 };
    parsers *p = *state;
    if (!p->has_batches)
        skip();
    char text[TEXT_BYTES] = "", zero[TEXT_BYTES] = "0";
    finish_batch(p, zero);
    const char *const formats[] = {"%.17g", "%.18e", "%20.13E", "%+.6f", "%g", "%.0f"};
    for (size_t f = 0; f < sizeof formats / sizeof *formats; f++) {
        for (uint64_t k = 1; k < COUNT; k++) {
            double x = ldexp(random_unit(6, k) - 0.5, (int)(k % 80) - 40);
            (void)snprintf(text, sizeof text, formats[f], x);
            add_to_batch(p, text);
        }
        assert_in_range(finish_batch(p, zero), 0, COUNT / 50);
    }
}

static void batches_read_indices_of_every_length_and_doubt_those_out_of_range(void **state) {
    parsers *p = *state;
    const axeb_data d = {.format = {AXEB_COORDINATE, AXEB_FIELD_PATTERN, AXEB_GENERAL},
                         .rows = INT32_MAX,
                         .cols = 5000};
    batch_parser parser;
    if (!batch_parser_init(&parser, &d))
        skip();
    const char *const formats[] = {"%llu %llu\n", "%llu\t%llu\r\n", "%20llu %11llu          \n"};
    for (uint64_t round = 0; round < 300; round++) {
        unsigned long long rows[BATCH_LINES], cols[BATCH_LINES];
        for (uint64_t k = 0, n = round * BATCH_LINES, length = 0; k < BATCH_LINES; k++, n++) {
            rows[k] = random_bits(7, n) >> (round % 2 ? n % 61 : 30 + n % 34);
            cols[k] = random_bits(8, n) % 5100;
            length += (uint64_t)snprintf(p->lines + length, TEXT_BYTES, formats[round % 3], rows[k],
                                         cols[k]);
        }
        int32_t found[2][BATCH_LINES];
        double values[BATCH_LINES];
        batch b;
        batch_parse(&parser, p->lines, (list_piece){0, 0, found[0], found[1], values}, &b);
        for (int k = 0; k < BATCH_LINES; k++) {
            bool is_inside = rows[k] - 1 < INT32_MAX && cols[k] - 1 < 5000;
            assert_int_equal(b.doubts >> k & 1, !is_inside);
            assert_true(!is_inside || (found[0][k] == (int32_t)rows[k] - 1 &&
                                       found[1][k] == (int32_t)cols[k] - 1 && values[k] == 1));
        }
    }
}

int main(void) {
    static const axeb_data column = {.format = {AXEB_ARRAY, AXEB_FIELD_REAL, AXEB_GENERAL},
                                     .width = 1};
    static parsers p;
    scanner_init(&p.numbers, newlocale(LC_ALL_MASK, "C", (locale_t)0));
    p.has_batches = batch_parser_init(&p.batches, &column);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_digits_at_every_exponent, &p),
        cmocka_unit_test_prestate(printed_doubles, &p),
        cmocka_unit_test_prestate(numbers_near_the_midpoint_of_two_doubles, &p),
        cmocka_unit_test_prestate(edges_of_the_range_and_of_the_syntax, &p),
        cmocka_unit_test_prestate(batches_doubt_few_numbers_in_common_formats, &p),
        cmocka_unit_test_prestate(batches_read_indices_of_every_length_and_doubt_those_out_of_range,
                                  &p),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    freelocale(p.numbers.c_locale);
    return failures;
}
