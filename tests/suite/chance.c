#include "chance.h"

#include <stdio.h>
#include <string.h>

#include "asking.h"

static struct {
    int64_t number, draws;
    bool has_passed;
    char remarks[2000];
} present;

static void close_case(void *unused) {
    (void)unused;
    if (!present.has_passed)
        print_error("AXEB_TEST_CASE=%ld AXEB_TEST_CASES=1 AXEB_TEST_STRETCH=%ld repeats this:%s\n",
                    present.number, asked_for("AXEB_TEST_STRETCH", 1), present.remarks);
}

static void restore_options(void) {
    for (int k = 0; axeb_option_at(k); k++) {
        const char *key = axeb_option_at(k)->key;
        if (strcmp(key, "device") != 0 && strcmp(key, "transport") != 0)
            set_option(key, NULL);
    }
}

void for_each_case(int64_t usual_count, void (*check)(void)) {
    int64_t first = asked_for("AXEB_TEST_CASE", 1);
    int64_t count = asked_for("AXEB_TEST_CASES", usual_count);
    assert_true(count > 0);
    for (int64_t k = 0; k < count; k++) {
        size_t mark = mark_deferred();
        present.number = first + k, present.draws = 0;
        present.has_passed = false, present.remarks[0] = test.subject[0] = '\0';
        defer(close_case, NULL);
        restore_options();
        check();
        present.has_passed = true;
        release_deferred(mark);
    }
}

void remark(const char *format, ...) {
    size_t used = strlen(present.remarks);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(present.remarks + used, sizeof present.remarks - used, format, arguments);
    va_end(arguments);
}

/* Each type has cases of its own. */
int64_t any_between(int64_t first, int64_t last) {
    double u = uniform(present.number, (int64_t)test.type << 32 | present.draws++);
    return first + (int64_t)(u * (double)(last - first + 1));
}

bool one_in(int64_t count) {
    return any_between(1, count) == 1;
}

int64_t any_seed(void) {
    return any_between(1000, 1 << 23);
}

int64_t any_size(int64_t most) {
    int64_t power = INT64_C(1) << any_between(0, ilogb((double)most));
    int64_t size = one_in(3)   ? power + any_between(-1, 1)
                   : one_in(2) ? any_between(power, 2 * power)
                               : any_between(1, most);
    return size < 1 ? 1 : size > most ? most : size;
}

int64_t any_length(int64_t most) {
    return any_size(most * asked_for("AXEB_TEST_STRETCH", 1));
}

axeb_op any_op(void) {
    return one_in(2) ? AXEB_PLAIN : (axeb_op)any_between(AXEB_TRANSPOSE, AXEB_CONJUGATE_TRANSPOSE);
}

const char *any_option(const char *key, const char *words) {
    int64_t bars = 0;
    for (const char *c = words; *c; c++)
        bars += *c == '|';
    for (int64_t skipped = any_between(0, bars); skipped > 0; skipped--)
        words += strcspn(words, "|") + 1;
    size_t length = strcspn(words, "|");
    const char *word = memcpy(scratch(1, length + 1), words, length);
    set_option(key, word);
    remark(" %s=%s", key, word);
    return word;
}
