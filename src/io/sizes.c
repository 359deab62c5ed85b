#include "sizes.h"

#include <sys/resource.h>

#include "market/market.h"
#include "node.h"
#include "span.h"

/* Rows cost memory even when empty, so a file must pay for very many of them with entries. */
enum { FREE_ROWS = 1 << 24, ROWS_PER_ENTRY = 32 };

bool data_set_sizes(axeb_data *d, int64_t rows, int64_t cols, int64_t entries) {
    message *m = d->arena.heap->message;
    long long r = rows, c = cols, count = entries, longer = larger(rows, cols);
    d->rows = rows, d->cols = cols;
    if (rows < 0 || cols < 0 || entries < 0)
        return FAIL(m, false, "a size is negative: %lld x %lld, with %lld entries", r, c, count);
    if (longer > INT32_MAX)
        return FAIL(m, false, "%lld x %lld is above the limit of %d rows and columns", r, c,
                    INT32_MAX);
    if (d->format.symmetry != AXEB_GENERAL && rows != cols)
        return FAIL(m, false, "a %s matrix must be square, not %lld x %lld",
                    market_symmetry_name((int)d->format.symmetry), r, c);
    if (divide_up(longer - FREE_ROWS, ROWS_PER_ENTRY) > entries)
        return FAIL(m, false,
                    "%lld x %lld is too large for %lld entries; the limit on rows and on "
                    "columns is %d, plus %d for each entry",
                    r, c, count, FREE_ROWS, ROWS_PER_ENTRY);
    return true;
}

axeb_status require_memory(heap *host, double bytes) {
    if (bytes <= BYTES_OF_PROOF)
        return AXEB_OK;
    struct rlimit space = {.rlim_cur = RLIM_INFINITY}, data = space;
    (void)getrlimit(RLIMIT_AS, &space), (void)getrlimit(RLIMIT_DATA, &data);
    double most =
        fmin((double)machine_memory(), fmin((double)space.rlim_cur, (double)data.rlim_cur));
    if (bytes > most)
        return FAIL(host->message, AXEB_OUT_OF_MEMORY,
                    "the matrix needs %.4g GB of memory or more; this process may have %.4g GB",
                    1e-9 * bytes, 1e-9 * most);
    return AXEB_OK;
}
