/* The banner and the size line of a Matrix Market file. */
#ifndef AXEB_MARKET_HEADER_H
#define AXEB_MARKET_HEADER_H

#include "data.h"
#include "input.h"

typedef struct market_header {
    bool is_vector; /* its entries have no column index */
    int64_t entries;
    int64_t size_line;
} market_header;

/* Also sets the matrix's format, sizes and width. */
axeb_status market_read_header(input *in, axeb_data *d, market_header *header);

#endif
