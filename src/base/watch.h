/* The caller's watcher, which hears how far a call has come and may stop it. Work finds it through
 * the host's heap. Every function takes NULL, for none. */
#ifndef AXEB_WATCH_H
#define AXEB_WATCH_H

#include <math.h>

#include "status.h"

typedef struct watch {
    axeb_watcher watcher;
    void *user;
    struct message *message;
    const axeb_progress *attempt; /* of the sparse solve that is running, or NULL */

    /* A rank must not stop alone. While it `defers`, its wish is only kept, for the ranks to agree
     * on. */
    bool defers, has_wish;
} watch;

/* With nothing known but these. */
static inline axeb_progress progress_in(axeb_stage stage, double share) {
    axeb_progress p = {stage, share, 0, NAN, NAN, 0, 1, 0, "", ""};
    return p;
}

/* Tells the watcher, and leaves the message if it asks to stop. */
bool watch_is_asked_to_stop(watch *w, const axeb_progress *p);

/* The same, but they return AXEB_STOPPED, unless the watch defers. */
axeb_status watch_tell_all(watch *w, const axeb_progress *p);
axeb_status watch_tell(watch *w, axeb_stage stage, double share);

/* The share of the way from `first` down to `last`, by their logarithms. */
static inline double share_of_descent(double first, double now, double last) {
    if (now <= last)
        return 1;
    return last > 0 ? fmax(0, log(first / now) / log(first / last)) : (double)NAN;
}

#endif
