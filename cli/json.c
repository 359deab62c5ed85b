#include "json.h"

#include <inttypes.h>
#include <math.h>

#include "text.h"

static void start_member(json *j, const char *key) {
    if (j->needs_comma)
        fputs(", ", stdout);
    if (key)
        printf("\"%s\": ", key);
    j->started = j->needs_comma = true;
}

void json_open(json *j, const char *key, char bracket) {
    start_member(j, key);
    putchar(bracket);
    j->needs_comma = false;
}

void json_close(json *j, char bracket) {
    putchar(bracket);
    j->needs_comma = true;
}

void json_text(json *j, const char *key, const char *text) {
    start_member(j, key);
    if (text)
        print_json_string(stdout, text);
    else
        fputs("null", stdout);
}

void json_count(json *j, const char *key, int64_t count) {
    start_member(j, key);
    if (count >= 0)
        printf("%" PRId64, count);
    else
        fputs("null", stdout);
}

void json_number(json *j, const char *key, double number) {
    start_member(j, key);
    if (isfinite(number))
        printf("%.17g", number);
    else
        fputs("null", stdout);
}

void json_truth(json *j, const char *key, bool truth) {
    start_member(j, key);
    fputs(truth ? "true" : "false", stdout);
}
