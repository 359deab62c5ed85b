/* What the dearer steps of the ladder promise. Some of that takes a study of the matrix on the
 * host, which is made only if its result could change a choice. */
#ifndef AXEB_OUTLOOK_H
#define AXEB_OUTLOOK_H

#include "strategy.h"

bool may_go_direct(const strategy *s);

/* As far as is known so far. It is infinite if there can be no direct solve. */
double direct_seconds(const strategy *s);

/* Analyses the matrix, unless a direct solve is known to take longer than this. */
axeb_status study_direct(strategy *s, double seconds);

/* Whether nearly every row's largest entry has a column to itself. */
axeb_status is_merely_shuffled(const strategy *s, bool *is);

/* Whether the pattern is like a random one, whose fill no order limits. */
axeb_status is_tangled(strategy *s, bool *is);

#endif
