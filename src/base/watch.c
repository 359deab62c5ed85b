#include "watch.h"

bool watch_is_asked_to_stop(watch *w, const axeb_progress *p) {
    if (!w || (!w->has_wish && w->watcher(w->user, p) == 0))
        return false;
    w->has_wish = w->defers;
    message_set(w->message, "the watcher asked to stop");
    return true;
}

axeb_status watch_tell_all(watch *w, const axeb_progress *p) {
    return watch_is_asked_to_stop(w, p) && !w->defers ? AXEB_STOPPED : AXEB_OK;
}

axeb_status watch_tell(watch *w, axeb_stage stage, double share) {
    if (!w)
        return AXEB_OK;
    axeb_progress p = w->attempt ? *w->attempt : progress_in(stage, share);
    p.stage = stage, p.share = share;
    return watch_tell_all(w, &p);
}
