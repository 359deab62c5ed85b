/* The four or five lines that start a Harwell-Boeing file. */
#ifndef AXEB_BOEING_HEADER_H
#define AXEB_BOEING_HEADER_H

#include "data.h"
#include "fields.h"

typedef struct boeing_header {
    bool is_elemental;
    int64_t runs;    /* columns, or elements */
    int64_t indices; /* in all of them */
    int64_t element_values;
    field_format pointer_format, index_format, value_format, side_format;

    int64_t sides, side_indices;
    bool sides_are_sparse;
    bool more_follows; /* first guesses or solutions */
} boeing_header;

/* Also sets the matrix's formats, sizes and width. */
axeb_status boeing_read_header(input *in, axeb_data *d, boeing_header *h);

#endif
