/* Both parsers of decimal numbers give the bits and the end that strtod() gives. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "random.h"
#include "scan.h"

enum { TEXT_BYTES = 1024 };

static void check(const scanner *s, char *text) {
    char *end = NULL;
    double expected = strtod(text, &end), found[2] = {0};
    char *ends[] = {parse_real(text, s->c_locale, &found[0]), scan_real(s, text, &found[1])};
    for (int k = 0; k < 2; k++)
        if (k == 1 && isinf(expected)
                ? ends[k] != NULL
                : ends[k] != end || found[k] != expected || signbit(found[k]) != signbit(expected))
            fail_msg("parser %d read %s as %a, not %a", k, text, found[k], expected);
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
                  "0.99999999999999999 1234567/8 1234567:8 1.2345678\xb9";
    char *rest = list;
    for (char *item = NULL; (item = strsep(&rest, " "));) {
        char text[TEXT_BYTES] = "";
        (void)snprintf(text, sizeof text, "%s", item);
        check(*state, text);
    }
}

int main(void) {
    scanner s;
    scanner_init(&s, newlocale(LC_ALL_MASK, "C", (locale_t)0));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_digits_at_every_exponent, &s),
        cmocka_unit_test_prestate(printed_doubles, &s),
        cmocka_unit_test_prestate(numbers_near_the_midpoint_of_two_doubles, &s),
        cmocka_unit_test_prestate(edges_of_the_range_and_of_the_syntax, &s),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    freelocale(s.c_locale);
    return failures;
}
