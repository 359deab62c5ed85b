/* A line on the terminal that follows a long call of the library. A thread of its own draws it, so
 * that it goes on through work that tells nothing. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <axeb/axeb.h>

/* Unless standard error ends on a terminal that is not dumb, the other calls then do nothing. */
void progress_open(void);
void progress_close(void);

void progress_note(const axeb_progress *p);

/* Takes the line away until the next note, so that something else can be printed. */
void progress_clear(void);

#endif
