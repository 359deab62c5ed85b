/* What the strategy knows of a matrix. With partners it is of the whole, and the same on all. */
#ifndef AXEB_FACTS_H
#define AXEB_FACTS_H

#include "partners.h"

typedef struct facts {
    axeb_type type;
    double rows, nnz, ranks;
    bool on_gpu;

    double zeros, weak; /* rows with such a diagonal entry, as traits.h has them */
    bool is_hermitian;  /* across ranks, only each one's own block is known to be */
    bool is_one_signed; /* the diagonal is all positive or all negative */
    bool is_dominant;   /* in every row */
    bool is_diffusive;  /* both of those, and all other entries have the opposite sign */

    double length; /* the rows over their mean reach, which for a grid is its number of planes */
    double depth;  /* the levels of the lower triangle. Only a GPU on its own measures them */
} facts;

axeb_status find_facts(const matrix *a, partners *p, facts *f);

/* Says them in a sentence. */
void describe_facts(const facts *f, message *to);

#endif
