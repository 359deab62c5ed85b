/* A solve with one triangle of the factors. X has its rows where they have theirs. */
#ifndef AXEB_SWEEP_H
#define AXEB_SWEEP_H

#include "factors.h"

typedef struct sweep_room {
    void *block, *partial; /* each for a step's rows of X */
    void *window, *own;    /* unless the panels travel: each for this rank's rows, or a round's */
    parcel *parcels;       /* one for each grid row, and two for each grid column */
} sweep_room;

typedef struct sweep {
    const grid_factors *factors;
    const sweep_room *room;
    int64_t step;           /* the width of one; a multiple of the factors' own */
    triangular_system kind; /* the triangle and the op alone */
    view x;                 /* packed */
    /* If so, each grid column has its own columns of X. If not, each has room for them all, and
     * they start in the grid column of the first step and end in that of the last. */
    bool panels_travel;
} sweep;

axeb_status sweep_run(const sweep *s);

/* Whether X may go in rounds, in each of which every grid column has one step. */
static inline bool suits_rounds(const spread *a, int64_t width) {
    cyclic cols = a->cols;
    return cols.processes > 1 && cols.block == width && cols.first_block == width &&
           cols.processes * width <= step_count(a);
}

/* ---- Its parts ---- */

axeb_status sweep_in_rounds(const sweep *s);

static inline int64_t sweep_step_count(const sweep *s) {
    return divide_up(step_count(&s->factors->a), s->step);
}

/* The rows of some steps, counted in the order of the solve. Steps that do not exist have none. */
span sweep_rows_of_steps(const sweep *s, span steps);

static inline span nth_step(const sweep *s, int64_t k) {
    return sweep_rows_of_steps(s, (span){k, k + 1});
}

static inline view sweep_rows_of_x(const sweep *s, span rows) {
    return view_rows(s->x, spread_local_rows(&s->factors->a, rows));
}

/* The rows that a step's columns have in the triangle. */
static inline span sweep_rows_of_panel(const sweep *s, span block) {
    return is_lower(s->kind.triangle) ? (span){block.begin, s->factors->a.rows.length}
                                      : (span){0, block.end};
}

static inline view sweep_own_panel(const sweep *s, span block) {
    return spread_local_part(&s->factors->a, sweep_rows_of_panel(s, block), block);
}

#endif
