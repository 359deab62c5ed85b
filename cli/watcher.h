/* The command's one watcher. It feeds the progress line and the listener, and stops the library's
 * work after a signal. */
#ifndef CLI_WATCHER_H
#define CLI_WATCHER_H

#include "cli.h"

/* After the arguments are known, and after all has been printed. */
void watcher_start(cli *c);
void watcher_finish(void);

#endif
