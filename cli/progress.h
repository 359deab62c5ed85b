/* A line on a terminal that follows the iteration. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli.h"

typedef struct progress {
    int64_t column, columns; /* the first counts from 1 */
    double started, shown;   /* in seconds */
    int width;               /* of the longest line so far, which the next must cover */
} progress;

/* The monitor that takes `p`. NULL with --quiet, or unless standard error ends on a terminal. */
axeb_monitor progress_start(const cli *c, progress *p, int64_t columns);
void progress_clear(const progress *p);

#endif
