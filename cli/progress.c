#include "progress.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "run.h"

static const double seconds_between_updates = 0.1;

static int show(void *user, int64_t iteration, double residual) {
    progress *p = user;
    p->column += iteration == 0 && p->column < p->columns;
    double now = seconds_now();
    if (now - p->shown < seconds_between_updates)
        return 0;
    p->shown = now;
    char column[64] = "", text[160];
    if (p->columns > 1)
        snprintf(column, sizeof column, "column %" PRId64 " of %" PRId64 ", ", p->column,
                 p->columns);
    snprintf(text, sizeof text, "%siteration %" PRId64 ", residual %.1e, %.1f s", column, iteration,
             residual, now - p->started);
    p->width = fprintf(stderr, "\r%-*s", p->width, text) - 1;
    return 0;
}

/* mpirun gives a rank a pipe, and copies that to its own standard error. */
static bool launcher_has_terminal(void) {
    char link[64], target[64] = "";
    snprintf(link, sizeof link, "/proc/%ld/fd/2", (long)getppid());
    return readlink(link, target, sizeof target - 1) > 0 &&
           (!strncmp(target, "/dev/pts/", 9) || !strncmp(target, "/dev/tty", 8));
}

axeb_monitor progress_start(const cli *c, progress *p, int64_t columns) {
    *p = (progress){.columns = columns, .started = seconds_now()};
    bool is_seen = isatty(STDERR_FILENO) || (launcher_rank() == 0 && launcher_has_terminal());
    return is_seen && !c->quiet ? show : NULL;
}

void progress_clear(const progress *p) {
    if (p->width > 0)
        fprintf(stderr, "\r%*s\r", p->width, "");
}
