/* Summing entries into a tidy sparse form. Positions that it lacks are summed in a hash table, its
 * annex. Each position has one place, so its sum keeps the order of the entries. */
#ifndef AXEB_ANNEX_H
#define AXEB_ANNEX_H

#include "entry_list.h"

/* Starts as zeros. Takes 22 bytes for each real entry that it has room for. */
typedef struct annex {
    int64_t slots, filled;
    union slot_word *words; /* of each slot: a position's key, and then its sum */
    int64_t step;           /* the most entries to add at once */
    double **targets;       /* the sums to which those belong */
} annex;

axeb_status annex_open(axeb_data *d, annex *x, int64_t room);

/* Whether another step might not fit. */
bool annex_is_full(const annex *x);

/* Adds at most a step of entries, without their mirror images. */
void annex_add(axeb_data *d, annex *x, list_piece entries);

/* Lists the sums in no order, and frees the annex. */
axeb_status annex_close(axeb_data *d, annex *x, entry_list *list);

#endif
