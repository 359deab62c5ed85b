#include "progress.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "interrupt.h"
#include "progress_text.h"
#include "run.h"

enum { TICK_NS = 100000000, SECOND_NS = 1000000000, SILENT_TICKS = 5, USUAL_WIDTH = 80 };

static struct {
    bool is_open;
    int terminal;
    bool has_colour;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t closing;
    bool is_closing, is_busy, is_shown;
    course course;
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* ---- The terminal ---- */

/* mpirun gives a rank a pipe, and copies that to its own standard error. */
static int open_launchers_terminal(void) {
    char link[64], target[64] = "";
    snprintf(link, sizeof link, "/proc/%ld/fd/2", (long)getppid());
    bool is_terminal = readlink(link, target, sizeof target - 1) > 0 &&
                       (!strncmp(target, "/dev/pts/", 9) || !strncmp(target, "/dev/tty", 8));
    return is_terminal ? open(link, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1;
}

/* Only its size and its foreground are read from this descriptor. It is -1 if there is none. */
static int open_terminal(void) {
    const char *kind = getenv("TERM");
    if (kind && strcmp(kind, "dumb") == 0)
        return -1;
    if (isatty(STDERR_FILENO))
        return fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO);
    return launcher_rank() == 0 ? open_launchers_terminal() : -1;
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(line.terminal);
    return foreground > 0 && foreground != getpgid(launcher_rank() == 0 ? getppid() : 0);
}

/* The terminal echoes "^C" after the line, and would wrap at its last column. */
static int room_for_text(void) {
    struct winsize size;
    bool is_known = ioctl(line.terminal, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (is_known ? size.ws_col : USUAL_WIDTH) - (int)sizeof "^C";
}

/* ---- Drawing ---- */

static void draw(void) {
    char text[PROGRESS_TEXT_BYTES];
    progress_text(&line.course, interrupt_signal() != 0, room_for_text(), text);
    int head = (int)strcspn(text, ":");
    fprintf(stderr, "\r%s%.*s%s%s\033[K", line.has_colour ? "\033[36m" : "", head, text,
            line.has_colour ? "\033[0m" : "", text + head);
    line.is_shown = true;
}

static void wait_a_tick(void) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += TICK_NS;
    until.tv_sec += until.tv_nsec / SECOND_NS, until.tv_nsec %= SECOND_NS;
    pthread_cond_timedwait(&line.closing, &line.lock, &until);
}

static void *keep_drawing(void *unused) {
    pthread_mutex_lock(&line.lock);
    for (int64_t ticks = 0; !line.is_closing; ticks++) {
        if (ticks >= SILENT_TICKS && line.is_busy && !is_in_background())
            draw();
        wait_a_tick();
    }
    pthread_mutex_unlock(&line.lock);
    return unused;
}

void progress_open(void) {
    line.terminal = open_terminal();
    if (line.terminal < 0)
        return;
    const char *no_colour = getenv("NO_COLOR");
    line.has_colour = !no_colour || !*no_colour;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    line.is_open = pthread_cond_init(&line.closing, &monotonic) == 0 &&
                   pthread_create(&line.thread, NULL, keep_drawing, NULL) == 0;
    pthread_condattr_destroy(&monotonic);
}

void progress_note(const axeb_progress *p) {
    if (!line.is_open)
        return;
    pthread_mutex_lock(&line.lock);
    course_follow(&line.course, p, !line.is_busy);
    line.is_busy = true;
    pthread_mutex_unlock(&line.lock);
}

void progress_clear(void) {
    if (!line.is_open)
        return;
    pthread_mutex_lock(&line.lock);
    if (line.is_shown)
        fputs("\r\033[K", stderr);
    line.is_busy = line.is_shown = false;
    pthread_mutex_unlock(&line.lock);
}

void progress_close(void) {
    if (!line.is_open)
        return;
    progress_clear();
    pthread_mutex_lock(&line.lock);
    line.is_closing = true;
    pthread_cond_signal(&line.closing);
    pthread_mutex_unlock(&line.lock);
    pthread_join(line.thread, NULL);
    close(line.terminal);
    line.is_open = false;
}
