#include "upper_blocks.h"

enum { LARGEST_BLOCK = 64 };

static bool is_upper_in_blocks_of(const axeb_data *d, int64_t size) {
    bool has_upper = false;
    for (int64_t i = 0; i < d->rows; i++) {
        int64_t first = d->offsets[i], end = d->offsets[i + 1], corner = i - i % size;
        if (first == end)
            continue;
        if (d->columns[first] < corner || d->columns[first] % size != 0 ||
            (end - first) % size != 0)
            return false;
        has_upper |= d->columns[end - 1] >= corner + size;
    }
    return has_upper;
}

bool has_only_upper_blocks(const axeb_data *d) {
    for (int64_t size = 1; size <= LARGEST_BLOCK && d->rows == d->cols; size++)
        if (d->rows % size == 0 && is_upper_in_blocks_of(d, size))
            return true;
    return false;
}
