/* SciPy's COO from a file that can be read at three places at once. Its arrays are then never in
 * memory, which they could fill many times over with duplicates. */
#ifndef AXEB_COO_STREAM_H
#define AXEB_COO_STREAM_H

#include "npz.h"

/* The rows, columns and values were left in the archive, and have known types and one length. */
axeb_status coo_stream_entries(const input *archive, const npy_array *const arrays[3], filling *f);

#endif
