/* A model of how long the steps of a sparse solve take. Only ratios of its seconds matter. It rests
 * on sizes alone, so that no choice depends on a timing. */
#ifndef AXEB_COSTS_H
#define AXEB_COSTS_H

#include "facts.h"
#include "recipe.h"

/* Of one iteration, with factors that have `fill` times the matrix's entries. */
double iteration_seconds(const facts *f, const recipe *r, double fill);

/* Of the elimination of ILU(0), which matters only where rows are long. A GPU's is not modelled. */
double ilu0_seconds(const facts *f);

enum { USUAL_FILL = 5 }; /* of ILUT */

/* Of a whole solve with ILUT that goes well. A fill below the usual counts as that. */
double threshold_seconds(const facts *f, double fill);

/* The least that a direct solve takes for a matrix of this size. Its analysis tells more. */
double least_direct_seconds(const facts *f);

/* What a minimum degree order takes at least, for a pattern whose measure_front() is so wide. */
double ordering_seconds(double front);

#endif
