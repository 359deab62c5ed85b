/* Building a matrix from the entries that a file lists. */
#ifndef AXEB_ASSEMBLE_H
#define AXEB_ASSEMBLE_H

#include "annex.h"
#include "census.h"

/* Entries wait in a list. Once many prove to be duplicates, the list is folded into the sparse
 * form, and later entries are summed as they come, so memory follows the distinct entries. Sums
 * keep the file's order. */
typedef struct assembly {
    int64_t expected; /* entries in all; there may be fewer or more */
    int64_t likely;   /* of them, those that are safe to make room for before they arrive */

    entry_list list;
    census census;
    annex annex;
    int64_t folded; /* entries that have left the list */
    bool has_sums;
} assembly;

/* For a caller who has up to `wanted` entries: makes room in the last piece, for one at least. */
axeb_status assembly_make_room(axeb_data *d, assembly *a, int64_t wanted);

/* With a symmetry, all entries must be in one triangle. */
static inline axeb_status assembly_add(axeb_data *d, assembly *a, entry e) {
    enum { CENSUS_EVERY = 4096 };
    const list_piece *last = list_last(&a->list);
    if (last->count == last->capacity || last->count % CENSUS_EVERY == 0)
        TRY(assembly_make_room(d, a, 1));
    piece_add(d, list_last(&a->list), e);
    return AXEB_OK;
}

/* Makes the form that d->format names, mirrored by its symmetry, and frees the list. */
axeb_status assemble(axeb_data *d, assembly *a);

/* Sorts each row of the sparse form and sums its duplicates, in the order that they came. */
axeb_status tidy_rows(axeb_data *d);

#endif
