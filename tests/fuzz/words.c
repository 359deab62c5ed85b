/* The targets that parse a few words: numbers, generated problems and options. */
#include <stdio.h>
#include <stdlib.h>

#include "data.h"
#include "fuzz.h"
#include "input.h"
#include "options.h"
#include "scan.h"

static bool are_same(double a, double b) {
    return a == b && signbit(a) == signbit(b);
}

/* strtod() knows no D, and we know no blanks, hexadecimals, infinities or NaN. */
static size_t length_by_strtod(const char *text, double *value) {
    char *plain = strndup(text, strspn(text, "0123456789+-.eEdD")), *end = NULL;
    CHECK(plain);
    for (char *at = plain; (at = strpbrk(at, "dD"));)
        *at = 'e';
    *value = strtod(plain, &end);
    size_t length = (size_t)(end - plain);
    free(plain);
    return length;
}

static void check_printing(double value) {
    char text[NUMBER_BYTES + 1] = "";
    *print_real(text, value) = '\0';
    CHECK(are_same(strtod(text, NULL), value));
}

void fuzz_numbers(bytes given) {
    static scanner s;
    if (!s.c_locale)
        scanner_init(&s, newlocale(LC_ALL_MASK, "C", (locale_t)0));
    bytes text = {0};
    bytes_add(&text, given.at, given.count);
    bytes_add(&text, (char[INPUT_SLACK]){0}, INPUT_SLACK);

    double expected = 0, found = 0;
    size_t length = length_by_strtod(text.at, &expected);
    char *end = length ? text.at + length : NULL;
    CHECK(parse_real(text.at, s.c_locale, &found) == end && (!end || are_same(found, expected)));
    end = isfinite(expected) ? end : NULL;
    CHECK(scan_real(&s, text.at, &found) == end && (!end || are_same(found, expected)));
    CHECK(memcmp(text.at, given.at, given.count) == 0);

    memcpy(&found, text.at, sizeof found);
    check_printing(isfinite(expected) ? expected : 0);
    check_printing(isfinite(found) ? found : 0);
    free(text.at);
}

void fuzz_generators(bytes given) {
    if (strncmp(given.at, "gen:", 4) != 0)
        return;
    axeb_data *d = NULL;
    largest_block = 1 << 16;
    axeb_status status = axeb_data_load(context, given.at, &d);
    CHECK(status == AXEB_OK || status == AXEB_BAD_ARGUMENT || status == AXEB_OUT_OF_MEMORY);
    if (d) {
        CHECK(d->rows > 0 && d->cols > 0);
        check_matrix(d);
    }
    data_destroy(d);
}

/* A key, a NUL and a value. */
void fuzz_options(bytes given) {
    static options defaults;
    message m = {""};
    if (!defaults.restart)
        CHECK(options_init(&defaults, &m) == AXEB_OK);
    const char *key = given.at, *value = strlen(key) < given.count ? key + strlen(key) + 1 : NULL;
    options o = defaults;
    axeb_status status = options_set(&o, key, value, &m);
    CHECK(status == (*m.text ? AXEB_BAD_ARGUMENT : AXEB_OK));
    CHECK(isfinite(o.rtol) && o.atol >= 0 && o.max_fill >= 1 && o.restart >= 1 && o.threads >= 0);
    if (status == AXEB_OK)
        CHECK(options_set(&o, key, NULL, &m) == AXEB_OK);
    CHECK(memcmp((char *)&o, (char *)&defaults, sizeof o) == 0);
}
