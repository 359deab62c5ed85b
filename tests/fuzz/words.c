/* The targets that parse a few words: numbers, entries, generated problems and options. */
#include <stdio.h>
#include <stdlib.h>

#include "context.h"
#include "fuzz.h"
#include "market/batch.h"
#include "market/scan.h"
#include "options.h"
#include "token.h"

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

/* The careful reader must find the same entry. */
static void check_line(const axeb_data *d, line l, list_piece found, int k) {
    static input in = {.name = "line"};
    in.arena.heap = &context->host;
    in.c_locale = in.c_locale ? in.c_locale : newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *l.end = '\0';
    for (int n = 0; n < 2 && d->format.layout == AXEB_COORDINATE; n++) {
        int64_t index = 0;
        CHECK(take_whole(&in, &l, "index", &index) == AXEB_OK);
        CHECK(index > 0 && index <= d->rows && index - 1 == (n ? found.cols : found.rows)[k]);
    }
    for (int n = 0; n < d->width; n++) {
        double value = 1;
        if (d->format.field != AXEB_FIELD_PATTERN)
            CHECK(take_real(&in, &l, "value", &value) == AXEB_OK);
        CHECK(are_same(value, found.values[k * d->width + n]));
    }
    CHECK(line_is_done(&l));
}

/* The first byte gives the form and the size. The other lines are repeated to fill a batch. */
void fuzz_batch(bytes given) {
    static const axeb_field fields[] = {AXEB_FIELD_REAL, AXEB_FIELD_COMPLEX, AXEB_FIELD_PATTERN};
    unsigned form = bytes_take(&given);
    axeb_data d = {.format = {form % 5 < 3 ? AXEB_COORDINATE : AXEB_ARRAY, fields[form % 5 % 3],
                              AXEB_GENERAL}};
    d.width = d.format.field == AXEB_FIELD_COMPLEX ? 2 : 1;
    d.rows = d.cols = INT32_MAX >> form / 5 % 31;
    batch_parser parser;
    if (!batch_parser_init(&parser, &d))
        return;
    bytes text = {0};
    size_t ends[BATCH_LINES], at = 0;
    for (int k = 0; k < BATCH_LINES; k++) {
        const char *stop = memchr(given.at + at, '\n', given.count - at);
        bytes_add(&text, given.at + at, stop ? (size_t)(stop - given.at) - at : given.count - at);
        ends[k] = text.count, at = stop ? (size_t)(stop - given.at) + 1 : 0;
        bytes_add(&text, "\n", 1);
    }
    bytes_add(&text, (char[INPUT_SLACK]){0}, INPUT_SLACK - 1);

    int32_t rows[BATCH_LINES], cols[BATCH_LINES];
    double values[2 * BATCH_LINES];
    list_piece found = {.rows = rows, .cols = cols, .values = values};
    batch b;
    batch_parse(&parser, text.at, found, &b);
    for (int k = 0; k < BATCH_LINES; k++) {
        CHECK(b.starts[k + 1] == text.at + ends[k] + 1);
        if (!(b.doubts >> k & 1))
            check_line(&d, (line){b.starts[k], text.at + ends[k]}, found, k);
    }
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
