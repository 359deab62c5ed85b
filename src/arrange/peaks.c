/* Whether a matching is plain to see. */
#include <string.h>

#include "arrange.h"

enum { NO_PEAK = -1 };

static int32_t peak_of(const csr *a, int32_t row) {
    int32_t column = NO_PEAK;
    double largest = 0;
    for (int64_t p = a->offsets[row]; p < a->offsets[row + 1]; p++) {
        scalar x = scalar_at(a->type, a->values, p);
        double size = fabs(x.re) + fabs(x.im);
        if (size > largest)
            largest = size, column = a->columns[p];
    }
    return column;
}

axeb_status count_peak_columns(heap *host, const csr *a, int32_t *count) {
    arena scratch = {.heap = host};
    bool *has_peak = NULL;
    TRY(TAKE(&scratch, has_peak, a->rows));
    memset(has_peak, 0, (size_t)a->rows * sizeof *has_peak);
    *count = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        int32_t column = peak_of(a, row);
        if (column != NO_PEAK && !has_peak[column])
            has_peak[column] = true, ++*count;
    }
    arena_clear(&scratch);
    return AXEB_OK;
}
