/* Sorting, scanning and selecting on the device, by CUB. */
#ifndef AXEB_PRIMITIVES_H
#define AXEB_PRIMITIVES_H

#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stable sorts of pairs, whose keys are below `bound`. */
axeb_status sort_rows_by_key(queue *q, int32_t count, uint32_t bound, const uint32_t *keys,
                             const int32_t *rows, uint32_t *sorted_keys, int32_t *sorted_rows);
axeb_status sort_entries_by_key(queue *q, int64_t count, uint64_t bound, const uint64_t *keys,
                                const int64_t *entries, uint64_t *sorted_keys,
                                int64_t *sorted_entries);

/* Replaces each element by the sum of those before it. */
axeb_status sum_prefixes(queue *q, int64_t count, int64_t *x);

/* Lists the positions of the set flags, and stores how many there are. */
axeb_status list_flagged(queue *q, int64_t count, const bool *flags, int64_t *positions,
                         int64_t *listed);

#ifdef __cplusplus
}
#endif

#endif
