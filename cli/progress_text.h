/* What the progress line says, and its estimate of the time that is left. */
#ifndef CLI_PROGRESS_TEXT_H
#define CLI_PROGRESS_TEXT_H

#include <axeb/axeb.h>
#include <stdbool.h>

enum { PROGRESS_TEXT_BYTES = 200 };

/* The share of a stage, over all its columns, that was done at a time in seconds. */
typedef struct milestone {
    double share, time;
} milestone;

/* Of one stage. */
typedef struct course {
    axeb_progress latest;
    milestone first, last;
} course;

/* It starts anew if it is told to, or if the stage does. */
void course_follow(course *k, const axeb_progress *p, bool starts_anew);

/* "STAGE: DETAIL, DETAIL", with as many details as fit in `width` columns. */
void progress_text(const course *k, bool is_stopping, int width, char text[PROGRESS_TEXT_BYTES]);

#endif
