/* The limits on the sizes that a file may declare. */
#ifndef AXEB_SIZES_H
#define AXEB_SIZES_H

#include "data.h"

/* Gives the matrix those sizes. If they are beyond the limits, it leaves the cause in the message,
 * for the reader to add the place, and returns false. */
bool data_set_sizes(axeb_data *d, int64_t rows, int64_t cols, int64_t entries);

#endif
