/* A panel is gathered to the rank with its diagonal block and factored there. Each grid row then
 * gets the pivots, that block and its own rows below it, as a notice. */
#ifndef AXEB_PANELS_H
#define AXEB_PANELS_H

#include "factors.h"

/* To gather from several grid rows: a panel, and the rows of each grid row in turn. */
typedef struct panel_room {
    view whole; /* between two panels it may serve for anything else */
    int32_t *rows_of;
} panel_room;

/* The room for a notice, through which any grid row's part of a panel passes too. */
int64_t panel_notice_room(const spread *a, int64_t block);

/* The first takes room, with at least `lent_bytes` for the whole panel, and the second tells how
 * much. The third fills it in. */
axeb_status panel_room_init(panel_room *r, workspace *w, const grid_factors *f, double lent_bytes);
double panel_room_bytes(const spread *a, int64_t block, double lent_bytes);
axeb_status panel_room_prepare(const panel_room *r, const grid_factors *f);

/* Factors the panel, if this rank has a part of it, and sets it on its way. */
axeb_status panel_start(const grid_factors *f, const panel_room *r, span block, queue *lane);

/* Awaits it, and notes its pivots. */
axeb_status panel_receive(const grid_factors *f, span block, queue *lane, notice *received);

#endif
