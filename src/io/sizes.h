/* The limits on the sizes that a file may declare. */
#ifndef AXEB_SIZES_H
#define AXEB_SIZES_H

#include "data.h"

/* More than any file holds, and few enough that their bytes can be counted. */
#define MOST_ENTRIES (INT64_MAX / 64)

/* Gives the matrix those sizes. If they are beyond the limits, it leaves the cause in the message,
 * for the reader to add the place, and returns false. */
bool data_set_sizes(axeb_data *d, int64_t rows, int64_t cols, int64_t entries);

/* A header is believed once so many bytes have borne it out. */
enum { BYTES_OF_PROOF = 1 << 22 };

/* Refuses at once a matrix that would fill the memory before it was whole. */
axeb_status require_memory(heap *host, double bytes);

#endif
