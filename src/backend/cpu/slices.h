/* Part of a matrix, packed for vector instructions.
 *
 * A slice is LANES rows of one tile that do not depend on each other and are about as long. Their
 * entries are interleaved: a step holds one of each row. Vectors keep the matrix's own order, so
 * the two triangles and the whole matrix each group their rows in the way that suits them. */
#ifndef AXEB_CPU_SLICES_H
#define AXEB_CPU_SLICES_H

#include "tiles.h"

enum { LANES = 8 };

typedef enum shape {
    LONE,     /* a row that found no company; a step has one value and one column */
    RAGGED,   /* a step has LANES of each; short rows end in zeros, in the diagonal's column */
    COMPACT,  /* the same, but the least column comes first, and the others count from it in 16
                 bits, two to a word */
    PARALLEL, /* as in a stencil, all rows have the first one's columns, shifted; a step has
                 LANES values and that row's column */

    /* A run is the same for consecutive rows, so a step's part of x is consecutive too. Further
     * groups of LANES rows follow in turn, each with its own values. */
    ADJACENT,
    UNIFORM, /* all rows have the same values too, so a step has one, for every group */
    LINKED   /* the rows of a triangle depend on each other by their links, which are each group's
                last LANES values, and no step; one that is missing is zero */
} shape;

typedef struct slice {
    int32_t steps;
    uint8_t shape;
    uint8_t count;        /* of rows */
    bool continues;       /* a run's first row in turn has a link */
    uint16_t rows[LANES]; /* counted from the block's first; spare lanes repeat the last row */
} slice;

static inline bool is_run(const slice *s) {
    return s->shape >= ADJACENT;
}

/* Its values are so many groups, of so many steps, of so many lanes. */
static inline int64_t groups_in(const slice *s) {
    return s->shape == ADJACENT || s->shape == LINKED ? s->count / LANES : 1;
}

static inline int64_t steps_in(const slice *s) {
    return s->steps + (s->shape == LINKED);
}

static inline int64_t lanes_in(const slice *s) {
    return s->shape == LONE || s->shape == UNIFORM ? 1 : LANES;
}

/* A position in each of the three arrays of a packing. */
typedef struct bookmark {
    int64_t slice, column, value;
} bookmark;

static inline void move_past(bookmark *at, const slice *s) {
    at->slice++;
    at->column += s->shape == COMPACT ? 1 + (int64_t)s->steps * (LANES / 2)
                                      : (int64_t)s->steps * (s->shape == RAGGED ? LANES : 1);
    at->value += groups_in(s) * steps_in(s) * lanes_in(s);
}

/* A tile's slices come after those that they depend on. A triangle that is solved in turn has only
 * runs and lone rows. Any other has no runs, and no slices for its empty rows. */
typedef struct packing {
    tiling tiling;
    bookmark *starts; /* of each tile, and the end */
    slice *slices;
    int32_t *columns;
    void *values;
    bool narrow; /* the values are in single precision, as those of a single type always are */
} packing;

static inline size_t value_size(int parts, bool narrow) {
    return (size_t)parts * (narrow ? sizeof(float) : sizeof(double));
}

/* The slices of a tile that are still to be read. */
typedef struct reader {
    const slice *slice, *end;
    const int32_t *columns;
    const char *values;
} reader;

static inline reader read_tile(const packing *p, int64_t tile, size_t value_bytes) {
    bookmark start = p->starts[tile];
    return (reader){.slice = p->slices + start.slice,
                    .end = p->slices + p->starts[tile + 1].slice,
                    .columns = p->columns + start.column,
                    .values = (const char *)p->values + (size_t)start.value * value_bytes};
}

/* What becomes of the product of a slice and a vector. */
typedef enum outcome { ASSIGN, SUBTRACT } outcome;

/* Packs the pattern of p->tiling. That of a whole matrix holds only for its present values. */
axeb_status packing_arrange(queue *q, arena *owner, packing *p);

/* Values in the matrix's pattern, each times its row's scale, or times `factor` if those are NULL.
 */
typedef struct source {
    const void *values, *scales;
    double factor;
} source;

/* Finds overflow and underflow. */
axeb_status packing_load(queue *q, arena *owner, packing *p, source from, bool narrow,
                         value_faults *faults);

#endif
