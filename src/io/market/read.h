/* A Matrix Market file that is being read. */
#ifndef AXEB_MARKET_READ_H
#define AXEB_MARKET_READ_H

#include "header.h"

typedef struct market_reader {
    input *in;
    axeb_data *data;
    market_header header;
    int64_t count;                  /* of the entries read so far */
    entry next;                     /* in an array, the place of the next */
    int64_t lower_line, upper_line; /* the latest with an entry in each triangle, or 0 */
    bool has_fixed_form;            /* in its first values */
} market_reader;

/* Gives an empty matrix its format and sizes. */
axeb_status market_open(market_reader *r, axeb_data *d, input *in);

/* Take the entries one by one, and then make sure that no more follow. */
axeb_status market_take_entry(market_reader *r, entry *e);
axeb_status market_require_end(market_reader *r);

/* Blames the file for duplicates whose sum is not finite. */
axeb_status market_refuse_sum(const market_reader *r, int64_t row, int64_t col);

#endif
