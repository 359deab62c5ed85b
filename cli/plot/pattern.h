/* A matrix reduced to a grid of cells that is small enough to draw. */
#ifndef CLI_PATTERN_H
#define CLI_PATTERN_H

#include "matrix.h"

/* The rows, or the columns. The last cell may be short. */
typedef struct side {
    int64_t length, step, cells; /* step is the length of a cell */
    double pixels;
} side;

typedef struct pattern {
    side down, across;
    /* By rows, and negative where a cell is empty. A cell of one place has its entry's modulus. A
     * block has the count of its entries, scaled up if it is short, but not beyond `most`. */
    double *cells;
    double least, most; /* of the moduli that are not zero, or of the counts before scaling */
} pattern;

static inline bool has_blocks(const pattern *p) {
    return p->down.step > 1 || p->across.step > 1;
}

/* One pass over the entries. Free p->cells afterwards. */
axeb_status find_pattern(cli *c, const matrix *a, pattern *p);

/* For axeb info --plot. */
axeb_status plot_pattern(cli *c, const matrix *a, const char *path);

#endif
