#include "progress_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "cli.h"

/* An estimate needs so many seconds of work behind it. */
static const double LEAST_EVIDENCE = 0.3;

void course_follow(course *k, const axeb_progress *p, bool starts_anew) {
    bool spans_columns = p->stage == AXEB_ITERATING || p->stage == AXEB_REFINING;
    milestone now = {spans_columns ? ((double)p->column + p->share) / (double)p->columns : p->share,
                     seconds_now()};
    if (starts_anew || p->stage != k->latest.stage || now.share < k->last.share ||
        isnan(now.share) != isnan(k->last.share))
        k->first = now;
    k->latest = *p, k->last = now;
}

/* At the mean rate so far. NaN if that is not known. */
static double seconds_left(const course *k, double now) {
    double gained = k->last.share - k->first.share, taken = k->last.time - k->first.time;
    if (!(gained > 0) || taken < LEAST_EVIDENCE)
        return NAN;
    double left = (1 - k->last.share) * taken / gained - (now - k->last.time);
    return left > 0 ? left : (double)NAN;
}

/* ---- Words ---- */

typedef struct sentence {
    char *text;
    size_t room; /* which no detail has once one did not fit */
    const char *separator;
} sentence;

__attribute__((format(printf, 2, 3))) static void add(sentence *s, const char *format, ...) {
    char detail[PROGRESS_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    size_t used = strlen(s->text);
    if (used + strlen(s->separator) + strlen(detail) > s->room) {
        s->room = 0;
        return;
    }
    stpcpy(stpcpy(s->text + used, s->separator), detail);
    s->separator = used == 0 ? ": " : ", ";
}

static void add_time(sentence *s, double seconds, const char *what) {
    if (seconds < 100)
        add(s, "%.0f s %s", ceil(seconds), what);
    else if (seconds < 100 * 60)
        add(s, "%.0f min %s", seconds / 60, what);
    else if (seconds < 100 * 3600)
        add(s, "%.0f h %s", seconds / 3600, what);
    else
        add(s, "days %s", what);
}

static const char *stage_name(axeb_stage stage) {
    static const char *const names[] = {
        [AXEB_READING] = "reading",     [AXEB_SETTING_UP] = "setting up",
        [AXEB_FACTORING] = "factoring", [AXEB_ITERATING] = "iterating",
        [AXEB_REFINING] = "refining",   [AXEB_WRITING] = "writing"};
    return stage <= AXEB_WRITING ? names[stage] : "working";
}

static void add_solve(sentence *s, const axeb_progress *p) {
    if (p->columns > 1)
        add(s, "column %" PRId64 " of %" PRId64, p->column + 1, p->columns);
    if (!isnan(p->relative_residual))
        add(s, "iteration %" PRId64 ", residual %.1e", p->iteration, p->relative_residual);
    if (p->attempt > 0 && strcmp(p->precond, "none") == 0)
        add(s, "%s", p->method);
    else if (p->attempt > 0)
        add(s, "%s with %s", p->method, p->precond);
    if (p->attempt > 1)
        add(s, "attempt %d", p->attempt);
}

void progress_text(const course *k, bool is_stopping, int width, char text[PROGRESS_TEXT_BYTES]) {
    sentence s = {text, (size_t)fmax(0, fmin(width, PROGRESS_TEXT_BYTES - 1)), ""};
    double now = seconds_now(), left = seconds_left(k, now);
    text[0] = '\0';
    if (is_stopping) {
        add(&s, "stopping");
        add(&s, "another Ctrl-C ends at once");
        return;
    }
    add(&s, "%s", stage_name(k->latest.stage));
    if (!isnan(k->last.share))
        add(&s, "%.0f%%", floor(100 * k->last.share));
    if (isnan(left))
        add_time(&s, now - k->first.time, "so far");
    else
        add_time(&s, left, "left");
    add_solve(&s, &k->latest);
}
