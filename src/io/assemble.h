/* Building a matrix from the entries that a file lists. */
#ifndef AXEB_ASSEMBLE_H
#define AXEB_ASSEMBLE_H

#include "data.h"

/* Entries in the order of the file, kept in the matrix's arena. An array has only values. */
typedef struct entry_list {
    int64_t count, capacity;
    int32_t *rows, *cols;
    double *values;
} entry_list;

/* The list grows in proportion to the entries really added, and slowly beyond those `expected`. */
axeb_status entry_list_add(axeb_data *d, entry_list *list, entry e, int64_t expected);

/* Makes room for `count` entries in all, growing likewise. */
axeb_status entry_list_reserve(axeb_data *d, entry_list *list, int64_t count, int64_t expected);

/* Turns the list into the form that d->format names, mirrored by its symmetry, and frees it. */
axeb_status assemble(axeb_data *d, const entry_list *list);

/* The same, and tells whether it summed duplicates. */
axeb_status assemble_noting_sums(axeb_data *d, const entry_list *list, bool *has_sums);

/* Sorts each row of the sparse form and sums its duplicates, in the order that they came. */
axeb_status tidy_rows(axeb_data *d);

#endif
