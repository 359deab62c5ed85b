#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fixture test;

static struct {
    void (*release)(void *);
    void *thing;
} deferred[1 << 16];
static size_t deferred_count;

void *defer(void (*release)(void *), void *thing) {
    assert_true(deferred_count < COUNT(deferred));
    deferred[deferred_count].release = release;
    deferred[deferred_count++].thing = thing;
    return thing;
}

void *scratch(int64_t count, size_t size) {
    void *block = calloc(count > 0 ? (size_t)count : 1, size > 0 ? size : 1);
    assert_non_null(block);
    return defer(free, block);
}

size_t mark_deferred(void) {
    return deferred_count;
}

void release_deferred(size_t mark) {
    while (deferred_count > mark) {
        deferred_count--;
        deferred[deferred_count].release(deferred[deferred_count].thing);
    }
}

void destroy_context(void *context) {
    axeb_context_destroy(context);
}

axeb_context *new_context(void *stream) {
    axeb_context *context = NULL;
    axeb_status status = axeb_context_create(&context);
    defer(destroy_context, context);
    assert_int_equal(status, AXEB_OK);
    for (int k = 0; axeb_option_at(k); k++)
        assert_int_equal(axeb_set_option(context, axeb_option_at(k)->key, NULL), AXEB_OK);
    assert_int_equal(axeb_set_option(context, "device", test.device), AXEB_OK);
    assert_int_equal(axeb_set_stream(context, stream), AXEB_OK);
    return context;
}

void set_option(const char *key, const char *value) {
    assert_ok(axeb_set_option(test.context, key, value));
}

void set_number(const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.17g", value);
    set_option(key, text);
}

void name_plain_recipe(axeb_context *context) {
    assert_int_equal(axeb_set_option(context, "method", "bicgstab"), AXEB_OK);
    assert_int_equal(axeb_set_option(context, "precond", "ilu0"), AXEB_OK);
}

void set_subject(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(test.subject, sizeof test.subject, format, arguments);
    va_end(arguments);
}

int64_t size_asked_for(const char *variable) {
    const char *text = getenv(variable);
    int64_t size = text ? strtoll(text, NULL, 10) : 0;
    if (size <= 0)
        skip();
    return size;
}

void fail_at(const char *file, int line) {
    if (*test.subject)
        print_error("with %s\n", test.subject);
    _fail(file, line);
}

void expect_status(axeb_status actual, axeb_status expected, const char *words, const char *file,
                   int line) {
    const char *message = actual == AXEB_OK ? "" : axeb_message(test.context);
    if (actual == expected && strstr(message, words) && (actual == AXEB_OK || *message))
        return;
    print_error("got %s \"%s\", expected %s \"%s\"\n", axeb_status_name(actual), message,
                axeb_status_name(expected), words);
    fail_at(file, line);
}

bool is_at_most(double value, double bound) {
    return value <= bound;
}

const char *flaw(const char *format, ...) {
    static char text[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

bool mentions(const char *verdict, const char *words) {
    return verdict && strstr(verdict, words);
}

void expect_flawless(const char *verdict, const char *file, int line) {
    if (!verdict)
        return;
    print_error("%s\n", verdict);
    fail_at(file, line);
}

void expect_at_most(double value, double bound, const char *what, const char *file, int line) {
    if (!is_at_most(value, bound))
        expect_flawless(flaw("%s is %g, not at most %g", what, value, bound), file, line);
}

void expect_equal(int64_t value, int64_t expected, const char *what, const char *file, int line) {
    if (value != expected)
        expect_flawless(flaw("%s is %ld, not %ld", what, value, expected), file, line);
}
