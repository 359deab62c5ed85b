/* What a range of rows reads of a vector beyond its own part. Slices would wait for a few of those
 * cache lines at a time, and a list lets them all be asked for at once. */
#ifndef AXEB_CPU_HALOS_H
#define AXEB_CPU_HALOS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { CACHE_LINE = 64, LARGEST_HALO = 255, LINES_SEEN = 4096 };

/* One element of each line, as far as there is room. */
typedef struct halo {
    int32_t count;
    int32_t elements[LARGEST_HALO];
} halo;

/* The lines that have been listed, but for collisions, which are harmless. */
typedef struct lines_seen {
    int32_t lines[LINES_SEEN];
} lines_seen;

static inline void forget_lines(lines_seen *seen) {
    memset(seen, -1, sizeof *seen);
}

static inline void halo_add(halo *h, lines_seen *seen, int32_t element, size_t size) {
    int32_t line = (int32_t)((size_t)element * size / CACHE_LINE);
    if (seen->lines[line % LINES_SEEN] != line && h->count < LARGEST_HALO)
        h->elements[h->count++] = element;
    seen->lines[line % LINES_SEEN] = line;
}

static inline void halo_fetch(const halo *h, const void *x, size_t size) {
    for (int k = 0; k < h->count; k++)
        (void)((const volatile char *)x)[(size_t)h->elements[k] * size];
}

#endif
