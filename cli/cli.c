#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "progress.h"
#include "text.h"

void explain(cli *c, const char *format, ...) {
    size_t used = strlen(c->message);
    if (used > 0 && used + sizeof "; " < sizeof c->message)
        used += (size_t)snprintf(c->message + used, sizeof "; ", "; ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->message + used, sizeof c->message - used, format, arguments);
    va_end(arguments);
}

axeb_status library(cli *c, axeb_status status) {
    progress_clear();
    c->finishes_writing |= status == AXEB_OK && c->heard.stage == AXEB_WRITING;
    c->heard.stage = 0;
    if (status == AXEB_STOPPED)
        explain(c, "interrupted");
    else if (status != AXEB_OK)
        explain(c, "%s", c->context ? axeb_message(c->context) : axeb_status_name(status));
    return status;
}

void warn_of_file(cli *c, const char *name, const char *warning) {
    if (*warning)
        c->file_warning = warning;
    if (*warning && !c->quiet)
        print_line(stderr, "axeb: warning: ", "%s: %s", name, warning);
}

axeb_status load_input(cli *c, const char *name, int64_t length, axeb_data **data) {
    TRY(library(c, axeb_data_load_vectors(c->context, name, length, data)));
    warn_of_file(c, name, axeb_data_warning(*data));
    return AXEB_OK;
}

void *allocate(cli *c, int64_t count, size_t size) {
    void *block = calloc(count > 0 ? (size_t)count : 1, size);
    if (!block)
        explain(c, "out of host memory: %.4g MB more were needed",
                1e-6 * (double)count * (double)size);
    return block;
}

bool is_standard_input(const char *name) {
    return name && strcmp(name, "-") == 0;
}

bool is_standard_output(const char *path) {
    return !strcmp(path, "-") || !strcmp(path, "/dev/stdout") || !strcmp(path, "/dev/fd/1");
}

axeb_status claim_standard_output(cli *c, const char *path) {
    if (is_standard_output(path) && c->wants_json)
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "--json and the output cannot share standard output; name a file");
    if (is_standard_output(path) && c->report)
        c->report = stderr;
    return AXEB_OK;
}

axeb_status claim_output(cli *c, const char *path) {
    TRY(claim_standard_output(c, path));
    return library(c, axeb_write_check(c->context, path));
}

void report_line(const cli *c, const char *label, const char *format, ...) {
    if (!c->report)
        return;
    char prefix[32];
    snprintf(prefix, sizeof prefix, "%-10s ", label);
    va_list arguments;
    va_start(arguments, format);
    print_line_from(c->report, prefix, format, arguments);
    va_end(arguments);
}

json *report_json(cli *c, axeb_status status) {
    if (!c->wants_json)
        return NULL;
    bool solved = status == AXEB_OK && c->command == &solve_command;
    json_open(&c->json, NULL, '{');
    json_text(&c->json, "status", solved ? "solved" : axeb_status_name(status));
    json_text(&c->json, "message", c->message);
    return &c->json;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
