/* How LU and QR spread the update by a panel over their lanes. */
#ifndef AXEB_LOOK_AHEAD_H
#define AXEB_LOOK_AHEAD_H

#include "dense_backend.h"

/* Applies a factored panel to those columns. */
typedef axeb_status panel_update(const void *panel, span columns, queue *q);

/* The next panel's columns are updated first, and the rest while that panel is factored. An update
 * would crowd out a panel that everything waits for, so then it starts later. */
static inline axeb_status update_ahead(panel_update *update, const void *panel, bool panel_bound,
                                       span next, int64_t cols, queue *const lanes[LANES]) {
    queue *urgent = lanes[URGENT], *bulk = lanes[BULK];
    const dense_backend *dense = urgent->backend->dense;
    if (!panel_bound)
        TRY(dense->follow(bulk, urgent));
    TRY(update(panel, next, urgent));
    if (panel_bound)
        TRY(dense->follow(bulk, urgent));
    return update(panel, (span){next.end, cols}, bulk);
}

#endif
