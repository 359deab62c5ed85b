/* B = P Dr A Dc Q, the matrix that a preconditioner is made of: A with its rows matched to columns,
 * then scaled, and then with rows and columns ordered alike. */
#ifndef AXEB_ARRANGEMENT_H
#define AXEB_ARRANGEMENT_H

#include "arrange.h"
#include "matrix.h"
#include "recipe.h"

typedef struct arrangement {
    const recipe *recipe;
    bool is_of_a_block; /* of one rank, and not of the whole matrix */
    arena host, memory;

    /* On the host, and NULL where the recipe has no use for them. */
    int32_t *matching; /* the row that goes to each column */
    scales scales;     /* they also tell whether the matching suits new values */

    /* In the queue's memory, likewise. */
    int32_t *matched_rows, *order;

    bool is_matched, is_ordered;
    bool has_new_pattern; /* set when B's changes, for the user to clear */

    matrix balanced, ordered; /* the two steps, which have arrays only while B is in use */
    arena passing;
} arrangement;

void arrangement_init(arrangement *g, const queue *q, const recipe *r, bool is_of_a_block);
void arrangement_free(arrangement *g);

/* Makes B from a's present values. It is `a` itself if the recipe asks for nothing, and otherwise
 * may be spoiled. arrangement_release() follows, whatever the result. */
axeb_status arrangement_make(arrangement *g, const matrix *a, const matrix **b);
void arrangement_release(arrangement *g);

/* Dr and Dc, or NULLs. */
static inline scales arrangement_scales(const arrangement *g) {
    return g->recipe->scaled ? g->scales : (scales){0};
}

#endif
